package dialog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/fuzzy"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

// Spec says what a [Picker] lists and does. Only Row and Done are required.
type Spec[T any] struct {
	Heading
	// Row draws an item as one line.
	Row func(item T, selected bool, width int) string
	// Search returns the items that match what the user typed. Without it there is no search line.
	Search func(items []T, query string) []T
	// Note is shown beside the title, and Detail under the list.
	Note   func() string
	Detail func(item T) string
	// Verb says what the confirming key does, and Hints what other keys do.
	Verb  string
	Hints []string
	// Empty is shown in place of a list without items.
	Empty string
	// Rows is the most items to show at once.
	Rows int
	// OnKey sees each key first, and reports whether it used it.
	OnKey func(data string) bool
	// OnMove is called when the user selects another item.
	OnMove func(item T)
	Done   Done[T]
}

// Fuzzy returns a search that ranks items by how well their text matches.
func Fuzzy[T any](textOf func(T) string) func([]T, string) []T {
	return func(items []T, query string) []T { return fuzzy.Filter(items, query, textOf) }
}

// Picker is a list to choose from, which typing narrows.
type Picker[T any] struct {
	Spec[T]
	look   *look.Look
	items  []T
	shown  []T
	cursor int
	query  *editor.Input
	// child takes the picker's place while it asks something of its own.
	child   Dialog
	problem string
}

// NewPicker returns a picker with its first item selected.
func NewPicker[T any](l *look.Look, items []T, spec Spec[T]) *Picker[T] {
	p := &Picker[T]{Spec: spec, look: l, query: &editor.Input{Keys: l.Keys}}
	p.SetItems(items)
	return p
}

// SetItems replaces the items and searches them again. The selection keeps its position.
func (p *Picker[T]) SetItems(items []T) {
	p.items, p.shown = items, items
	if p.Search != nil {
		p.shown = p.Search(items, p.Query())
	}
	p.MoveTo(p.cursor)
}

// Query returns what the user typed.
func (p *Picker[T]) Query() string { return p.query.Text() }

// SetQuery replaces what the user typed.
func (p *Picker[T]) SetQuery(query string) {
	p.query.SetText(query)
	p.cursor = 0
	p.SetItems(p.items)
}

// Shown returns the items that match the search.
func (p *Picker[T]) Shown() []T { return p.shown }

// Cursor returns the index of the selected item among those shown.
func (p *Picker[T]) Cursor() int { return p.cursor }

// Selected returns the selected item, unless none is shown.
func (p *Picker[T]) Selected() (item T, ok bool) {
	if len(p.shown) == 0 {
		return item, false
	}
	return p.shown[p.cursor], true
}

// MoveTo selects the item at an index, or the nearest one.
func (p *Picker[T]) MoveTo(index int) { p.cursor = max(min(index, len(p.shown)-1), 0) }

// Select selects the first item that matches, and reports whether one does.
func (p *Picker[T]) Select(matches func(T) bool) bool {
	index := slices.IndexFunc(p.shown, matches)
	if index >= 0 {
		p.cursor = index
	}
	return index >= 0
}

// Page moves the selection by a number of pages.
func (p *Picker[T]) Page(pages int) { p.MoveTo(p.cursor + pages*p.rows()) }

// Open shows another dialog in the picker's place, until it is called with nil.
func (p *Picker[T]) Open(child Dialog) {
	p.child = child
	if focusable, ok := child.(tui.Focusable); ok {
		focusable.SetFocused(true)
	}
}

// Report shows an error, if there is one, until the next key.
func (p *Picker[T]) Report(err error) {
	if err != nil {
		p.problem = text.Sanitize(err.Error())
	}
}

// SetFocused implements [tui.Focusable].
func (p *Picker[T]) SetFocused(focused bool) { p.query.SetFocused(focused) }

// CapturesPaging implements [tui.Pager].
func (*Picker[T]) CapturesPaging() bool { return true }

// Invalidate implements [tui.Component].
func (*Picker[T]) Invalidate() {}

