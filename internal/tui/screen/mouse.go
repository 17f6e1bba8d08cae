package screen

import (
	"runtime"
	"slices"
	"time"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/term"
	"github.com/tau/tau/internal/tui/text"
)

const multiClickTime = 400 * time.Millisecond

// What a held button is doing.
type gesture int

const (
	noGesture gesture = iota
	selecting
	draggingThumb
	draggingComponent
)

// pointer is what earlier mouse events mean for the next.
type pointer struct {
	gesture   gesture
	press     term.Mouse
	pressedAt time.Time
	moved     bool
	clicks    int
	wheeledAt time.Time
	target    target // of draggingComponent
}

// A target is a component and where its corner is on the screen.
type target struct {
	component tui.Component
	bounds    Bounds
	overlay   bool
}

func (f *fullscreen) handleMouse(m term.Mouse) {
	m.X, m.Y = min(m.X, f.width-1), min(m.Y, f.height-1)
	switch {
	case m.Button == term.WheelUp || m.Button == term.WheelDown:
		lines := f.pointer.wheelLines(m, f.WheelLines)
		if at := f.targetAt(m); !f.send(at, tui.Wheel, m, lines) && !at.overlay {
			f.scrollBy(lines)
		}
	case m.Button > term.Right:
	case m.Release:
		f.release(m)
	case m.Motion:
		f.drag(m)
	default:
		f.press(m)
	}
}

func (p *pointer) wheelLines(m term.Mouse, lines int) int {
	since := time.Since(p.wheeledAt)
	p.wheeledAt = time.Now()
	if lines <= 0 {
		lines = 1
		// Terminals on macOS already send more events for a faster wheel.
		if runtime.GOOS != "darwin" || term.Remote() {
			lines = min(max(int(100*time.Millisecond/max(since, 1)), 1), 6)
		}
	}
	if m.Alt {
		lines *= 5
	}
	if m.Button == term.WheelUp {
		return -lines
	}
	return lines
}

func (f *fullscreen) press(m term.Mouse) {
	p := &f.pointer
	if m != p.press || time.Since(p.pressedAt) > multiClickTime {
		p.clicks = 0
	}
	p.press, p.pressedAt, p.moved, p.target = m, time.Now(), false, f.targetAt(m)
	p.clicks, p.gesture, f.selection = p.clicks%3+1, noGesture, selection{}
	switch {
	case !p.target.overlay && f.hasScrollbar() && m.X == f.width-1 && m.Y < f.view.height:
		p.gesture = draggingThumb
		f.drag(m)
	case f.send(p.target, tui.Press, m, 0):
		p.gesture = draggingComponent
	case m.Button == term.Left && !p.target.overlay:
		p.gesture = selecting
		f.startSelection(m, p.clicks)
	}
}

func (f *fullscreen) drag(m term.Mouse) {
	p := &f.pointer
	p.moved = p.moved || m.X != p.press.X || m.Y != p.press.Y
	switch p.gesture {
	case selecting:
		f.extendSelection(m)
	case draggingThumb:
		f.view.scrollTo(spot{block: f.transcript.Len() * m.Y / max(f.view.height-1, 1)})
	case draggingComponent:
		f.send(p.target, tui.Drag, m, 0)
	case noGesture:
	}
}

func (f *fullscreen) release(m term.Mouse) {
	p := &f.pointer
	ended := p.gesture
	if p.gesture = noGesture; ended == draggingComponent {
		f.send(p.target, tui.Release, m, 0)
	}
	switch {
	case ended == selecting && f.selection.active:
		if f.CopyOnSelect && f.OnCopy != nil && f.Selection() != "" {
			f.OnCopy(f.Selection())
		}
	case p.moved || ended == draggingThumb:
	case f.openLink(m):
	default:
		f.send(p.target, tui.Click, m, 0)
	}
}

func (f *fullscreen) openLink(m term.Mouse) bool {
	if m.Button != term.Left || m.Y >= len(f.rows) || f.OnLink == nil {
		return false
	}
	url := text.LinkAt(f.rows[m.Y], m.X)
	if url != "" {
		f.OnLink(url)
	}
	return url != ""
}

func (f *fullscreen) targetAt(m term.Mouse) target {
	for _, o := range slices.Backward(f.overlays) {
		if b := o.bounds; o.visible() && m.X >= b.Col && m.X < b.Col+b.Width && m.Y >= b.Row && m.Y < b.Row+b.Height {
			return target{o.component, b, true}
		}
	}
	switch p, ok := f.spotAt(m.Y); {
	case ok && p.block == dockBlock:
		return target{component: f.dock, bounds: Bounds{Row: f.view.height - f.dockCut, Width: f.width, Height: len(f.dockLines) + f.dockCut}}
	case ok && p.block < f.transcript.Len():
		return target{component: f.transcript.At(p.block), bounds: Bounds{Row: m.Y - p.line, Width: f.width, Height: len(f.lines(p.block))}}
	}
	return target{}
}

func (f *fullscreen) send(to target, action tui.MouseAction, m term.Mouse, lines int) bool {
	event := tui.Mouse{
		Action: action, Button: "none", Lines: lines,
		X: m.X - to.bounds.Col, Y: m.Y - to.bounds.Row, Width: to.bounds.Width, Height: to.bounds.Height,
		ScreenX: m.X, ScreenY: m.Y, Shift: m.Shift, Alt: m.Alt, Ctrl: m.Ctrl,
	}
	if action != tui.Wheel {
		event.Button = [...]string{term.Left: "left", term.Middle: "middle", term.Right: "right"}[m.Button]
	}
	if action == tui.Click {
		event.Clicks = f.pointer.clicks
	}
	return tui.SendMouse(to.component, event)
}
