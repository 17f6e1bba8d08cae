package tui

import (
	"strings"

	"github.com/tau/tau/internal/tui/text"
)

// Text is wrapped text with padding. Blank text takes no room.
type Text struct {
	Cache
	// Background fills the lines. Call Invalidate after changing it.
	Background Style

	content    string
	padX, padY int
}

// NewText returns a component that shows content, which may hold styles.
func NewText(content string, padX, padY int) *Text {
	return &Text{content: content, padX: padX, padY: padY}
}

// SetText replaces the content.
func (t *Text) SetText(content string) {
	if content != t.content {
		t.content = content
		t.Invalidate()
	}
}

// Render implements [Component].
func (t *Text) Render(width int) []string {
	return t.Lines(width, func(width int) []string {
		if strings.TrimSpace(t.content) == "" {
			return nil
		}
		return Frame(text.Wrap(t.content, Inner(width, t.padX)), width, t.padX, t.padY, t.Background)
	})
}

// Spacer is that many empty lines.
type Spacer int

// Render implements [Component].
func (s Spacer) Render(int) []string { return make([]string, s) }

// Invalidate implements [Component].
func (Spacer) Invalidate() {}

// Rule returns a horizontal line across the whole width.
func Rule(style Style) Func {
	return func(width int) []string { return []string{style.Apply(strings.Repeat("─", width))} }
}
