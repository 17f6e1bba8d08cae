package editor

import (
	"sort"
	"strings"

	"github.com/tau/tau/internal/tui/text"
)

// row is the part of the text that one screen line shows.
type row struct{ start, end int }

// layout wraps the text into rows.
type layout struct {
	width  int // 0 until the first Render
	scroll int // rows hidden above

	rows     []row
	ofText   string // what rows were computed from
	ofWidth  int
	column   int   // where vertical moves aim, across shorter rows
	columnAt Draft // the draft for which column holds
}

func (l *layout) wrap(s string) []row {
	if l.rows != nil && l.ofText == s && l.ofWidth == l.width {
		return l.rows
	}
	l.rows, l.ofText, l.ofWidth = l.rows[:0], s, l.width
	start := 0
	for line := range strings.SplitSeq(s, "\n") {
		for more := true; more; more = line != "" {
			n := l.rowLen(line)
			l.rows = append(l.rows, row{start, start + n})
			start, line = start+n, line[n:]
		}
		start++
	}
	return l.rows
}

// rowLen differs from wrapping for display: the spaces at a break stay, since
// the cursor must be able to stand on each.
func (l *layout) rowLen(line string) int {
	if l.width == 0 || line == "" {
		return len(line)
	}
	_, next := text.Break(line, l.width)
	first, _ := text.Next(line)
	return max(len(text.Truncate(line[:next], l.width, "")), len(first))
}

// rowOf returns the index of the row that holds the cursor.
func (l *layout) rowOf(d Draft) int {
	rows := l.wrap(d.Text)
	return sort.Search(len(rows), func(i int) bool { return rows[i].start > d.Cursor }) - 1
}

// moveRows moves the cursor up or down, and reports whether it changed its row.
func (l *layout) moveRows(b *buffer, by int) bool {
	from := l.rowOf(b.Draft)
	to := max(min(from+by, len(l.rows)-1), 0)
	if to == from {
		return false
	}
	if l.columnAt != b.Draft {
		l.column = text.Width(b.Text[l.rows[from].start:b.Cursor])
	}
	l.moveToCell(b, to, l.column)
	l.columnAt = b.Draft
	return true
}

// moveToCell puts the cursor as near to a column of a row as it can stand.
func (l *layout) moveToCell(b *buffer, index, column int) {
	r := l.rows[index]
	wrapped := index+1 < len(l.rows) && l.rows[index+1].start == r.end
	offset := r.start
	for offset < r.end {
		next := b.next(offset)
		if column -= text.Width(b.Text[offset:next]); column < 0 || wrapped && next >= r.end {
			break
		}
		offset = next
	}
	b.moveTo(offset)
}
