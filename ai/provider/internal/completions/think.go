package completions

import (
	"strings"
	"unicode"

	"github.com/tau/tau/ai/internal/reply"
)

const thinkOpen, thinkClose = "<think>", "</think>"

// thinkTags takes a <think> block at the very start of a reply's text for
// reasoning. Servers without a parser for the model's reasoning leave it there.
// The same tags anywhere else are part of the answer.
type thinkTags struct {
	state thinkState
	// held is text that may be the start of a tag, or the white space in front of one.
	held string
}

type thinkState int

const (
	beforeThink thinkState = iota
	startOfThink
	inThink
	afterThink
	inAnswer
)

// maxHeld bounds the white space that is held back, so that a reply of nothing else still takes linear time.
const maxHeld = 256

func (t *thinkTags) add(b *reply.Builder, text string) {
	text, t.held = t.held+text, ""
	for text != "" {
		text = t.step(b, text)
	}
}

// step deals with as much of the text as belongs to the current state, and returns the rest.
func (t *thinkTags) step(b *reply.Builder, text string) (rest string) {
	bare := strings.TrimLeftFunc(text, unicode.IsSpace)
	switch t.state {
	case beforeThink:
		if inside, found := strings.CutPrefix(bare, thinkOpen); found {
			t.state = startOfThink
			return inside
		} else if !strings.HasPrefix(thinkOpen, bare) || len(text) > maxHeld {
			t.state = inAnswer
			return text
		}
		t.held = text
	case startOfThink, afterThink: // the white space after a tag only sets it off
		if bare != "" {
			t.state++
		}
		return bare
	case inThink:
		return t.think(b, text)
	case inAnswer:
		b.Text(text)
	}
	return ""
}

func (t *thinkTags) think(b *reply.Builder, text string) (rest string) {
	thought, rest, closed := strings.Cut(text, thinkClose)
	if closed {
		t.state = afterThink
	} else if i := strings.LastIndexByte(text, '<'); i >= 0 && strings.HasPrefix(thinkClose, text[i:]) {
		thought, t.held = text[:i], text[i:]
	}
	if thought != "" {
		b.Thinking(thought)
	}
	return rest
}

// flush adds what is held, when the text turns out to end there.
func (t *thinkTags) flush(b *reply.Builder) {
	if t.held != "" && t.state == inThink {
		b.Thinking(t.held)
	} else if t.held != "" {
		b.Text(t.held)
		t.state = inAnswer
	}
	t.held = ""
}
