package transcript

import (
	"cmp"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/markdown"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

// A replyBlock shows the text and the thinking of a model's reply. Its tool calls are blocks of their own.
type replyBlock struct {
	scene   *scene
	message *ai.AssistantMessage
	// documents has the view of each block of the message, by index. They last
	// from one delta to the next, so that only new text is parsed.
	documents map[int]*markdown.Markdown
	// transforms are by index too, and come from transformsFor.
	transforms    map[int]Transform
	transformsFor *Renderers
	thinking      fold
	// thinkingRows are the ranges of rows where a click folds the thinking.
	thinkingRows [][2]int
	cache        tui.Cache
	whole        wholeSlot
}

func (b *replyBlock) set(message *ai.AssistantMessage) {
	b.message = message
	b.cache.Invalidate()
}

func (b *replyBlock) Invalidate() {
	b.documents = nil
	b.cache.Invalidate()
}

func (b *replyBlock) HandleMouse(m tui.Mouse) bool {
	for _, rows := range b.thinkingRows {
		if m.Y >= rows[0] && m.Y < rows[1] && b.thinking.click(m) {
			b.cache.Invalidate()
			return true
		}
	}
	return false
}

func (b *replyBlock) Render(width int) []string {
	if lines, ok := b.whole.render(b.scene, b.message, width); ok {
		b.thinkingRows = nil
		return lines
	}
	if b.transformsFor != b.scene.renderers {
		b.transforms, b.transformsFor = map[int]Transform{}, b.scene.renderers
		b.cache.Invalidate()
	}
	return b.cache.Lines(width, b.draw)
}

func (b *replyBlock) draw(width int) (lines []string) {
	add := func(part []string) {
		if len(part) > 0 {
			lines = append(append(lines, ""), part...)
		}
	}
	b.thinkingRows = nil
	hidden, labelled := b.thinking.state(b.scene.Settings.HideThinkingBlock), false
	for i, content := range b.message.Content {
		switch content := content.(type) {
		case ai.Text:
			add(b.document(i, "assistant", content.Text, nil, width))
			labelled = false
		case ai.Thinking:
			thought, start := strings.TrimSpace(content.Thinking), len(lines)
			if thought == "" || labelled {
				continue
			}
			if hidden {
				label := b.thinkingStyle(cmp.Or(b.scene.ThinkingLabel, "Thinking…"))
				lines = append(lines, b.scene.Padded(width, func(width int) []string { return text.Wrap(label, width) })...)
				labelled = true
			} else {
				add(b.document(i, "assistant-thinking", thought, b.thinkingStyle, width))
			}
			b.thinkingRows = append(b.thinkingRows, [2]int{start, len(lines)})
		}
	}
	if b.message.StopReason != ai.StopPending {
		b.documents = nil
	}
	return append(lines, b.scene.Padded(width, b.ending)...)
}

func (b *replyBlock) thinkingStyle(s string) string {
	return theme.Italic(b.scene.Fg(theme.ThinkingText, s))
}

func (b *replyBlock) document(index int, kind, source string, base tui.Style, width int) []string {
	if b.documents == nil {
		b.documents = map[int]*markdown.Markdown{}
	}
	if b.documents[index] == nil {
		b.documents[index] = b.scene.Markdown("", b.scene.Settings.OutputPad, base)
	}
	if b.transforms[index] == nil {
		b.transforms[index] = b.scene.transform(kind, b.cache.Invalidate)
	}
	streaming := b.message.StopReason == ai.StopPending
	b.documents[index].SetText(b.transforms[index](source, streaming, tui.Inner(width, b.scene.Settings.OutputPad)))
	return b.documents[index].Render(width)
}

// ending says why a reply ended early.
func (b *replyBlock) ending(width int) []string {
	switch m := b.message; m.StopReason {
	case ai.StopAborted:
		return text.Wrap(b.scene.Fg(theme.Warning, "Reply aborted."), width)
	case ai.StopLength:
		return text.Wrap(b.scene.Fg(theme.Warning, "The reply was cut off at the model's output limit."), width)
	case ai.StopError:
		lines := text.Wrap(b.scene.Fg(theme.Error, "Error: "+text.Sanitize(cmp.Or(m.ErrorMessage, "the request failed"))), width)
		if m.Failure != nil && m.Failure.Kind == ai.FailureAuth && !strings.Contains(m.ErrorMessage, "/login") {
			advice := "Use " + b.scene.Accent("/login "+text.OneLine(m.Provider)) + " to give it a key that works."
			lines = append(lines, text.Wrap(advice, width)...)
		}
		return lines
	}
	return nil
}
