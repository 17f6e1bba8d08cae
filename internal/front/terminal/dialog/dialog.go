// Package dialog has the forms that take the editor's place to ask something:
// a list to pick from, a line or a text to type, a text to read. It knows no agent.
package dialog

import (
	"fmt"
	"slices"
	"time"

	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

// A Dialog draws itself and takes keys.
type Dialog interface {
	tui.Component
	tui.InputHandler
}

// Done receives a dialog's answer. It gets false if the user dismissed the dialog.
type Done[T any] func(answer T, ok bool)

// Cancel dismisses the dialog.
func (done Done[T]) Cancel() {
	var none T
	done(none, false)
}

// Heading is the top of a dialog.
type Heading struct {
	// Title is plain text. It may have several lines.
	Title string
	// Intro is styled text under the title.
	Intro string
	// Deadline, if set, is counted down beside the title.
	Deadline time.Time

	// page is how many lines are shown of a heading too tall for the window, or zero, and top is the first.
	page, top int
}

// fit shows a page of a heading that leaves too little room, such as a long command that waits for approval.
func (h *Heading) fit(l *look.Look, lines []string, room, width int) []string {
	const least = 3
	if h.page = max(room-1, least); len(lines) <= h.page+1 {
		h.page = 0
		return lines
	}
	h.top = max(min(h.top, len(lines)-h.page), 0)
	where := fmt.Sprintf("lines %d-%d of %d: %s for more", h.top+1, h.top+h.page, len(lines), l.Key("tui.select.pageDown"))
	return append(lines[h.top:h.top+h.page], text.Truncate(l.Fg(theme.Warning, where), width, "…"))
}

// turnPage reports whether a key scrolled the heading.
func (h *Heading) turnPage(l *look.Look, data string) bool {
	switch l.Keys.Which(data, "tui.select.pageUp", "tui.select.pageDown") {
	case "tui.select.pageUp":
		h.top -= h.page
	case "tui.select.pageDown":
		h.top += h.page
	default:
		return false
	}
	return h.page > 0
}

// frame draws what all dialogs have around their body. The note goes to the right of the title.
func (h *Heading) frame(l *look.Look, width int, note string, body func(width int) []string, hints ...string) []string {
	inner := tui.Inner(width, 1)
	if !h.Deadline.IsZero() {
		left := max(time.Until(h.Deadline), 0)
		l.Host.RedrawAfter(time.Second)
		note = l.Fg(theme.Warning, look.Duration(left.Round(time.Second))+" left")
	}
	lines := text.Wrap(l.Title(text.Sanitize(h.Title)), inner)
	if text.Width(lines[0])+2+text.Width(note) <= inner {
		lines[0] = look.Spread(lines[0], note, inner)
	} else if note != "" {
		lines = append(lines, text.Wrap(note, inner)...)
	}
	if h.Intro != "" {
		lines = append(lines, text.Wrap(h.Intro, inner)...)
	}
	const rulesAndFooter = 5
	_, height := l.Host.Size()
	middle, bottom := look.Spaced(body(inner)), look.Spaced(l.Hints(inner, hints...))
	room := height - rulesAndFooter - len(middle)
	lines = h.fit(l, lines, room-len(bottom), inner)
	// In a small window the hints are the first to go.
	lines = slices.Concat(lines, middle, bottom[:max(min(room-len(lines), len(bottom)), 0)])
	rule := tui.Rule(l.Style(theme.Border)).Render(width)
	return slices.Concat(rule, tui.Frame(lines, width, 1, 0, nil), rule)
}

// fitRows returns how many rows of a list to show, of those wanted, so that the dialog fits the window.
func fitRows(l *look.Look, wanted int) int {
	const around, least = 15, 3 // the frame, the search line, hints and the footer
	_, height := l.Host.Size()
	return min(wanted, max(height-around, least))
}
