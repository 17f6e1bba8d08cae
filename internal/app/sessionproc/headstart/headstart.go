// Package headstart starts a session's process before the rest of the program is initialised.
//
// An interactive tau is two processes of one binary, and Go initialises every
// linked package in each, which is more than half of the time to the first
// frame. Starting the second process from main would pay for that twice in a
// row. Go initialises a package as soon as its imports allow, so this one, which
// imports only syscall, comes before nearly all others, and the two processes
// start side by side. Importing os, or anything that does, would lose that.
//
// This is the one exception to the rule that init does no work. It acts only on
// command lines that are sure to be interactive; the others start from main.
package headstart

// Variable marks the environment of a session's process. File 3 of such a
// process is a connection to the one that started it.
const Variable = "TAU_SESSION_PROCESS"

// The values of [Variable].
const (
	InTerminal   = "terminal"
	InBackground = "background"
	ForBrowser   = "browser"
)

var child, connection int

// Started returns the process that was started and the descriptor of the connection to it, or zeros.
func Started() (pid, fd int) { return child, connection }
