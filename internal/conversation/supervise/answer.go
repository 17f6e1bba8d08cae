package supervise

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/conversation/textcall"
)

// writtenMember is the member of a stored reply that keeps the text from which its calls were taken.
const writtenMember = "tauCallsWrittenAs"

// TakeWrittenCalls returns a reply that is nothing but calls written as text
// with real calls in the place of that text. It returns any other reply as it is.
func TakeWrittenCalls(reply *ai.AssistantMessage, tools []agent.Tool) *ai.AssistantMessage {
	if reply.StopReason != ai.StopEnd || len(reply.Content.ToolCalls()) > 0 || slices.ContainsFunc(reply.Content, isSignedText) {
		return reply
	}
	written := reply.Content.Text()
	if isBlank(written) {
		written = reasoningOf(reply)
	}
	calls, err := textcall.Parse(written)
	if err != nil || unknownTool(calls, tools) != "" {
		return reply
	}
	taken := *reply
	taken.StopReason = ai.StopToolUse
	taken.Content = slices.DeleteFunc(slices.Clone(reply.Content), func(block ai.Content) bool {
		_, isText := block.(ai.Text)
		return isText
	})
	for _, call := range calls {
		taken.Content = append(taken.Content, ai.ToolCall{ID: "call_" + rand.Text(), Name: call.Name, Arguments: call.Arguments})
	}
	taken.Extra = map[string]json.RawMessage{writtenMember: jsonx.Must(written)}
	maps.Copy(taken.Extra, reply.Extra)
	return &taken
}

// isSignedText reports whether a provider expects a block of text back as it sent it.
func isSignedText(block ai.Content) bool {
	text, ok := block.(ai.Text)
	return ok && text.Signature != ""
}

// A fault is what keeps a reply from being an answer.
type fault struct {
	summary string // it completes "The reply ..."
	advice  string // for the model only
}

// faultOf returns nil if a reply without calls is an answer.
func faultOf(reply *ai.AssistantMessage, tools []agent.Tool) *fault {
	text, reasoning := reply.Content.Text(), reasoningOf(reply)
	switch {
	case len(reply.Content.Images()) > 0:
		return nil
	case isBlank(text) && reply.StopReason == ai.StopLength:
		return &fault{"reached the output limit before it had an answer or a tool call", "Think more briefly, and take smaller steps."}
	case isBlank(text) && !isBlank(reasoning):
		return &fault{"was only reasoning, with no answer and no tool call", "A call inside reasoning does not run."}
	case isBlank(text) && len(tools) > 0: // Ollama removes a call to a tool that it does not know
		return &fault{"was empty", "If it was a tool call, there is no such tool."}
	case isBlank(text):
		return &fault{summary: "was empty"}
	case reply.StopReason == ai.StopLength || len(tools) == 0:
		return nil // the first is reported as cut off, and without tools no text is a call
	}
	if written := writtenCallFault(text, tools); written != nil {
		return written
	}
	if slices.Contains([]string{"tool_calls", "tool_use", "function_call"}, reply.RawStopReason) || announcesCall(text) {
		return &fault{"announced a tool call but had none", "If you meant to stop there, say so."}
	}
	return nil
}

// writtenCallFault describes a call in the text that [TakeWrittenCalls] left, because it is not certain.
func writtenCallFault(text string, tools []agent.Tool) *fault {
	code, fenced := textcall.Fenced(text)
	if !fenced {
		code = text
	}
	calls, err := textcall.Parse(code)
	prose, trailing := textcall.CutTrailing(text)
	prose = strings.TrimSpace(prose)
	const quoting = "If it was meant as an example, say so in a sentence and put it in a code block."
	switch name := unknownTool(calls, tools); {
	case name != "":
		return &fault{summary: fmt.Sprintf("was a call to %q, and there is no such tool", name)}
	case errors.Is(err, textcall.ErrUnreadable):
		return &fault{"was a tool call written as text that could not be read", "Its arguments must be a valid JSON object."}
	case hasTool(tools, textcall.PythonName(text)):
		return &fault{"was a tool call written as Python, which did not run", quoting}
	case err == nil, trailing && (!strings.HasSuffix(prose, ":") || announcesCall(prose)): // after a colon it is an example
		return &fault{"had a tool call written as text, which did not run", quoting}
	}
	return nil
}

// announcement matches a last sentence such as "Now let me run the tests."
var announcement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|[.!:\n]\s+|\n)(?:(?:ok|okay|so|now|next|first),? )*` +
		`(?:let me|let['’]s|i['’]ll|i will|i(?:['’]m| am) going to) (?:(?:now|first|just|also|quickly|go ahead and) )*` +
		`(?:call|check|create|edit|examine|execute|fix|inspect|list|look|open|read|run|search|start by|take a look|update|use the \S+ tool|write)\b` +
		`(?:[^.!?\n]|\.\S)*[.:…]*$`)
})

// conditional matches the words that make such a sentence an offer or a promise.
var conditional = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:you|your|once|when|whenever|unless|later|next time|from now on)\b`)
})

// announcesCall reports whether a text ends by saying what the model is about
// to do. A long one, such as a plan, does so only if it breaks off at a colon.
func announcesCall(text string) bool {
	const short = 400
	text = strings.TrimSpace(text)
	if len(text) > short && !strings.HasSuffix(text, ":") {
		return false
	}
	// Most answers have none of these words, and need not wait for the expressions to compile.
	ending := strings.ToLower(text[max(0, len(text)-short):])
	if !slices.ContainsFunc([]string{"let", "ll ", "going to"}, func(word string) bool { return strings.Contains(ending, word) }) {
		return false
	}
	sentence := announcement().FindString(ending)
	return sentence != "" && (strings.HasSuffix(sentence, ":") || !conditional().MatchString(sentence))
}

func reasoningOf(reply *ai.AssistantMessage) string {
	var text strings.Builder
	for _, block := range reply.Content {
		if thinking, ok := block.(ai.Thinking); ok {
			text.WriteString(thinking.Thinking)
		}
	}
	return text.String()
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func hasTool(tools []agent.Tool, name string) bool {
	return slices.ContainsFunc(tools, func(tool agent.Tool) bool { return tool.Name == name })
}

// unknownTool returns the first name among the calls that no tool has, or "".
func unknownTool(calls []textcall.Call, tools []agent.Tool) string {
	for _, call := range calls {
		if !hasTool(tools, call.Name) {
			return call.Name
		}
	}
	return ""
}
