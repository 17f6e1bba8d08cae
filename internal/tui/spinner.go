package tui

import "time"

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
