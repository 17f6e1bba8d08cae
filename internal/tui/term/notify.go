package term

import (
	"os"
	"strings"
)

// Notify calls the user: with a desktop notification where the terminal is known to have them, and else with the bell.
func (t *Terminal) Notify(message string) { t.Write(notification(os.Getenv, message)) }

func notification(getenv func(string) string, message string) string {
	// The prefix also keeps a message such as "4;3" from being taken for another use of OSC 9.
	message = label("Tau: " + message)
	name, program := getenv("TERM"), strings.ToLower(getenv("TERM_PROGRAM"))
	switch {
	// A multiplexer swallows notifications, but marks the window and passes the bell on.
	case inTmux(getenv) || getenv("ZELLIJ") != "" || strings.HasPrefix(name, "screen"):
	case name == "xterm-kitty":
		return "\x1b]99;;" + message + "\x1b\\"
	case name == "xterm-ghostty" || program == "ghostty" || program == "iterm.app" || program == "wezterm":
		return "\x1b]9;" + message + "\a"
	}
	return "\a"
}
