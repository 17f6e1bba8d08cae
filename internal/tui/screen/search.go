package screen

import (
	"strings"
	"time"

	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/text"
)

// search finds the rendered lines that hold some text, in any case. It walks
// from match to match, so it renders only the blocks that it passes.
type search struct {
	editor.Input
	screen  *fullscreen
	current spot
	found   bool
	release func()
	// walk is the seek that is under way, or nil.
	walk *walk
}

// A walk goes through the blocks in one direction, around the ends.
type walk struct {
	from spot
	step int
	done int // blocks
}

// walkingTime is how long a walk may keep keys and frames waiting.
const walkingTime = 25 * time.Millisecond

func (f *fullscreen) openSearch() {
	s := &search{screen: f}
	s.Input = editor.Input{Keys: f.Keys, Prompt: " Find: ", OnCancel: s.close, OnChange: func(string) {
		// The latest match in sight is the likeliest to be meant.
		s.seek(f.move(f.view.top, f.view.height), -1)
	}}
	f.search, s.release = s, f.ClaimFocus(s)
}

func (s *search) close() {
	s.screen.search, s.walk = nil, nil
	s.release()
}

// HandleInput implements tui.InputHandler.
func (s *search) HandleInput(data string) {
	switch s.Keys.Which(data, "tui.altScreen.searchClose", "tui.altScreen.search", "tui.altScreen.searchPrevious", "tui.altScreen.searchNext") {
	case "tui.altScreen.searchClose", "tui.altScreen.search":
		s.close()
	case "tui.altScreen.searchPrevious":
		s.seek(s.current, -1)
	case "tui.altScreen.searchNext":
		s.seek(s.current, 1)
	default:
		s.Input.HandleInput(data)
	}
}

// Render implements tui.Component.
func (s *search) Render(width int) []string {
	note := " " + s.Keys.First("tui.altScreen.searchNext") + " next · " + s.Keys.First("tui.altScreen.searchPrevious") + " previous "
	if s.walk != nil {
		note = " searching… "
	} else if s.Text() != "" && !s.found {
		note = " not found "
	}
	if text.Width(note) > width*2/3 {
		note = ""
	}
	room := width - text.Width(note)
	return []string{text.Pad(s.Input.Render(room)[0], room) + styleOrReverse(s.screen.Notice, note)}
}

// seek goes to the nearest match after or before from.
func (s *search) seek(from spot, step int) {
	if s.found, s.walk = false, nil; s.Text() != "" {
		s.walk = &walk{from: from, step: step}
		s.proceed(s.walk)
	}
}

// proceed goes on with a walk, unless another has taken its place.
func (s *search) proceed(w *walk) {
	f, query := s.screen, strings.ToLower(s.Text())
	blocks := f.transcript.Len()
	for start := time.Now(); s.walk == w; w.done++ {
		if blocks == 0 || w.done > blocks {
			s.walk = nil
		} else if time.Since(start) > walkingTime {
			f.Post(func() { s.proceed(w) })
			return
		} else if p, ok := w.match(f, query); ok {
			s.walk = nil
			s.show(p)
		}
	}
}

// match looks for query in the block that the walk has come to.
func (w *walk) match(f *fullscreen, query string) (spot, bool) {
	blocks := f.transcript.Len()
	block := ((w.from.block+w.done*w.step)%blocks + blocks) % blocks
	lines := f.lines(block)
	for i := range lines {
		p := spot{block, i}
		if w.step < 0 {
			p.line = len(lines) - 1 - i
		}
		passed := w.done == 0 && (p.compare(w.from) != w.step || w.from.block >= blocks)
		if !passed && strings.Contains(strings.ToLower(text.Strip(lines[p.line])), query) {
			return p, true
		}
	}
	return spot{}, false
}

func (s *search) show(p spot) {
	f := s.screen
	s.current, s.found = p, true
	if spots := f.view.spots; len(spots) < 2 || p.compare(spots[1]) < 0 || p.compare(spots[len(spots)-1]) > 0 {
		f.view.scrollTo(f.move(p, -f.view.height/2))
	}
}

// highlight marks the matches in a line. A nil search marks none.
func (s *search) highlight(line string, p spot) string {
	if s == nil || !s.found || p.block == dockBlock {
		return line
	}
	query, plain := strings.ToLower(s.Text()), text.Strip(line)
	width, column := text.Width(query), 0
	parts := strings.Split(strings.ToLower(plain), query)
	for _, before := range parts[:len(parts)-1] {
		column += text.Width(before)
		match := styleOrReverse(s.screen.Match, text.Slice(plain, column, width))
		if p == s.current {
			match = "\x1b[1;4m" + match
		}
		line = text.Overlay(line, match, column, width)
		column += width
	}
	return line
}
