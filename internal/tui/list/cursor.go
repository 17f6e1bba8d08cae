package list

import (
	"cmp"
	"fmt"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/keys"
)

// Cursor is a position in a list that shows a window of its rows. Components
// that draw their own rows embed it.
type Cursor struct {
	Index, Len int
	// Visible is the most rows shown at once; 0 means 10.
	Visible int
}

func (c *Cursor) page() int { return cmp.Or(c.Visible, 10) }

// Window returns the range of rows to show, with the cursor near its middle.
func (c *Cursor) Window() (start, end int) {
	start = max(min(c.Index-c.page()/2, c.Len-c.page()), 0)
	return start, min(start+c.page(), c.Len)
}

// Position is the note below a list that does not show every row.
func (c *Cursor) Position() string { return fmt.Sprintf("  (%d/%d)", c.Index+1, c.Len) }

// MoveTo goes to a row, or to the nearest that exists.
func (c *Cursor) MoveTo(index int) { c.Index = max(min(index, c.Len-1), 0) }

// Navigate follows the keys that move in a list, and reports whether data is one.
func (c *Cursor) Navigate(bindings *keys.Bindings, data string) bool {
	rows := max(c.Len, 1)
	switch bindings.Which(data, "tui.select.up", "tui.select.down", "tui.select.pageUp", "tui.select.pageDown") {
	case "tui.select.up":
		c.Index = (c.Index + rows - 1) % rows
	case "tui.select.down":
		c.Index = (c.Index + 1) % rows
	case "tui.select.pageUp":
		c.MoveTo(c.Index - c.page())
	case "tui.select.pageDown":
		c.MoveTo(c.Index + c.page())
	default:
		return false
	}
	return true
}

// Point follows the wheel, and a click whose Y counts from the first row shown.
// It reports whether m was either.
func (c *Cursor) Point(m tui.Mouse) bool {
	switch start, end := c.Window(); {
	case m.Action == tui.Wheel:
		c.MoveTo(c.Index + cmp.Compare(m.Lines, 0))
	case m.Action == tui.Click && m.Button == "left" && m.Y >= 0 && start+m.Y < end:
		c.Index = start + m.Y
	default:
		return false
	}
	return true
}

// CapturesPaging implements [tui.Pager].
func (*Cursor) CapturesPaging() bool { return true }
