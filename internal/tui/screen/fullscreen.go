package screen

import (
	"fmt"
	"strings"
	"time"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
)

const (
	// The alternate screen, and mouse buttons and drags in the SGR encoding.
	fullscreenOn  = "\x1b[?1049h\x1b[?1000h\x1b[?1002h\x1b[?1006h"
	fullscreenOff = "\x1b[?1006l\x1b[?1002l\x1b[?1000l\x1b[?1049l"

	flashTime = 1500 * time.Millisecond
)

// fullscreen draws in the alternate screen, with the dock fixed at the bottom.
type fullscreen struct {
	*Screen
	view      viewport
	pointer   pointer
	selection selection
	search    *search // nil unless open

	flash      string
	flashUntil time.Time

	dockLines []string
	dockCut   int
	rows      []string // what the terminal shows
	columns   int
	cursor    cursor
}

func (f *fullscreen) restart() { f.view, f.selection = viewport{}, selection{} }

func (f *fullscreen) enter() string {
	f.rows = nil
	return fullscreenOn + hideCursor + wrapOff
}

func (f *fullscreen) leave() string { return "\x1b[0m" + wrapOn + fullscreenOff + showCursor }

func (f *fullscreen) frame() string {
	if f.columns != f.width || len(f.rows) != f.height {
		f.rows, f.columns, f.selection = nil, f.width, selection{}
	}
	rows := f.compose()
	var out strings.Builder
	for i, row := range rows {
		if f.rows == nil || row != f.rows[i] {
			fmt.Fprintf(&out, "\x1b[%dH", i+1)
			f.paint(&out, row)
		}
	}
	next := findCursor(rows)
	if out.Len() == 0 && next == f.cursor {
		return ""
	}
	f.rows, f.cursor = rows, next
	fmt.Fprintf(&out, "\x1b[%d;%dH", next.row+1, next.column+1)
	return hideCursor + out.String() + f.cursorVisibility(next)
}

// compose returns every row of the screen.
func (f *fullscreen) compose() []string {
	f.dockLines, f.dockCut = f.renderDock()
	f.view.height = f.height - len(f.dockLines)
	rows := append(f.view.render(f.Screen), f.dockLines...)
	for i := range rows {
		rows[i] = withoutCutImage(rows[i], i)
		if p, ok := f.spotAt(i); ok {
			rows[i] = f.selection.highlight(f.search.highlight(rows[i], p), p)
		}
	}
	f.drawScrollbar(rows[:f.view.height])
	if f.view.scrolled && f.view.height > 1 {
		f.drawNotice(&rows[f.view.height-1], "↓ "+f.Keys.Label("tui.altScreen.bottom")+" for the latest")
	}
	f.drawOverlays(rows)
	if f.search != nil {
		rows[0] = f.search.Render(f.width)[0]
	}
	if left := time.Until(f.flashUntil); left > 0 {
		f.drawNotice(&rows[0], f.flash)
		f.RedrawAfter(left)
	}
	return rows
}

// withoutCutImage drops an iTerm2 picture whose top is above the screen. It is
// drawn whole, from its last row, and so cannot be cut.
func withoutCutImage(line string, row int) string {
	before, _, ok := strings.Cut(line, "A"+inlineImage)
	if !ok {
		return line
	}
	var up int
	if _, err := fmt.Sscanf(before[strings.LastIndexByte(before, '[')+1:], "%d", &up); err == nil && up > row {
		return ""
	}
	return line
}

// dockBlock stands for the dock in a spot, so that a selection can reach into it.
const dockBlock = 1<<31 - 1

// spotAt returns the line that a row of the screen shows.
func (f *fullscreen) spotAt(row int) (spot, bool) {
	switch {
	case row >= f.view.height:
		return spot{dockBlock, row - f.view.height}, row-f.view.height < len(f.dockLines)
	case row < len(f.view.spots):
		return f.view.spots[row], true
	}
	return f.end(), false
}

func (f *fullscreen) hasScrollbar() bool {
	return f.Scrollbar == "always" || f.Scrollbar != "hidden" && f.view.scrolled
}

func (f *fullscreen) drawScrollbar(rows []string) {
	if !f.hasScrollbar() {
		return
	}
	start, end := f.view.thumb(f.Screen)
	for i := range rows {
		cell := f.Track.Apply("│")
		if i >= start && i < end {
			cell = f.Thumb.Apply("┃")
		}
		rows[i] = text.Overlay(rows[i], cell, f.width-1, 1)
	}
}

// drawNotice puts a short message near the right end of a row.
func (f *fullscreen) drawNotice(row *string, message string) {
	message = text.Truncate(" "+message+" ", f.width-1, "…")
	width := text.Width(message)
	*row = text.Overlay(*row, styleOrReverse(f.Notice, message), f.width-1-width, width)
}

func styleOrReverse(style tui.Style, s string) string {
	if style == nil {
		return "\x1b[7m" + s + "\x1b[27m"
	}
	return style(s)
}

// Flash shows a message in the corner for a moment, in fullscreen mode.
func (s *Screen) Flash(message string) {
	s.fullscreen.flash, s.fullscreen.flashUntil = text.OneLine(message), time.Now().Add(flashTime)
}

// handleKey takes the keys that search and, unless the focused component
// captures them, those that scroll.
func (f *fullscreen) handleKey(data string, captured bool) bool {
	if f.search == nil && f.Keys.Matches(data, "tui.altScreen.search") {
		f.openSearch()
		return true
	}
	if captured {
		return false
	}
	page := max(f.view.height-2, 1)
	for _, step := range [...]struct {
		back, on string
		lines    int
	}{
		{"tui.altScreen.pageUp", "tui.altScreen.pageDown", page},
		{"tui.altScreen.halfPageUp", "tui.altScreen.halfPageDown", max(page/2, 1)},
		{"tui.altScreen.lineUp", "tui.altScreen.lineDown", 1},
	} {
		switch f.Keys.Which(data, step.back, step.on) {
		case step.back:
			f.scrollBy(-step.lines)
			return true
		case step.on:
			f.scrollBy(step.lines)
			return true
		}
	}
	return f.handleJump(data)
}

func (f *fullscreen) handleJump(data string) bool {
	switch f.Keys.Which(data, "tui.altScreen.top", "tui.altScreen.bottom", "tui.altScreen.previousPrompt", "tui.altScreen.nextPrompt") {
	case "tui.altScreen.top":
		f.view.scrollTo(spot{})
	case "tui.altScreen.bottom":
		f.ScrollToBottom()
	case "tui.altScreen.previousPrompt":
		f.jumpToLandmark(f.move(f.view.top, -1).block, -1)
	case "tui.altScreen.nextPrompt":
		f.jumpToLandmark(f.view.top.block+1, 1)
	default:
		return false
	}
	return true
}

func (f *fullscreen) scrollBy(lines int) {
	f.view.top.block = min(f.view.top.block, f.transcript.Len())
	f.view.scrollTo(f.move(f.view.top, lines))
}

func (f *fullscreen) jumpToLandmark(block, step int) {
	for ; block >= 0 && block < f.transcript.Len(); block += step {
		if landmark, ok := f.transcript.At(block).(Landmark); ok && landmark.IsLandmark() {
			f.view.scrollTo(spot{block: block})
			return
		}
	}
	if step > 0 {
		f.ScrollToBottom()
	}
}
