package sessionproc

// This file is about a terminal leaving its session, by the user's choice or not.

import (
	"fmt"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/tau/tau/internal/tui/relay"
	"github.com/tau/tau/internal/tui/text"
)

// CanDetach returns an error if the session could not be found again. A nil Self is a session without a process of its own.
func (s *Self) CanDetach() error {
	if s == nil {
		if err := Available(); err != nil {
			return err
		}
		return fmt.Errorf("%w, since the session got no process or pseudo-terminal of its own", ErrUnavailable)
	}
	if _, err := s.server.Load().listen(); err != nil {
		return fmt.Errorf("the session has no socket to attach to: %w", err)
	}
	return nil
}

// Detach returns the terminal to its shell. The view must have given it back.
func (s *Self) Detach() {
	s.host.Detach(relay.End{Message: program{s}.Farewell()})
	s.alone()
}

// Suspend returns the terminal to its shell until that continues the client. The view must have given it back.
func (s *Self) Suspend() { s.host.Suspend() }

// SwitchTo sends the terminal on to another session. This one ends, unless that would lose something.
func (s *Self) SwitchTo(other Process) {
	if s.server.Load().atRest() {
		s.host.Detach(relay.End{Next: other.socket})
		s.stop(syscall.SIGTERM)
		return
	}
	s.host.Detach(relay.End{Next: other.socket, Message: program{s}.Farewell()})
	s.alone()
}

// GiveWayTo makes [Self.Exit] send the client or the starter on to another session, which the command line named.
func (s *Self) GiveWayTo(other Process) { s.next = other.socket }

// alone starts the idle time, and gives back the memory that drawing took.
func (s *Self) alone() {
	s.left.Store(true)
	if srv := s.server.Load(); srv != nil {
		srv.idle.restart()
	}
	time.AfterFunc(time.Second, func() {
		if !s.Attached() {
			debug.FreeOSMemory()
		}
	})
}

// program is the process as its [relay.Host] sees it.
type program struct{ *Self }

func (p program) Hide() {
	if view := p.view.Load(); view != nil {
		(*view).Hide()
	}
	p.alone()
}

func (p program) Show() {
	if view := p.view.Load(); view != nil {
		(*view).Show()
	}
}

func (p program) Stop(signal syscall.Signal) (ends bool) {
	srv := p.server.Load()
	if signal == syscall.SIGHUP && srv != nil && srv.session.Workspace().Settings.Get().Tau.KeepRunning && p.CanDetach() == nil {
		return false
	}
	return p.stop(signal)
}

func (p program) Farewell() string {
	srv := p.server.Load()
	if srv == nil {
		return ""
	}
	return "The session goes on. Return to it with: tau attach " + text.OneLine(srv.session.Store().Header().ID)
}
