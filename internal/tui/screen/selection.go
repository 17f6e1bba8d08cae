package screen

import (
	"cmp"
	"strings"

	"github.com/tau/tau/internal/tui/term"
	"github.com/tau/tau/internal/tui/text"
)

// A cell is a place in the transcript or the dock. It stays with its text
// while the screen scrolls.
type cell struct {
	spot
	column int
}

// selection is the cells from anchor to head, both included.
type selection struct {
	active       bool
	anchor, head cell
}

const lineEnd = 1 << 20

func (s selection) ordered() (first, last cell) {
	if cmp.Or(s.anchor.compare(s.head.spot), cmp.Compare(s.anchor.column, s.head.column)) > 0 {
		return s.head, s.anchor
	}
	return s.anchor, s.head
}

// columns returns the part of a line that is selected.
func (s selection) columns(p spot) (from, to int) {
	first, last := s.ordered()
	if !s.active || p.compare(first.spot) < 0 || p.compare(last.spot) > 0 {
		return 0, 0
	}
	if to = lineEnd; p == last.spot {
		to = last.column + 1
	}
	if p == first.spot {
		from = first.column
	}
	return from, to
}

// cut returns the plain characters of line that touch the columns, and the
// column where they start.
func cut(line string, from, to int) (part string, start int) {
	var out strings.Builder
	column := 0
	for unit, width := range text.Units(strings.TrimRight(text.Strip(line), " ")) {
		if column+width <= from {
			start = column + width
		} else if column < to {
			out.WriteString(unit)
		}
		column += width
	}
	return out.String(), start
}

func (s selection) highlight(line string, p spot) string {
	from, to := s.columns(p)
	if from == to {
		return line
	}
	part, start := cut(line, from, to)
	return text.Overlay(line, styleOrReverse(nil, part), start, text.Width(part))
}

// startSelection selects a word for two clicks and a line for three.
func (f *fullscreen) startSelection(m term.Mouse, clicks int) {
	p, ok := f.spotAt(m.Y)
	from, to := m.X, m.X
	if ok && clicks == 2 && m.Y < len(f.rows) {
		from, to = wordAround(f.rows[m.Y], m.X)
	} else if clicks == 3 {
		from, to = 0, lineEnd
	}
	f.selection = selection{ok && clicks > 1, cell{p, from}, cell{p, to}}
}

// wordAround returns the first and last column of a word, path or address.
func wordAround(line string, column int) (from, to int) {
	at := 0
	for unit, width := range text.Units(text.Strip(line)) {
		if strings.ContainsAny(unit, " \t\"'`()[]{}<>,;│") {
			if at >= column {
				break
			}
			from = at + width
		}
		at += width
	}
	return min(from, column), max(at-1, column)
}

func (f *fullscreen) extendSelection(m term.Mouse) {
	row := m.Y
	// A drag that began in the transcript scrolls it when it reaches an edge.
	if f.selection.anchor.block != dockBlock {
		if row == 0 && f.pointer.press.Y > 0 {
			f.scrollBy(-1)
		} else if row >= f.view.height && f.view.scrolled {
			f.scrollBy(1)
			row = max(f.view.height-1, 0)
		}
	}
	p, _ := f.spotAt(row)
	f.selection.head, f.selection.active = cell{p, m.X}, f.selection.active || f.pointer.moved
}

// Selection returns the text that is selected with the mouse, or "".
func (s *Screen) Selection() string {
	f := &s.fullscreen
	if !f.selection.active {
		return ""
	}
	var parts []string
	collect := func(block int, lines []string) {
		for i, line := range lines {
			if from, to := f.selection.columns(spot{block, i}); from < to {
				part, _ := cut(line, from, to)
				parts = append(parts, part)
			}
		}
	}
	first, last := f.selection.ordered()
	for block := first.block; block <= last.block && block < s.transcript.Len(); block++ {
		collect(block, s.lines(block))
	}
	collect(dockBlock, f.dockLines)
	return strings.TrimRight(strings.Join(parts, "\n"), "\n")
}
