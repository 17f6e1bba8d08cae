// Package list has the components that choose from a list.
package list

import (
	"cmp"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/text"
)

// An Item is one choice. Its label and description are shown as plain text.
type Item struct {
	Value       string `json:"value"`
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

func (i Item) label() string { return text.OneLine(cmp.Or(i.Label, i.Value)) }

// SelectStyle is how a [Select] looks.
type SelectStyle struct {
	Selected, Description, Note tui.Style
}

// Select shows items and lets the user pick one.
type Select struct {
	Cursor
	Keys     *keys.Bindings
	Style    SelectStyle
	OnSelect func(Item)
	OnCancel func()
	// OnMove is called when another item comes under the cursor.
	OnMove func(Item)

	items      []Item
	labelWidth int
}

// SetItems replaces the items, and puts the cursor on the first.
func (s *Select) SetItems(items []Item) {
	s.items, s.labelWidth = items, 0
	s.Index, s.Len = 0, len(items)
	for _, item := range items {
		if item.Description != "" {
			s.labelWidth = max(s.labelWidth, text.Width(item.label()))
		}
	}
}

// Items returns the items.
func (s *Select) Items() []Item { return s.items }

// Selected returns the item under the cursor, if there is one.
func (s *Select) Selected() (Item, bool) {
	if s.Index < 0 || s.Index >= len(s.items) {
		return Item{}, false
	}
	return s.items[s.Index], true
}

// Render implements [tui.Component].
func (s *Select) Render(width int) []string {
	if len(s.items) == 0 {
		return []string{s.Style.Note.Apply(text.Truncate("  Nothing matches", width, "…"))}
	}
	var lines []string
	start, end := s.Window()
	for i := start; i < end; i++ {
		lines = append(lines, s.row(s.items[i], i == s.Index, width))
	}
	if end-start < s.Len {
		lines = append(lines, s.Style.Note.Apply(text.Truncate(s.Position(), width, "…")))
	}
	return lines
}

func (s *Select) row(item Item, selected bool, width int) string {
	const leastDescription = 12
	label, description := item.label(), ""
	column := max(min(s.labelWidth, width/2), text.Width(label)) + 2
	if room := width - 2 - column; item.Description != "" && room >= leastDescription {
		label, description = text.Pad(label, column), text.Truncate(text.OneLine(item.Description), room, "…")
	}
	if selected {
		return s.Style.Selected.Apply(text.Truncate("→ "+label, width, "…") + description)
	}
	if description != "" {
		description = s.Style.Description.Apply(description)
	}
	return text.Truncate("  "+label, width, "…") + description
}

// Invalidate implements [tui.Component].
func (*Select) Invalidate() {}

// HandleInput implements [tui.InputHandler].
func (s *Select) HandleInput(data string) {
	switch {
	case s.Navigate(s.Keys, data):
		s.notify(s.OnMove)
	case s.Keys.Matches(data, "tui.select.confirm"):
		s.notify(s.OnSelect)
	case s.Keys.Matches(data, "tui.select.cancel") && s.OnCancel != nil:
		s.OnCancel()
	}
}

// HandleMouse implements [tui.MouseHandler].
func (s *Select) HandleMouse(m tui.Mouse) bool {
	if !s.Point(m) {
		return false
	}
	if s.notify(s.OnMove); m.Action == tui.Click {
		s.notify(s.OnSelect)
	}
	return true
}

func (s *Select) notify(callback func(Item)) {
	if item, ok := s.Selected(); ok && callback != nil {
		callback(item)
	}
}
