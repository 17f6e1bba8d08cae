package screen

import (
	"slices"
	"strings"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
)

const (
	hideCursor = "\x1b[?25l"
	showCursor = "\x1b[?25h"
	// With wrapping off, a character that the terminal finds wider than we do
	// costs the end of its line and not the layout of the screen.
	wrapOff = "\x1b[?7l"
	wrapOn  = "\x1b[?7h"
)

// cursor is where the terminal's cursor rests after a frame.
type cursor struct {
	row, column int
	marked      bool
}

// findCursor returns the place of the last cursor marker.
func findCursor(rows []string) cursor {
	for i, row := range slices.Backward(rows) {
		if before, _, ok := strings.Cut(row, tui.CursorMarker); ok {
			return cursor{i, text.Width(before), true}
		}
	}
	return cursor{row: max(len(rows)-1, 0)}
}

func (s *Screen) cursorVisibility(c cursor) string {
	if c.marked && s.HardwareCursor {
		return showCursor
	}
	return ""
}

// paint writes a line over the row that the cursor starts. It overwrites and
// then erases the rest, which does not flicker as erasing first would.
func (s *Screen) paint(out *strings.Builder, line string) {
	line = s.resolve(line)
	width := text.Width(line)
	if width > s.width {
		line = text.Truncate(line, s.width, "")
		width = text.Width(line)
	}
	if strings.Contains(line, inlineImage) { // The cursor ends up after the picture.
		out.WriteString("\x1b[K" + line)
		return
	}
	out.WriteString(line)
	if strings.Contains(line, "\x1b]8;") {
		out.WriteString(text.Reset)
	} else if strings.Contains(line, "\x1b") {
		out.WriteString("\x1b[0m")
	}
	if width < s.width {
		out.WriteString("\x1b[K")
	}
}

// inlineImage starts a picture in iTerm2's protocol.
const inlineImage = "\x1b]1337;File="

// resolve replaces markers, and the characters that would move the cursor.
func (s *Screen) resolve(line string) string {
	if strings.Contains(line, "\x1b_pi:") {
		if s.HardwareCursor {
			line = strings.ReplaceAll(line, tui.CursorMarker+tui.FakeCursorStart, "")
		}
		line = strings.ReplaceAll(line, tui.CursorMarker, "")
		line = strings.ReplaceAll(line, tui.FakeCursorStart, "\x1b[7m")
		line = strings.ReplaceAll(line, tui.FakeCursorEnd, "\x1b[27m")
	}
	if strings.ContainsAny(line, "\t\n\r\b\v\f") {
		line = strings.NewReplacer("\t", text.Tab, "\n", "", "\r", "", "\b", "", "\v", "", "\f", "").Replace(line)
	}
	return line
}

// renderDock returns as much of the dock as fits, and how many lines of its top
// are cut off. It keeps the end, or else the cursor, in sight.
func (s *Screen) renderDock() (lines []string, cut int) {
	lines = s.dock.Render(s.width)
	if cut = len(lines) - s.height; cut <= 0 {
		return lines, 0
	}
	if c := findCursor(lines); c.marked {
		cut = min(cut, c.row)
	}
	return lines[cut : cut+s.height], cut
}
