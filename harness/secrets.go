package harness

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/toolkit/mask"
)

func (s *Session) credentials() map[string]string { return s.workspace().Credentials() }

// redact masks credentials in all of a result that is stored or shown. The tool
// may still hold the result's parts, so they are replaced and not changed.
func (c *toolCalls) redact(result agent.Result, partial bool) agent.Result {
	masker := mask.New(c.session.credentials())
	result.Content = slices.Clone(result.Content)
	for i, content := range result.Content {
		if text, ok := content.(ai.Text); ok {
			if text.Text = masker.Text(text.Text); partial {
				text.Text = text.Text[:len(text.Text)-masker.Unfinished(text.Text)] // the rest of a value may follow
			}
			result.Content[i] = text
		}
	}
	result.Details, result.StructuredContent = masker.JSON(result.Details), masker.JSON(result.StructuredContent)
	if extra := result.Extra; extra != nil {
		result.Extra = map[string]json.RawMessage{}
		for name, value := range extra {
			result.Extra[name] = masker.JSON(value)
		}
	}
	return result
}

// refuseMasks stops a call that has a mask in its arguments, because a command or
// an extension's tool could save it in the value's place. Tau's own edit and
// write know the file, and put the value back.
func (c *toolCalls) refuseMasks(use *agent.ToolUse) *agent.Result {
	found := mask.Find(string(use.Arguments))
	if found == "" || slices.ContainsFunc(c.session.Tools(), func(tool Tool) bool {
		return tool.Name == use.ToolName && isBuiltIn(tool) && (tool.Name == "edit" || tool.Name == "write")
	}) {
		return nil
	}
	return new(agent.ErrorResult(mask.Misuse(found).Error()))
}

// maskedOutput returns a stand-in for a function that takes output piece by piece, and a function to call at the end.
func maskedOutput(masker mask.Masker, onOutput func(text string)) (masked func(text string), flush func()) {
	if onOutput == nil {
		return nil, func() {}
	}
	stream := masker.Writer(outputFunc(onOutput)) // which never fails
	return func(text string) { _, _ = io.WriteString(stream, text) }, func() { _ = stream.Flush() }
}

type outputFunc func(text string)

func (f outputFunc) Write(p []byte) (int, error) {
	f(string(p))
	return len(p), nil
}
