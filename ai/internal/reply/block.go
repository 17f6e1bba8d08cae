package reply

import (
	"crypto/rand"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/toolkit/argjson"
)

// Block is one block of a reply in progress.
type Block struct {
	reply *Builder
	index int
	// text only grows, so snapshots share its bytes instead of copying them.
	text   strings.Builder
	closed bool
}

// Open starts a block: an [ai.Text], [ai.Thinking] or [ai.ToolCall] without
// its text or arguments. A call that has no id of its own is given one.
func (b *Builder) Open(content ai.Content) *Block {
	b.Start()
	if b.prose != nil {
		b.prose.Close()
	}
	if call, ok := content.(ai.ToolCall); ok && (call.ID == "" || b.hasCall(call.ID)) {
		call.ID = "call_" + rand.Text()
		content = call
	}
	block := &Block{reply: b, index: len(b.blocks)}
	b.blocks = append(b.blocks, block)
	b.Message.Content = append(b.Message.Content, content)
	start, _, _ := eventsOf(content)
	b.emit(start, block.index, "")
	return block
}

func (b *Builder) hasCall(id string) bool {
	for _, content := range b.Message.Content {
		if call, ok := content.(ai.ToolCall); ok && call.ID == id {
			return true
		}
	}
	return false
}

func eventsOf(content ai.Content) (start, delta, end ai.EventType) {
	switch content.(type) {
	case ai.Thinking:
		return ai.EventThinkingStart, ai.EventThinkingDelta, ai.EventThinkingEnd
	case ai.ToolCall:
		return ai.EventToolCallStart, ai.EventToolCallDelta, ai.EventToolCallEnd
	}
	return ai.EventTextStart, ai.EventTextDelta, ai.EventTextEnd
}

// Content returns the block as it stands.
func (k *Block) Content() ai.Content { return k.reply.Message.Content[k.index] }

func (k *Block) set(content ai.Content) { k.reply.Message.Content[k.index] = content }

// String returns all that was appended.
func (k *Block) String() string { return k.text.String() }

// Append adds text, reasoning or argument JSON, unless the block is closed.
func (k *Block) Append(delta string) {
	if delta == "" || k.closed {
		return
	}
	k.text.WriteString(delta)
	k.publish(delta)
}

// Settle makes whole the block's text, for protocols that repeat it at the
// end: some servers send it only then, or correct what they streamed.
func (k *Block) Settle(whole string) {
	if rest, ok := strings.CutPrefix(whole, k.String()); ok {
		k.Append(rest)
	} else if whole != "" && !k.closed {
		k.text.Reset()
		k.text.WriteString(whole)
		k.publish("")
	}
}

func (k *Block) publish(delta string) {
	switch content := k.Content().(type) {
	case ai.Text:
		content.Text = k.String()
		k.set(content)
	case ai.Thinking:
		content.Thinking = k.String()
		k.set(content)
	}
	if delta != "" {
		_, kind, _ := eventsOf(k.Content())
		k.reply.emit(kind, k.index, delta)
	}
}

// Sign sets the provider's data for replaying the block. It may come after the block's end.
func (k *Block) Sign(signature string) {
	switch content := k.Content().(type) {
	case ai.Text:
		content.Signature = signature
		k.set(content)
	case ai.Thinking:
		content.Signature = signature
		k.set(content)
	case ai.ToolCall:
		content.ThoughtSignature = signature
		k.set(content)
	}
}

// Name names a call whose name comes late or in pieces. An empty one changes nothing.
func (k *Block) Name(name string) {
	if call, ok := k.Content().(ai.ToolCall); ok && name != "" {
		call.Name = name
		k.set(call)
	}
}

// Close ends the block, if it is still open. A call gets its arguments.
func (k *Block) Close() {
	if k.closed {
		return
	}
	k.closed = true
	if call, ok := k.Content().(ai.ToolCall); ok {
		call.Arguments, call.ArgumentsError = argjson.Parse(k.String())
		k.set(call)
	}
	_, _, end := eventsOf(k.Content())
	k.reply.emit(end, k.index, "")
}

// Redacted is the text of reasoning that the provider sent only encrypted.
const Redacted = "(encrypted reasoning)"
