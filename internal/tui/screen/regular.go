package screen

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tau/tau/internal/tui/text"
)

// maxPrinted is about how many lines of a transcript are printed at once. Terminals keep few more.
const maxPrinted = 10_000

// regular draws in the terminal's main screen. It owns a window of rows that
// ends with the dock. What scrolls out of the window's top belongs to the
// terminal's scrollback, and is never rendered or touched again.
type regular struct {
	*Screen
	top      spot     // the line of the transcript at the window's top
	topLines []string // that block's lines in the last frame

	rows          []string // what the window shows
	printed       int      // how many of those rows are the transcript's
	cursor        cursor   // where in the window the cursor is
	columns, tall int      // the terminal's size in the last frame
}

func (r *regular) enter() string { return hideCursor + wrapOff + "\r" }

func (r *regular) leave() string { return r.erase() + wrapOn + showCursor }

// erase clears the window and leaves the cursor at its top.
func (r *regular) erase() string {
	// A terminal that has become narrower has rewrapped the rows.
	up := 0
	if r.width < r.columns {
		up = r.cursor.column / r.width
	}
	for _, row := range r.rows[:min(r.cursor.row, len(r.rows))] {
		up += r.rewrapped(row)
	}
	r.rows, r.cursor = nil, cursor{}
	// Erasing from the corner would make some terminals save the screen as history.
	return moveRows(-up) + "\r\x1b[K\x1b[C\x1b[J\r"
}

// rewrapped returns how many rows a row of the last frame takes now.
func (r *regular) rewrapped(row string) int {
	return max((min(text.Width(row), r.columns)+r.width-1)/r.width, 1)
}

// A rewrapper is a terminal that can tell where its shrinking has left the cursor.
type rewrapper interface {
	RowAfterRewrap() (row int, ok bool)
}

// releasePushed gives up the rows that a shrinking terminal has pushed into its
// scrollback. They cannot be erased, so printing them again would repeat them.
func (r *regular) releasePushed() {
	terminal, ok := r.terminal.(rewrapper)
	if !ok || r.width >= r.columns && r.height >= r.tall || r.top.block >= r.transcript.Len() {
		return
	}
	room, ok := terminal.RowAfterRewrap()
	if !ok {
		return
	}
	room -= r.cursor.column / r.width
	pushed := min(r.cursor.row, len(r.rows))
	for ; pushed > 0 && r.rewrapped(r.rows[pushed-1]) <= room; pushed-- {
		room -= r.rewrapped(r.rows[pushed-1])
	}
	pushed = min(pushed, r.printed)
	r.rows, r.cursor.row = r.rows[pushed:], r.cursor.row-pushed

	width := r.width
	r.width = r.columns // at which those rows were lines of the transcript
	r.scroll(pushed)
	r.top.line = min(r.top.line, len(r.topLines))
	r.width = width
}

// moveRows moves the cursor up, or down with scrolling where the screen ends.
func moveRows(n int) string {
	if n < 0 {
		return fmt.Sprintf("\x1b[%dA", -n)
	}
	return strings.Repeat("\n", n)
}

func (r *regular) frame() string {
	var out strings.Builder
	if r.rows != nil && (r.width != r.columns || r.height != r.tall) {
		r.releasePushed()
		out.WriteString(r.erase())
	}
	dock, _ := r.renderDock()
	rows := append(r.unscrolled(), dock...)
	printed := len(rows) - len(dock)
	r.columns, r.tall = r.width, r.height
	if r.hasOverlay() {
		printed = 0 // what lies under an overlay has to be printed again
		rows = append(rows, make([]string, max(r.height-len(rows), 0))...)
		r.drawOverlays(rows[len(rows)-r.height:])
	}
	r.repaint(&out, rows)

	overflow := max(len(rows)-r.height, 0)
	r.scroll(overflow)
	r.rows, r.printed, r.cursor.row = rows[overflow:], max(printed-overflow, 0), r.cursor.row-overflow
	next := findCursor(r.rows)
	if out.Len() == 0 && next == r.cursor {
		return ""
	}
	fmt.Fprintf(&out, "%s\x1b[%dG", moveRows(next.row-r.cursor.row), next.column+1)
	r.cursor = next
	return hideCursor + out.String() + r.cursorVisibility(next)
}

