// Package screen draws components on a terminal and routes input to them.
//
// It shows a transcript above a dock, with overlays on top. A frame renders
// only the blocks that are in sight and writes only the lines that changed, so
// its cost does not grow with the transcript. An idle screen runs no timer.
//
// Unless a method says otherwise, call it before Run or from Run's goroutine.
package screen

import (
	"sync"
	"time"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/term"
)

// Terminal is the part of [term.Terminal] that a screen uses.
type Terminal interface {
	Start(handle func(term.Event)) error
	Stop()
	Size() (width, height int)
	Write(s string)
}

// A Transcript is a list of blocks. At must be cheap; a block is rendered only
// when it comes into sight.
type Transcript interface {
	Len() int
	At(i int) tui.Component
}

// Blocks is a fixed [Transcript].
type Blocks []tui.Component

// Len implements [Transcript].
func (b Blocks) Len() int { return len(b) }

// At implements [Transcript].
func (b Blocks) At(i int) tui.Component { return b[i] }

// A Landmark is a block that the previous- and next-prompt keys may stop at.
type Landmark interface {
	IsLandmark() bool
}

// Mode says who scrolls.
type Mode string

const (
	// Fullscreen uses the alternate screen, and scrolls and selects by itself.
	Fullscreen Mode = "fullscreen"
	// Regular prints below the shell's prompt, and leaves both to the terminal.
	Regular Mode = "regular"
)

// Options may be changed at any time.
type Options struct {
	Keys *keys.Bindings
	// HardwareCursor shows the terminal's cursor instead of a drawn one.
	HardwareCursor bool
	// Scrollbar is "always", "hidden", or else shown while scrolled back.
	Scrollbar string
	// WheelLines is how far a notch scrolls; 0 follows the speed of the wheel.
	WheelLines   int
	CopyOnSelect bool
	// PrintOnExit leaves the transcript in the scrollback after fullscreen mode.
	PrintOnExit bool

	// Styles of the scrollbar, the search's matches, and notices.
	Track, Thumb, Match, Notice tui.Style

	// OnKey sees each key before the focused component, and may use it up.
	OnKey    func(data string) (used bool)
	OnCopy   func(text string)
	OnLink   func(url string)
	OnColors func(term.Colors)
	// OnFrame is called before each frame is rendered.
	OnFrame func()
}

// Screen is the event loop and what it draws. It implements [tui.Host].
type Screen struct {
	Options
	terminal      Terminal
	width, height int
	transcript    Transcript
	dock          tui.Component
	renderer      renderer
	fullscreen    fullscreen
	regular       regular
	overlays      []*Overlay
	focus         focus
	filter        func(data string, next func(string))
	watchers      []*func(data string)
	held          []string
	stopHolding   func() // nil unless keys are held

	active    bool // the terminal is ours
	paused    bool // it is lent to another program
	away      bool // there is none
	hasFocus  bool
	done      bool
	err       error
	due       time.Time // when the next frame is wanted; zero for never
	lastFrame time.Time

	mu     sync.Mutex
	posted []func()
	wake   chan struct{}
}

// A renderer is one mode's way to draw.
type renderer interface {
	enter() string
	// frame returns what brings the terminal up to date.
	frame() string
	// leave erases what can still be erased.
	leave() string
}

// New returns a screen that has not yet touched the terminal.
func New(terminal Terminal, mode Mode, options Options) *Screen {
	s := &Screen{Options: options, terminal: terminal, dock: tui.Spacer(0), wake: make(chan struct{}, 1)}
	s.fullscreen.Screen, s.regular.Screen = s, s
	s.width, s.height = terminal.Size()
	s.SetTranscript(Blocks{})
	s.SetMode(mode)
	return s
}

// SetTranscript shows another transcript, from its end. Blocks may be added to
// a transcript, and changed, without telling the screen.
func (s *Screen) SetTranscript(t Transcript) {
	s.transcript = t
	s.fullscreen.restart()
	s.Reprint()
}

// SetDock sets what stays below the transcript.
func (s *Screen) SetDock(dock tui.Component) { s.dock = dock }

// Reprint makes regular mode print the whole transcript again, below what has
// scrolled away and so can no longer be changed.
func (s *Screen) Reprint() { s.regular.top, s.regular.printed = spot{}, 0 }

// Repaint makes the next frame write every row, for when something else has
// written to the terminal.
func (s *Screen) Repaint() { s.fullscreen.rows, s.regular.tall = nil, 0 }

// ScrollToBottom shows the end of the transcript, and follows it from now on.
func (s *Screen) ScrollToBottom() { s.fullscreen.view.scrolled = false }

// Invalidate drops the cache of every component.
func (s *Screen) Invalidate() {
	for i := range s.transcript.Len() {
		s.transcript.At(i).Invalidate()
	}
	s.dock.Invalidate()
	for _, overlay := range s.overlays {
		overlay.component.Invalidate()
	}
}

// Mode returns the current mode.
func (s *Screen) Mode() Mode {
	if s.renderer == &s.regular {
		return Regular
	}
	return Fullscreen
}

// SetMode switches the mode. Anything but Regular means Fullscreen.
func (s *Screen) SetMode(mode Mode) {
	var next renderer = &s.fullscreen
	if mode == Regular {
		next = &s.regular
	}
	if next == s.renderer {
		return
	}
	// The terminal keeps its key modes for each screen, so it is restarted too.
	active := s.active
	s.release()
	if s.renderer = next; active {
		s.resumeOrFail()
	}
}
