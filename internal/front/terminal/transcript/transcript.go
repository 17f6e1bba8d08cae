// Package transcript turns a session's history and events into the blocks above the editor.
package transcript

import (
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
	"github.com/tau/tau/session"
)

// Transcript is a list of blocks. A block costs next to nothing until it is
// drawn, and keeps its lines, so the screen can draw just those in sight.
type Transcript struct {
	scene  *scene
	header tui.Component
	blocks []tui.Component
	// status is the latest status line, which the next replaces if nothing came between.
	status *block
	run    run
}

// New returns a transcript whose first block is always header.
func New(l *look.Look, header tui.Component) *Transcript {
	t := &Transcript{scene: &scene{Look: l, renderers: &Renderers{}}, header: header}
	t.Load(nil)
	return t
}

// Len returns the number of blocks.
func (t *Transcript) Len() int { return len(t.blocks) }

// At returns a block.
func (t *Transcript) At(index int) tui.Component { return t.blocks[index] }

// SetRenderers replaces extensions' views.
func (t *Transcript) SetRenderers(renderers Renderers) { t.scene.renderers = &renderers }

// Load starts over with a history. It decodes no entry.
func (t *Transcript) Load(entries []*session.Entry) {
	t.blocks, t.run = []tui.Component{t.header}, run{}
	for i, entry := range entries {
		switch entry.Role() {
		case "assistant":
			t.addLazy(func() tui.Component { return t.scene.turn(entry, entries[i+1:]) })
		case "toolResult", "system":
		default:
			t.AddEntry(entry)
		}
	}
}

// turn shows a stored reply, and its calls with their results among the entries that follow it.
func (s *scene) turn(entry *session.Entry, following []*session.Entry) tui.Component {
	reply, ok := entry.Message().(*ai.AssistantMessage)
	if !ok {
		return tui.Spacer(0)
	}
	results := map[string]*ai.ToolResultMessage{}
	for _, next := range following {
		if next.Role() == "assistant" {
			break
		}
		if next.Role() != "toolResult" {
			continue
		}
		if result, ok := next.Message().(*ai.ToolResultMessage); ok {
			results[result.ToolCallID] = result
		}
	}
	stack := tui.Stack(&replyBlock{scene: s, message: reply})
	for _, call := range reply.Content.ToolCalls() {
		tool := &toolBlock{scene: s}
		tool.setCall(call)
		if result := results[call.ID]; result != nil {
			tool.answer(result)
		}
		tool.abandon()
		stack.Add(tool)
	}
	return stack
}

// AddEntry shows an entry that stands alone, if it has anything to show.
func (t *Transcript) AddEntry(entry *session.Entry) {
	switch entry.Type() {
	case session.TypeCustom:
		t.addLazy(func() tui.Component { return t.scene.entry(entry) })
	case session.TypeMessage, session.TypeCustomMessage, session.TypeCompaction, session.TypeBranchSummary:
		t.addLazy(func() tui.Component { return t.scene.message(entry.Message()) }).prompt = entry.Role() == "user"
	}
}

// AddMessage shows a message that stands alone.
func (t *Transcript) AddMessage(message ai.Message) {
	t.addLazy(func() tui.Component { return t.scene.message(message) }).prompt = message.Role() == "user"
}

func (t *Transcript) addLazy(content func() tui.Component) *lazy {
	b := &lazy{scene: t.scene, make: content}
	t.blocks = append(t.blocks, b)
	return b
}

// AddCommand shows a shell command that the user has started.
func (t *Transcript) AddCommand(command string, hidden bool) *Command {
	c := &Command{scene: t.scene, message: ai.BashMessage{Command: command, ExcludeFromContext: hidden}}
	t.blocks = append(t.blocks, c)
	return c
}

// AddReport shows lines that are no part of the session.
func (t *Transcript) AddReport(body func(width int) []string) {
	t.blocks = append(t.blocks, t.report(body))
}

func (t *Transcript) report(body func(width int) []string) *block {
	return &block{draw: func(width int) []string { return t.scene.Padded(width, body) }}
}

func (t *Transcript) note(color theme.Token, message string) *block {
	message = strings.TrimSpace(message)
	return t.report(func(width int) []string { return text.Wrap(t.scene.Fg(color, message), width) })
}

// Info shows a message that may be styled, and must be safe.
func (t *Transcript) Info(styled string) { t.blocks = append(t.blocks, t.note(theme.Muted, styled)) }

// Warn shows a warning.
func (t *Transcript) Warn(message string) {
	t.blocks = append(t.blocks, t.note(theme.Warning, "Warning: "+text.Sanitize(message)))
}

// Error shows a failure.
func (t *Transcript) Error(message string) {
	t.blocks = append(t.blocks, t.note(theme.Error, "Error: "+text.Sanitize(message)))
}

// Status confirms what the user just did. One that follows another takes its place.
func (t *Transcript) Status(message string) {
	if t.blocks[len(t.blocks)-1] == tui.Component(t.status) {
		t.blocks = t.blocks[:len(t.blocks)-1]
	}
	t.status = t.note(theme.Muted, text.Sanitize(message))
	t.blocks = append(t.blocks, t.status)
}
