package dialog

import (
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
)

// Message is a dialog that only tells something while work goes on.
type Message struct {
	Heading
	Look *look.Look
	// Hints say what the keys that OnKey takes do.
	Hints []string
	OnKey func(data string)
}

// HandleInput implements [tui.InputHandler].
func (m *Message) HandleInput(data string) { m.OnKey(data) }

// Invalidate implements [tui.Component].
func (*Message) Invalidate() {}

// Render implements [tui.Component].
func (m *Message) Render(width int) []string {
	return m.frame(m.Look, width, m.Look.Accent(tui.Spinner{}.Frame(m.Look.Host)), func(int) []string { return nil }, m.Hints...)
}
