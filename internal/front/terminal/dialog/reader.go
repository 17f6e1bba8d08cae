package dialog

import (
	"fmt"

	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
)

// Reader shows a long text, a page at a time.
type Reader struct {
	Heading
	tui.Cache
	look    *look.Look
	content string
	top     int
	close   func()
}

// NewReader returns a reader of plain text.
func NewReader(l *look.Look, heading Heading, content string, onClose func()) *Reader {
	return &Reader{Heading: heading, look: l, content: text.Sanitize(content), close: onClose}
}

func (r *Reader) rows() int { return fitRows(r.look, 40) + 2 }

// CapturesPaging implements [tui.Pager].
func (*Reader) CapturesPaging() bool { return true }

// HandleInput implements [tui.InputHandler].
func (r *Reader) HandleInput(data string) {
	switch bound := func(action string) bool { return r.look.Keys.Matches(data, "tui.select."+action) }; {
	case bound("up"):
		r.top--
	case bound("down"):
		r.top++
	case bound("pageUp"):
		r.top -= r.rows()
	case bound("pageDown"), data == " ":
		r.top += r.rows()
	case bound("cancel"), bound("confirm"):
		r.close()
	}
}

// Render implements [tui.Component].
func (r *Reader) Render(width int) []string {
	l := r.look
	lines := r.Lines(tui.Inner(width, 1), func(width int) []string { return text.Wrap(r.content, width) })
	r.top = max(min(r.top, len(lines)-r.rows()), 0)
	end := min(r.top+r.rows(), len(lines))
	note := l.Dim(fmt.Sprintf("%d-%d/%d", r.top+1, end, len(lines)))
	page := func(int) []string { return lines[r.top:end] }
	return r.frame(l, width, note, page, l.KeyHint("↑↓", "scroll"), l.Hint("tui.select.cancel", "back"))
}
