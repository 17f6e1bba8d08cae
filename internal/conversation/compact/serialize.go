package compact

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/textfile"
)

// maxResult is how many bytes of a tool's result a transcript shows.
const maxResult = 2000

// Serialize returns a conversation as a transcript, which a model reads as a
// document and does not try to continue. It leaves out system messages and
// thinking, and shortens tool results.
func Serialize(messages []ai.Message) string {
	var parts []string
	add := func(speaker, text string) {
		if text != "" {
			parts = append(parts, "["+speaker+"]: "+text)
		}
	}
	for _, message := range ai.ForModel(messages) {
		switch m := message.(type) {
		case *ai.UserMessage:
			add("User", m.Content.Text())
		case *ai.AssistantMessage:
			add("Assistant", m.Content.Text())
			add("Assistant tool calls", formatCalls(m.Content.ToolCalls()))
		case *ai.ToolResultMessage:
			add("Tool result", shorten(m.Content.Text()))
		}
	}
	return strings.Join(parts, "\n\n")
}

func formatCalls(calls []ai.ToolCall) string {
	formatted := make([]string, len(calls))
	for i, call := range calls {
		formatted[i] = call.Name + "(" + formatArguments(call.Arguments) + ")"
	}
	return strings.Join(formatted, "; ")
}

// formatArguments writes the members of an object as name=value, in their order.
func formatArguments(object []byte) string {
	var members []string
	dec := jsontext.NewDecoder(bytes.NewBuffer(object), jsonx.Options())
	if open, err := dec.ReadToken(); err != nil || open.Kind() != '{' {
		return string(object)
	}
	for dec.PeekKind() == '"' {
		token, err := dec.ReadToken()
		if err != nil {
			break
		}
		name := token.String()
		value, _ := dec.ReadValue() // after an error PeekKind ends the loop
		members = append(members, name+"="+string(value))
	}
	return strings.Join(members, ", ")
}

// shorten keeps both ends of a long result, since a command's verdict comes last.
func shorten(text string) string {
	if len(text) <= maxResult {
		return text
	}
	head, tail := textfile.RuneStart(text, maxResult*3/4), textfile.RuneStart(text, len(text)-maxResult/4)
	return fmt.Sprintf("%s\n[%d characters truncated]\n%s", text[:head], utf8.RuneCountInString(text[head:tail]), text[tail:])
}
