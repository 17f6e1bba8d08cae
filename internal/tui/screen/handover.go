package screen

import (
	"os"
	"os/signal"
	"time"

	"github.com/tau/tau/internal/tui/term"
)

// Pause gives the terminal back. Posted functions still run, but nothing is
// drawn or read until Resume.
func (s *Screen) Pause() {
	s.paused = true
	s.release()
}

func (s *Screen) release() {
	if !s.active {
		return
	}
	s.active, s.hasFocus = false, false
	s.terminal.Stop()
	s.terminal.Write(s.renderer.leave())
}

// Resume takes the terminal again after Pause.
func (s *Screen) Resume() error {
	s.paused = false
	return s.take()
}

// SetAway says whether the terminal has left a program that goes on without it.
// That is like Pause, but neither ends the other: the screen draws when both are over.
func (s *Screen) SetAway(away bool) {
	if s.away = away; away {
		s.release()
	} else if err := s.take(); err != nil {
		s.fail(err)
	}
}

// Leave is SetAway for a terminal that will not come back. It leaves there what an exit would in regular mode.
func (s *Screen) Leave() {
	shown := s.active
	if s.SetAway(true); shown && s.Mode() == Regular {
		s.regular.printRest()
	}
	s.Reprint()
}

// HasFocus reports whether the terminal's window is known to have the focus.
func (s *Screen) HasFocus() bool { return s.hasFocus }

func (s *Screen) take() error {
	if s.active || s.paused || s.away {
		return nil
	}
	// Terminals keep the keyboard protocol for each screen, so enter comes first.
	s.terminal.Write(s.renderer.enter())
	if err := s.terminal.Start(func(event term.Event) { s.Post(func() { s.handle(event) }) }); err != nil {
		s.terminal.Write(s.renderer.leave())
		return err
	}
	s.active = true
	s.width, s.height = s.terminal.Size()
	s.RedrawNow()
	return nil
}

func (s *Screen) resumeOrFail() {
	if err := s.Resume(); err != nil {
		s.fail(err)
	}
}

// HandOver lends the terminal to run, which may start a child program on it.
func (s *Screen) HandOver(run func() error) error {
	// Ctrl+C is the child's, though the kernel sends it to both of us.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	s.Pause()
	defer s.resumeOrFail()
	return run()
}

// Suspend returns to the shell until it continues the program.
func (s *Screen) Suspend() error { return s.HandOver(term.Suspend) }

// rescue gives the terminal back, from another goroutine, because the process is about to end.
func (s *Screen) rescue() {
	paused := make(chan struct{})
	s.Post(func() { s.Pause(); close(paused) })
	select {
	case <-paused:
	case <-time.After(time.Second):
		s.Pause() // Run is stuck, so a race with it is the lesser evil.
	}
}

// printTranscript ends a run with the transcript, but not the dock, above the
// shell's next prompt.
func (s *Screen) printTranscript() {
	s.Pause()
	if s.err == nil && !s.away && (s.Mode() == Regular || s.PrintOnExit) {
		s.regular.printRest()
	}
}

// Active reports whether the screen has the terminal.
func (s *Screen) Active() bool { return s.active }
