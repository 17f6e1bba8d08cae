// Package tui defines what a terminal component is, and the plain ones.
//
// The contract is Pi's, because extensions draw into the same screen: a
// component turns a width into lines, and reads raw input. Components belong to
// one goroutine, the screen's; others reach it through [Host.Post].
package tui

import "time"

// A Component draws itself as lines of styled text.
type Component interface {
	// Render returns lines of at most width columns. It is called for every
	// frame that shows the component, so it should cache. The caller must not
	// change the result. Styles do not carry over from one line to the next.
	Render(width int) []string
	// Invalidate drops cached lines, as when the theme has changed.
	Invalidate()
}

// An InputHandler is a component that takes keys while it has the focus.
type InputHandler interface {
	// HandleInput takes the raw bytes of one key, or one whole bracketed paste.
	HandleInput(data string)
}

// A Focusable is told when it gains and loses the focus. While it has it, it
// should put [CursorMarker] where the user types.
type Focusable interface {
	SetFocused(focused bool)
}

// A KeyReleaseHandler is an [InputHandler] that may also want key releases.
type KeyReleaseHandler interface {
	WantsKeyRelease() bool
}

// A Pager is an [InputHandler] that may want the keys that would otherwise
// scroll the transcript, such as Page Up.
type Pager interface {
	CapturesPaging() bool
}

// Host is what a component needs of the screen to change on its own.
type Host interface {
	// Post runs f on the screen's goroutine and then draws a frame. It never
	// blocks, keeps the order of calls, and is safe to call from any goroutine.
	Post(f func())
	// RedrawAfter asks for a frame after d. An animation calls it from Render,
	// and so stops by itself once it is out of sight.
	RedrawAfter(d time.Duration)
	// Size returns the terminal's columns and rows.
	Size() (width, height int)
}

// A Style wraps text in escape sequences. Components take styles, not a theme.
type Style func(text string) string

// Apply returns text in the style. A nil style leaves it plain.
func (s Style) Apply(text string) string {
	if s == nil {
		return text
	}
	return s(text)
}

// Zero-width markers that the screen resolves. Their bytes are Pi's.
const (
	// CursorMarker says where the terminal's cursor, and so an input method's
	// window, belongs.
	CursorMarker = "\x1b_pi:c\a"
	// FakeCursorStart and FakeCursorEnd enclose a cell to be drawn as a cursor.
	FakeCursorStart = "\x1b_pi:fc\a"
	FakeCursorEnd   = "\x1b_pi:/fc\a"
)

// Cursor draws cell as the text cursor, and marks its place if it is focused.
func Cursor(cell string, focused bool) string {
	if focused {
		return CursorMarker + FakeCursorStart + cell + FakeCursorEnd
	}
	return FakeCursorStart + cell + FakeCursorEnd
}

// Func is a component that keeps no cache.
type Func func(width int) []string

// Render calls f.
func (f Func) Render(width int) []string { return f(width) }

// Invalidate does nothing.
func (Func) Invalidate() {}

// Cache remembers the lines of one width. Embed it to get Invalidate.
type Cache struct {
	width int
	lines []string
	valid bool
}

// Lines returns what render gave for this width, and calls it only if it must.
func (c *Cache) Lines(width int, render func(width int) []string) []string {
	if !c.valid || c.width != width {
		*c = Cache{width: width, lines: render(width), valid: true}
	}
	return c.lines
}

// Invalidate forgets the lines.
func (c *Cache) Invalidate() { *c = Cache{} }