// repaint writes the rows that differ, and clears those that are left over.
func (r *regular) repaint(out *strings.Builder, rows []string) {
	for i := range max(len(rows), len(r.rows)) {
		var row string
		if i < len(rows) {
			row = rows[i]
		}
		if i < len(r.rows) && row == r.rows[i] {
			continue
		}
		out.WriteString(moveRows(i-r.cursor.row) + "\r")
		if i < len(r.rows) && text.Width(row) < text.Width(r.rows[i]) {
			// tmux rewraps a row by the most that it has held, until all of it is erased.
			out.WriteString("\x1b[2K")
		}
		r.paint(out, row)
		r.cursor.row = i
	}
}

// unscrolled returns the transcript from the window's top on.
func (r *regular) unscrolled() []string {
	var rows []string
	if n := r.transcript.Len(); r.top.block >= n {
		r.top = spot{block: n}
	}
	if r.top == (spot{}) {
		if r.top.block = r.move(r.end(), -maxPrinted).block; r.top.block > 0 {
			rows = []string{text.Truncate("… earlier messages are not printed", r.width, "")}
		}
	}
	notes := len(rows)
	for i := r.top.block; i < r.transcript.Len(); i++ {
		lines := r.lines(i)
		if i == r.top.block {
			r.realign(lines)
			lines = lines[r.top.line:]
		}
		rows = append(rows, lines...)
	}
	r.top.line -= notes // The note scrolls away in this frame, and is no line of the block.
	return rows
}

// realign finds the window's top again in a block that has changed while part
// of it had scrolled away. In doubt it repeats lines rather than lose any.
func (r *regular) realign(lines []string) {
	old := r.topLines
	switch {
	case r.top.line == 0:
	case r.width != r.columns:
		r.top.line = sameText(lines, old[:r.top.line])
	case len(lines) < len(old):
		same := 0
		for same < min(r.top.line, len(lines)) && lines[same] == old[same] {
			same++
		}
		r.top.line = same
	}
	r.topLines = slices.Clone(lines)
}

// sameText returns how many lines say no more than those that were wrapped to another width.
func sameText(lines, wrapped []string) (n int) {
	left, bare := 0, 0 // letters, and lines without any after the last
	for _, line := range wrapped {
		if count := letters(line); count > 0 {
			left, bare = left+count, 0
		} else {
			bare++
		}
	}
	for ; n < len(lines) && letters(lines[n]) <= left && (left > 0 || bare > 0); n++ {
		if left == 0 {
			bare--
		}
		left -= letters(lines[n])
	}
	return n
}

// letters counts letters and digits, which do not change with wrapping and frames.
func letters(line string) (count int) {
	for _, c := range text.Strip(line) {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			count++
		}
	}
	return count
}

func (r *regular) scroll(lines int) {
	if lines == 0 {
		return
	}
	r.top.line += lines
	// The last block may still grow, so the window never moves past it.
	for r.top.block < r.transcript.Len()-1 && r.top.line >= len(r.lines(r.top.block)) {
		r.top = spot{r.top.block + 1, r.top.line - len(r.lines(r.top.block))}
	}
	r.topLines = slices.Clone(r.lines(r.top.block))
}

// printRest prints what has not scrolled away, to a terminal that is no longer raw.
func (r *regular) printRest() {
	var out strings.Builder
	for _, row := range r.unscrolled() {
		r.paint(&out, row)
		out.WriteString("\r\n")
	}
	r.terminal.Write(out.String())
}
