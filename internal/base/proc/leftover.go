package proc

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"sync/atomic"
	"time"
)

// A Supervisor is a writer for [Run] that looks after the command as well. It
// thereby also learns that the command runs on this machine, whatever wraps it.
type Supervisor interface {
	io.Writer
	// Prepare may change the command before it starts.
	Prepare(*exec.Cmd)
	// Adopt is called before Run returns, if the command left processes behind.
	// What they print goes on to the Supervisor.
	Adopt(*Leftover)
}

// A Leftover is the processes that a finished command left in the background.
type Leftover struct {
	root   int // the command's process, which named their session
	output *relay
	// gone is set once the session has been seen empty. From then on, root may be another process's number.
	gone atomic.Bool
}

// leftBehind returns what a command that has exited left running, or nil. In the usual case it costs one system call.
func leftBehind(root int, output *relay) *Leftover {
	l := &Leftover{root: root, output: output}
	if !l.Prints() {
		if !groupExists(root) {
			return nil
		}
		time.Sleep(poll) // a helper, as in `tee >(wc)`, ends just after its command
	}
	if !l.Running() {
		return nil
	}
	return l
}

// Prints reports whether a process still has the command's output open.
func (l *Leftover) Prints() bool {
	select {
	case <-l.output.closed:
		return false
	default:
		return true
	}
}

// Processes returns the IDs of those that can be traced to the command.
func (l *Leftover) Processes() []int {
	if l.gone.Load() {
		return nil
	}
	pids := sessionMembers(l.root)
	if len(pids) == 0 {
		l.gone.Store(true)
	}
	return pids
}

// Running reports whether any of the processes is left.
func (l *Leftover) Running() bool { return len(l.Processes()) > 0 || l.Prints() }

// Wait returns when none of the processes is left, or with an error when ctx ends.
// They are no children of this process, so it has to look from time to time.
func (l *Leftover) Wait(ctx context.Context) error {
	closed := l.output.closed
	for pause := poll; l.Running(); pause = min(2*pause, 5*time.Second) {
		select {
		case <-closed:
			closed, pause = nil, poll/4
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Kill ends the processes, as an abort ends a command.
func (l *Leftover) Kill() error {
	if len(l.Processes()) > 0 {
		killSession(l.root, func() bool { return !l.Running() })
	}
	for range maxPolls {
		if !l.Running() {
			return nil
		}
		time.Sleep(poll)
	}
	return errors.New("a process of it is out of Tau's reach, so end that by its own ID")
}
