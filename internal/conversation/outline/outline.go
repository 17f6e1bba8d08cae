// Package outline describes a request independently of any provider, and
// records how extensions changed one in a form that is small and holds no text.
package outline

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// Outline is a request as lists of units to compare.
type Outline struct {
	Prompt   []Unit // a line each
	Tools    []Unit // by name
	Messages []Unit
}

// Unit is a line of the prompt, a tool or a message.
type Unit struct {
	Hash string
	// Text returns what was hashed. It is nil for a unit of which only the hash was stored.
	Text func() string
}

// Hash returns a digest that is long enough to tell a session's units apart.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:6])
}

func unit(text func() string) Unit { return Unit{Hash: Hash(text()), Text: text} }

// Lines returns the units of a prompt.
func Lines(prompt string) []Unit {
	var units []Unit
	for line := range strings.SplitSeq(prompt, "\n") {
		units = append(units, unit(func() string { return line }))
	}
	return units
}

// MessageUnit returns the unit of a message.
func MessageUnit(message ai.Message) Unit { return unit(func() string { return Describe(message) }) }

// Outliner makes outlines. It remembers the messages of the last ones, so that
// outlining each turn of a conversation hashes each message once.
type Outliner struct{ known map[ai.Message]Unit }

// Of returns the outline of a conversation with its system messages.
func (o *Outliner) Of(messages []ai.Message) Outline {
	if o.known == nil || len(o.known) > 4*len(messages) {
		o.known = map[ai.Message]Unit{}
	}
	system := ai.CurrentSystem(messages)
	out := Outline{Prompt: Lines(system.Prompt())}
	slices.SortFunc(system.ToolsAdded, func(a, b ai.Tool) int { return strings.Compare(a.Name, b.Name) })
	for _, tool := range system.ToolsAdded {
		out.Tools = append(out.Tools, unit(func() string { return DescribeTool(tool) }))
	}
	for _, message := range messages {
		u, known := o.known[message]
		if !known && Sent(message) {
			u = MessageUnit(message)
		}
		if o.known[message] = u; u.Text != nil {
			out.Messages = append(out.Messages, u)
		}
	}
	return out
}

// Sent reports whether a model reads a message as part of the conversation.
func Sent(message ai.Message) bool {
	if reply, ok := message.(*ai.AssistantMessage); ok {
		return !reply.Failed()
	}
	return message.Role() != "system" && len(ai.ForModel([]ai.Message{message})) > 0
}

// DescribeTool returns a tool's declaration as text.
func DescribeTool(tool ai.Tool) string {
	return "[tool " + tool.Name + "]\n" + tool.Description + "\n" + Canonical(tool.Parameters)
}

// Describe returns what a model reads of a message, without times, usage or details.
func Describe(message ai.Message) string {
	for _, converted := range ai.ForModel([]ai.Message{message}) {
		switch m := converted.(type) {
		case *ai.UserMessage:
			return "[user]" + describeContent(m.Content)
		case *ai.AssistantMessage:
			return "[assistant]" + describeContent(m.Content)
		case *ai.ToolResultMessage:
			if m.IsError {
				return "[error from " + m.ToolName + "]" + describeContent(m.Content)
			}
			return "[result of " + m.ToolName + "]" + describeContent(m.Content)
		}
	}
	return ""
}

func describeContent(content ai.Contents) string {
	var b strings.Builder
	for _, block := range content {
		switch block := block.(type) {
		case ai.Text:
			b.WriteString("\n" + block.Text)
		case ai.Thinking:
			b.WriteString("\n(thinking) " + block.Thinking)
		case ai.Image:
			fmt.Fprintf(&b, "\n(%s %s)", block.MimeType, Hash(block.Data))
		case ai.ToolCall:
			fmt.Fprintf(&b, "\n(calls %s) %s", block.Name, Canonical(block.Arguments))
		}
	}
	// A session file cannot hold invalid UTF-8, so a message must hash the same without it.
	return string([]rune(b.String()))
}

// Canonical returns JSON with its keys sorted, so that a trip through JavaScript does not count as a change.
func Canonical(data []byte) string {
	var value any
	if len(data) == 0 {
		return "{}"
	} else if jsonx.Unmarshal(data, &value) != nil {
		return string(data)
	}
	return string(jsonx.Must(value))
}
