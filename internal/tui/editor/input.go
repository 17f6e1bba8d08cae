package editor

import (
	"strings"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/text"
)

// Input is a one-line text field that scrolls sideways. The zero value is ready.
type Input struct {
	Keys *keys.Bindings
	// Prompt stands before the text, and Placeholder in its place while it is
	// empty. Both may be styled.
	Prompt, Placeholder string
	// Secret shows a dot for each character.
	Secret   bool
	OnSubmit func(value string)
	OnCancel func()
	OnChange func(value string)

	buffer  buffer
	focused bool
	scroll  int // columns hidden on the left
}

// Text returns what the field holds.
func (in *Input) Text() string { return in.buffer.Text }

// SetText replaces the text and puts the cursor after it.
func (in *Input) SetText(s string) {
	s = oneLine(s)
	in.buffer.set(Draft{s, len(s)})
}

// oneLine joins lines. A final line break, as a copied key often has, is dropped.
func oneLine(s string) string {
	return strings.ReplaceAll(strings.Trim(normalize(s), "\n"), "\n", " ")
}

// SetFocused implements [tui.Focusable].
func (in *Input) SetFocused(focused bool) { in.focused = focused }

// HandleInput implements [tui.InputHandler].
func (in *Input) HandleInput(data string) {
	old := in.Text()
	switch pasted, isPaste := keys.Paste(data); {
	case isPaste:
		in.buffer.insert(oneLine(pasted))
	case in.Keys.Matches(data, "tui.select.cancel"):
		if in.OnCancel != nil {
			in.OnCancel()
		}
		return
	case in.Keys.Matches(data, "tui.input.submit"):
		if in.OnSubmit != nil {
			in.OnSubmit(old)
		}
		return
	default:
		in.buffer.handle(in.Keys, data)
	}
	if in.Text() != old && in.OnChange != nil {
		in.OnChange(in.Text())
	}
}

// Render implements [tui.Component].
func (in *Input) Render(width int) []string {
	prompt := text.Truncate(in.Prompt, width-2, "")
	room := width - text.Width(prompt)
	before, after := in.shown(in.buffer.before()), in.shown(in.buffer.after())
	if in.Text() == "" && in.Placeholder != "" {
		return []string{prompt + tui.Cursor(" ", in.focused) + text.Truncate(in.Placeholder, room-1, "…")}
	}
	cell, after := cursorCell(after)
	column, cellWidth := text.Width(before), text.Width(cell)
	hiddenAtEnd := column + cellWidth + text.Width(after) - room
	in.scroll = max(min(in.scroll, column, hiddenAtEnd), column+cellWidth-room, 0)
	before = text.Slice(before, in.scroll, column-in.scroll)
	after = text.Truncate(after, room-text.Width(before)-cellWidth, "")
	return []string{prompt + before + tui.Cursor(cell, in.focused) + after}
}

func (in *Input) shown(s string) string {
	if in.Secret {
		return strings.Repeat("•", text.Width(s))
	}
	return s
}

// cursorCell splits off the character that the cursor covers, or gives a space.
func cursorCell(s string) (cell, rest string) {
	if s == "" {
		return " ", ""
	}
	cell, _ = text.Next(s)
	return cell, s[len(cell):]
}

// Invalidate implements [tui.Component].
func (*Input) Invalidate() {}
