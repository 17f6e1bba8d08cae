package screen

import (
	"context"
	"fmt"
	"time"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/tui/term"
)

// frameInterval is the least time between frames that no key asked for.
const frameInterval = 30 * time.Millisecond

// Run takes the terminal and serves it until Quit, the end of ctx, or the loss
// of the terminal. It gives the terminal back even when it panics, or when
// [crash.Go] or [crash.Exit] ends the process.
func (s *Screen) Run(ctx context.Context) error {
	defer crash.SetRescue(s.rescue)()
	if err := s.Resume(); err != nil {
		return err
	}
	defer s.Pause()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for !s.done {
		s.drawIfDue(timer)
		select {
		case <-s.wake:
			s.runPosted()
		case <-timer.C:
		case <-ctx.Done():
			s.Quit()
		}
	}
	s.printTranscript()
	return s.err
}

// Quit makes Run return.
func (s *Screen) Quit() { s.done = true }

func (s *Screen) fail(err error) { s.done, s.err = true, err }

// Post implements [tui.Host].
func (s *Screen) Post(f func()) {
	s.mu.Lock()
	s.posted = append(s.posted, f)
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// After posts f after d, unless stop is called first. Any goroutine may call it.
func (s *Screen) After(d time.Duration, f func()) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	timer := time.AfterFunc(d, func() {
		s.Post(func() {
			if ctx.Err() == nil {
				f()
			}
		})
	})
	return func() { cancel(); timer.Stop() }
}

func (s *Screen) runPosted() {
	s.mu.Lock()
	posted := s.posted
	s.posted = nil
	s.mu.Unlock()
	for _, f := range posted {
		f()
	}
	s.RedrawAfter(0)
}

// RedrawAfter implements [tui.Host].
func (s *Screen) RedrawAfter(d time.Duration) {
	if at := time.Now().Add(d); s.due.IsZero() || at.Before(s.due) {
		s.due = at
	}
}

// RedrawNow lets the next frame skip the wait between frames, as a key does.
func (s *Screen) RedrawNow() {
	s.lastFrame = time.Time{}
	s.RedrawAfter(0)
}

// drawIfDue draws, and sets the timer for the frame after.
func (s *Screen) drawIfDue(timer *time.Timer) {
	for s.active && !s.due.IsZero() {
		if wait := max(time.Until(s.due), frameInterval-time.Since(s.lastFrame)); wait > 0 {
			timer.Reset(wait)
			return
		}
		s.due, s.lastFrame = time.Time{}, time.Now()
		if s.OnFrame != nil {
			s.OnFrame()
		}
		s.writeFrame(s.renderer.frame())
	}
	timer.Stop()
}

// writeFrame asks the terminal to show a frame all at once.
func (s *Screen) writeFrame(frame string) {
	if frame != "" {
		s.terminal.Write("\x1b[?2026h" + frame + "\x1b[?2026l")
	}
}

// Size implements [tui.Host].
func (s *Screen) Size() (width, height int) { return s.width, s.height }

func (s *Screen) handle(event term.Event) {
	switch event := event.(type) {
	case term.Key:
		s.receiveKey(string(event))
	case term.Mouse:
		if s.Mode() == Fullscreen {
			s.fullscreen.handleMouse(event)
		}
		s.RedrawNow()
	case term.Resize:
		s.width, s.height = s.terminal.Size()
	case term.Focus:
		s.noteFocus(bool(event))
	case term.Colors:
		if s.OnColors != nil {
			s.OnColors(event)
		}
	case term.Closed:
		s.fail(fmt.Errorf("the terminal closed: %w", event.Err))
	}
}

// noteFocus also shows the report to the filter, since an extension may be listening for it, but to no component.
func (s *Screen) noteFocus(gained bool) {
	report := term.FocusLost
	if s.hasFocus = gained; gained {
		report = term.FocusGained
	}
	s.showWatchers(report)
	if s.filter != nil {
		s.filter(report, func(string) {})
	}
}
