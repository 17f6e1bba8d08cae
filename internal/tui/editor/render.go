package editor

import (
	"fmt"
	"strings"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
)

// A View is the editor's text as it is drawn, without the rules and the menu.
type View struct {
	Lines []string `json:"lines"`
	// Above and Below count the rows that are scrolled out of sight.
	Above int `json:"above"`
	Below int `json:"below"`
}

// Render implements [tui.Component].
func (e *Editor) Render(width int) []string {
	view, label := e.View(width), ""
	if e.Label != nil {
		label = e.Label()
	}
	lines := append([]string{e.rule(width, label, hidden("↑", view.Above))}, view.Lines...)
	lines = append(lines, e.rule(width, "", hidden("↓", view.Below)))
	if menu := e.Menu(); menu != nil {
		lines = append(lines, tui.Frame(menu.Render(tui.Inner(width, e.PadX)), width, e.PadX, 0, nil)...)
	}
	return lines
}

// Invalidate implements [tui.Component].
func (*Editor) Invalidate() {}

func (e *Editor) maxRows() int {
	_, height := e.host.Size()
	return max(height*3/10, 5)
}

// View lays the text out for a width, scrolled to show the cursor.
func (e *Editor) View(width int) View {
	l, draft := &e.layout, e.buffer.Draft
	// A full row leaves the cursor a column: the padding's, or one kept free.
	l.width = max(width-e.PadX-max(e.PadX, 1), 1)
	current, height := l.rowOf(draft), e.maxRows()
	l.scroll = max(min(l.scroll, current, len(l.rows)-height), current-height+1, 0)
	shown := l.rows[l.scroll:min(l.scroll+height, len(l.rows))]

	lines := make([]string, len(shown))
	for i, r := range shown {
		lines[i] = draft.Text[r.start:r.end]
		if l.scroll+i == current {
			cell, after := cursorCell(draft.Text[draft.Cursor:r.end])
			lines[i] = draft.Text[r.start:draft.Cursor] + tui.Cursor(cell, e.focused) + after
		}
	}
	return View{tui.Frame(lines, width, e.PadX, 0, nil), l.scroll, len(l.rows) - l.scroll - len(shown)}
}

func hidden(arrow string, rows int) string {
	if rows == 0 {
		return ""
	}
	return fmt.Sprintf(" %s %d more ──", arrow, rows)
}

// rule draws a line with a label near its left end and a note at its right.
func (e *Editor) rule(width int, label, note string) string {
	note = text.Truncate(note, width, "")
	room, left := width-text.Width(note), ""
	if label != "" && room > 6 {
		left = e.Border.Apply("──") + " " + text.Truncate(label, room-5, "…") + " "
	}
	return left + e.Border.Apply(strings.Repeat("─", room-text.Width(left))+note)
}

// HandleMouse puts the cursor where the user clicks, or picks from the menu.
func (e *Editor) HandleMouse(m tui.Mouse) bool {
	rows := len(e.View(m.Width).Lines)
	if m.Y--; m.Action == tui.Click && m.Clicks == 1 && m.Y >= 0 && m.Y < rows {
		e.CloseMenu()
		e.layout.moveToCell(&e.buffer, e.layout.scroll+m.Y, m.X-e.PadX)
		return true
	}
	m.Y -= rows + 1
	if menu := e.Menu(); menu == nil || m.Y < 0 || !menu.Point(m) {
		return false
	}
	if m.Action == tui.Click {
		e.accept(false)
	}
	return true
}
