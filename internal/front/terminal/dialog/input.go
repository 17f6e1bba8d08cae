package dialog

import (
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

// Question asks for text.
type Question struct {
	Heading
	// Value is the answer to start from.
	Value, Placeholder string
	// Secret hides what is typed.
	Secret bool
	// Hints say what the keys that OnKey takes do.
	Hints []string
	// OnKey sees each key first, and reports whether it used it.
	OnKey func(data string) bool
}

type lineDialog struct {
	*editor.Input
	look     *look.Look
	question Question
}

// Input returns a dialog that asks for one line.
func Input(l *look.Look, question Question, done Done[string]) Dialog {
	input := &editor.Input{
		Keys: l.Keys, Secret: question.Secret, Prompt: l.Accent("> "), Placeholder: l.Dim(text.OneLine(question.Placeholder)),
		OnSubmit: func(value string) { done(value, true) }, OnCancel: done.Cancel,
	}
	input.SetText(question.Value)
	return &lineDialog{input, l, question}
}

func (d *lineDialog) HandleInput(data string) {
	if !d.question.turnPage(d.look, data) && (d.question.OnKey == nil || !d.question.OnKey(data)) {
		d.Input.HandleInput(data)
	}
}

func (d *lineDialog) CapturesPaging() bool { return d.question.page > 0 }

func (d *lineDialog) Render(width int) []string {
	hints := append([]string{d.look.Hint("tui.input.submit", "submit"), d.look.Hint("tui.select.cancel", "cancel")}, d.question.Hints...)
	return d.question.frame(d.look, width, "", d.Input.Render, hints...)
}

type textDialog struct {
	editor   *editor.Editor
	look     *look.Look
	question Question
	done     Done[string]
}

// Editor returns a dialog that asks for several lines. External opens a text in the user's own editor.
func Editor(l *look.Look, question Question, external func(text string) string, done Done[string]) Dialog {
	e := editor.New(l.Host)
	e.Keys, e.Border = l.Keys, l.Style(theme.BorderMuted)
	e.OnSubmit = func(value string) { done(value, true) }
	e.SetText(question.Value)
	question.OnKey = func(data string) bool {
		used := l.Keys.Matches(data, "app.editor.external")
		if used {
			e.SetText(external(e.ExpandedText()))
		}
		return used
	}
	return &textDialog{e, l, question, done}
}

func (d *textDialog) SetFocused(focused bool) { d.editor.SetFocused(focused) }

func (d *textDialog) Invalidate() {}

func (d *textDialog) HandleInput(data string) {
	if d.look.Keys.Matches(data, "tui.select.cancel") {
		d.done.Cancel()
	} else if !d.question.OnKey(data) {
		d.editor.HandleInput(data)
	}
}

func (d *textDialog) Render(width int) []string {
	l := d.look
	return d.question.frame(l, width, "", d.editor.Render, l.Hint("tui.input.submit", "submit"),
		l.Hint("tui.input.newLine", "new line"), l.Hint("app.editor.external", "your editor"), l.Hint("tui.select.cancel", "cancel"))
}
