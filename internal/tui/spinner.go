package tui

import (
	"time"

	"github.com/tau/tau/internal/tui/text"
)

// Spinner is an animation that the clock drives. It needs no starting or
// stopping. The zero value spins braille dots.
type Spinner struct {
	// Frames are shown in turn. One frame stands still; empty but not nil hides it.
	Frames   []string
	Interval time.Duration
}

var dots = [...]string{"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"}

// Frame returns the frame to show now, and asks host for the next in time.
// Call it from Render.
func (s Spinner) Frame(host Host) string {
	frames, interval := s.Frames, s.Interval
	if frames == nil {
		frames = dots[:]
	}
	if interval <= 0 {
		interval = 80 * time.Millisecond
	}
	switch len(frames) {
	case 0:
		return ""
	case 1:
		return frames[0]
	}
	now := time.Duration(time.Now().UnixNano())
	host.RedrawAfter(interval - now%interval)
	return frames[int(now/interval%time.Duration(len(frames)))]
}

// Loader is a spinner and a message, below an empty line.
type Loader struct {
	Host                       Host
	Spinner                    Spinner
	Message                    string
	SpinnerStyle, MessageStyle Style
}

// Render implements [Component].
func (l *Loader) Render(width int) []string {
	line := l.MessageStyle.Apply(l.Message)
	if frame := l.Spinner.Frame(l.Host); frame != "" {
		line = l.SpinnerStyle.Apply(frame) + " " + line
	}
	return append([]string{""}, Frame(text.Wrap(line, Inner(width, 1)), width, 1, 0, nil)...)
}

// Invalidate implements [Component].
func (*Loader) Invalidate() {}
