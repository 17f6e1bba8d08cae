package extui

import (
	"strings"

	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/text"
)

// editorView is an extension's editor in the place of Tau's.
type editorView struct {
	*view
	text    string
	waiting *string // a new text that the host has yet to take
	border  string  // the last sample of the rules' style that the host was sent
	// unused are the keys that the host was sent and has not reported as handled. It has reported used others.
	unused []string
	used   int
}

func (e *editorView) HandleInput(data string) {
	e.unused = append(e.unused, data)
	e.view.HandleInput(data)
}

// follow takes the text and the count of handled keys from the last push.
func (e *editorView) follow() {
	if e.pushed.Text != nil && e.waiting == nil {
		e.text = *e.pushed.Text
	}
	fresh := min(max(e.pushed.Keys-e.used, 0), len(e.unused))
	e.unused, e.used = e.unused[fresh:], e.used+fresh
}

// leave hands the text, and the keys that came too late for this editor, to the one that follows.
func (e *editorView) leave() {
	surface := e.bridge.surface
	if surface.Editor() == e {
		surface.SetEditor(nil)
	}
	for _, key := range e.unused {
		if !keys.IsRelease(key) {
			surface.Type(key)
		}
	}
}

func (e *editorView) Render(width int) []string {
	if border := e.bridge.surface.OwnEditor().Border.Apply("\x00"); border != e.border {
		e.border = border
		e.bridge.conn.Notify("draw.border", border)
	}
	return withStatus(e.view.Render(width), e.bridge.surface.OwnEditor().Label(), width)
}

// withStatus shows what the session is doing: in the editor's top rule, as
// Tau's own editor does, or above an editor that has put something else there.
func withStatus(lines []string, status string, width int) []string {
	if status == "" || len(lines) == 0 {
		return lines
	}
	status = " " + text.Truncate(status, width-5, "…") + " "
	if strings.HasPrefix(text.Strip(lines[0]), strings.Repeat("─", 2+text.Width(status))) {
		return append([]string{text.Overlay(lines[0], status, 2, text.Width(status))}, lines[1:]...)
	}
	return append([]string{status}, lines...)
}

func (e *editorView) ExpandedText() string { return e.text }

func (e *editorView) SetText(s string) {
	if s != e.text {
		e.text, e.waiting = s, &s
		e.bridge.conn.Notify("draw.textWaits", nil)
	}
}

// takeText returns the text that was last set, once. The host fetches it, and
// is not sent it, so that it can do so early when it must read its own write.
func (b *bridge) takeText() (waiting *string) {
	if e, ok := b.surface.Editor().(*editorView); ok {
		waiting, e.waiting = e.waiting, nil
	}
	return waiting
}

func (e *editorView) Paste(s string) { e.bridge.conn.Notify("draw.paste", s) }

func (e *editorView) AddHistory(entry string) {
	e.bridge.surface.OwnEditor().AddHistory(entry) // for when it comes back
	e.bridge.conn.Notify("draw.remember", entry)
}