// HandleInput implements [tui.InputHandler].
func (p *Picker[T]) HandleInput(data string) {
	p.problem = ""
	if p.child != nil {
		p.child.HandleInput(data)
		return
	}
	if p.turnPage(p.look, data) || p.OnKey != nil && p.OnKey(data) {
		return
	}
	switch p.look.Keys.Which(data, "tui.select.confirm", "tui.select.cancel") {
	case "tui.select.confirm":
		if item, ok := p.Selected(); ok {
			p.Done(item, true)
		}
	case "tui.select.cancel":
		p.Done.Cancel()
	default:
		p.navigate(data)
		if item, ok := p.Selected(); ok && p.OnMove != nil {
			p.OnMove(item)
		}
	}
}

func (p *Picker[T]) navigate(data string) {
	count := max(len(p.shown), 1)
	switch action := p.look.Keys.Which(data, "tui.select.up", "tui.select.down", "tui.select.pageUp", "tui.select.pageDown"); {
	case action == "tui.select.up", p.Search == nil && data == "k":
		p.cursor = (p.cursor + count - 1) % count
	case action == "tui.select.down", p.Search == nil && data == "j":
		p.cursor = (p.cursor + 1) % count
	case action == "tui.select.pageUp":
		p.Page(-1)
	case action == "tui.select.pageDown":
		p.Page(1)
	case p.Search != nil:
		before := p.Query()
		if p.query.HandleInput(data); p.Query() != before {
			p.cursor = 0
			p.SetItems(p.items)
		}
	}
}

// HandleMouse moves the selection with the wheel.
func (p *Picker[T]) HandleMouse(m tui.Mouse) bool {
	if m.Action != tui.Wheel || p.child != nil {
		return false
	}
	p.MoveTo(p.cursor + m.Lines)
	if item, ok := p.Selected(); ok && p.OnMove != nil {
		p.OnMove(item)
	}
	return true
}

func (p *Picker[T]) rows() int { return fitRows(p.look, cmp.Or(p.Rows, 10)) }

// Render implements [tui.Component].
func (p *Picker[T]) Render(width int) []string {
	if p.child != nil {
		return p.child.Render(width)
	}
	l, note := p.look, ""
	if p.Note != nil {
		note = p.Note() + "  "
	}
	if len(p.shown) > p.rows() {
		note += l.Dim(fmt.Sprintf("%d/%d", p.cursor+1, len(p.shown)))
	}
	hints := slices.Concat([]string{l.Hint("tui.select.confirm", cmp.Or(p.Verb, "select"))}, p.Hints, []string{l.Hint("tui.select.cancel", "close")})
	return p.frame(l, width, strings.TrimRight(note, " "), p.body, hints...)
}

func (p *Picker[T]) body(width int) (lines []string) {
	l := p.look
	if p.Search != nil {
		p.query.Prompt, p.query.Placeholder = l.Accent("> "), l.Dim("type to search")
		lines = append(p.query.Render(width), "")
	}
	item, ok := p.Selected()
	switch {
	case ok:
		lines = append(lines, p.list(width)...)
	case len(p.items) == 0 && p.Empty != "":
		lines = append(lines, text.Wrap(l.Muted(p.Empty), width)...)
	default:
		lines = append(lines, text.Wrap(l.Muted("Nothing matches."), width)...)
	}
	if p.problem != "" {
		return append(lines, look.Spaced(text.Wrap(l.Fg(theme.Error, p.problem), width))...)
	}
	if ok && p.Detail != nil && p.Detail(item) != "" {
		lines = append(lines, look.Spaced(text.Wrap(l.Muted(p.Detail(item)), width))...)
	}
	return lines
}

// list draws the items around the selected one, and no others.
func (p *Picker[T]) list(width int) (lines []string) {
	rows := min(p.rows(), len(p.shown))
	first := max(min(p.cursor-rows/2, len(p.shown)-rows), 0)
	for i := first; i < first+rows; i++ {
		row := text.Truncate(p.Row(p.shown[i], i == p.cursor, width-2), width-2, "…")
		if i == p.cursor {
			lines = append(lines, p.look.Theme.Bg(theme.SelectedBg, text.Pad(p.look.Accent("→ ")+row, width)))
		} else {
			lines = append(lines, "  "+row)
		}
	}
	return lines
}
