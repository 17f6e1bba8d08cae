// Package dialog has the forms that take the editor's place to ask something:
// a list to pick from, a line or a text to type, a text to read. It knows no agent.
package dialog

import (
	"slices"
	"time"

	"github.com/tau/tau/internal/interactive/look"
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
}

// frame draws what all dialogs have around their body. The note goes to the right of the title.
func (h Heading) frame(l *look.Look, width int, note string, body func(width int) []string, hints ...string) []string {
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
	lines = slices.Concat(lines, look.Spaced(body(inner)), look.Spaced(l.Hints(inner, hints...)))
	rule := tui.Rule(l.Style(theme.Border)).Render(width)
	return slices.Concat(rule, tui.Frame(lines, width, 1, 0, nil), rule)
}

// fitRows returns how many rows of a list to show, of those wanted, so that the dialog fits the window.
func fitRows(l *look.Look, wanted int) int {
	const around, least = 15, 3 // the frame, the search line, hints and the footer
	_, height := l.Host.Size()
	return min(wanted, max(height-around, least))
}
