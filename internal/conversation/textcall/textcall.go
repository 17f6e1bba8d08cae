// Package textcall reads tool calls that a model wrote as text. Open models are
// trained to write a call in a form that their server is meant to take out of
// the reply. When the server misses it, the call arrives as the reply's text.
package textcall

import (
	"encoding/json"
	"errors"
	"strings"
)

// Call is one call that was written as text.
type Call struct {
	Name string
	// Arguments is a JSON object.
	Arguments json.RawMessage
}

// The reasons for which a text gives no calls.
var (
	ErrNoCall     = errors.New("the text is not a call")
	ErrUnreadable = errors.New("the text starts as a call and cannot be read as one")
)

// A wrapper is a pair of marks around calls. Some have no closing mark.
type wrapper struct{ open, close string }

var wrappers = [...]wrapper{
	{"<tool_call>", "</tool_call>"}, // Hermes, Qwen, GLM, SmolLM
	{"<tool_calls>", "</tool_calls>"},
	{"<function_call>", "</function_call>"},
	{"<|tool_call|>", "<|/tool_call|>"}, // Granite, Phi
	{"[TOOL_CALLS]", ""},                // Mistral
	{"<|python_tag|>", "<|eom_id|>"},    // Llama
}

// otherMarks start the remaining forms. Only the first is read here; the rest are only recognised.
var otherMarks = [...]string{functionMark, "<function_calls>", "<invoke name=", "<|tool_call", "<｜tool▁call", "<minimax:tool_call>"}

// Parse returns the calls of a text that holds nothing else. Any word before or
// after them makes it an error, so that a call which is only quoted is never returned.
func Parse(text string) ([]Call, error) {
	text = strings.TrimSpace(text)
	s := scanner{rest: text}
	for s.rest != "" && s.wrapped() {
		s.skipSpace()
	}
	switch {
	case !s.failed && len(s.calls) > 0:
		return s.calls, nil
	case startsWithMark(text) && !s.atProse(), startsAsJSONCall(text) && len(s.calls) == 0:
		return nil, ErrUnreadable
	}
	return nil, ErrNoCall
}

// Fenced returns what is inside a Markdown code block that is the whole text.
func Fenced(text string) (code string, ok bool) {
	rest, opens := strings.CutPrefix(strings.TrimSpace(text), "```")
	_, rest, _ = strings.Cut(rest, "\n")
	code, closes := strings.CutSuffix(rest, "```")
	return code, opens && closes
}

// PythonName returns the name in a text such as [read(path="a.go")], which is how
// Llama and Gemma write a call, or "". The arguments of that form are not read.
func PythonName(text string) string {
	text = strings.Trim(text, "[] \t\r\n")
	name, arguments, _ := strings.Cut(text, "(")
	first, _, named := strings.Cut(arguments, "=")
	if !named || !isName(strings.TrimSpace(first)) || !strings.HasSuffix(text, ")") {
		return ""
	}
	return name
}

// CutTrailing returns the prose of a text that goes on with calls, from the start
// of a line to its end. Calls in a code block do not count, nor does plain JSON.
func CutTrailing(text string) (prose string, ok bool) {
	offset, inCode := 0, false
	for line := range strings.Lines(text) {
		if bare := strings.TrimSpace(line); strings.HasPrefix(bare, "```") {
			inCode = !inCode
		} else if !inCode && startsWithMark(bare) {
			_, err := Parse(text[offset:])
			return text[:offset], !errors.Is(err, ErrNoCall)
		}
		offset += len(line)
	}
	return "", false
}

func startsWithMark(text string) bool {
	for _, w := range wrappers {
		if strings.HasPrefix(text, w.open) {
			return true
		}
	}
	for _, mark := range otherMarks {
		if strings.HasPrefix(text, mark) {
			return true
		}
	}
	return false
}

// A scanner reads calls off the front of a text. It never goes back, so its time is linear.
type scanner struct {
	rest   string
	calls  []Call
	failed bool
}

func (s *scanner) skipSpace() { s.rest = strings.TrimLeft(s.rest, " \t\r\n") }

// accept skips a mark, if it is what comes next.
func (s *scanner) accept(mark string) (found bool) {
	s.skipSpace()
	s.rest, found = strings.CutPrefix(s.rest, mark)
	return found
}

// upTo returns the text before a mark, and skips both. Without the mark it skips everything.
func (s *scanner) upTo(mark string) (before string, found bool) {
	before, s.rest, found = strings.Cut(s.rest, mark)
	return before, found
}

// atProse reports whether reading stopped at a sentence, as in an answer that starts by naming a mark.
func (s *scanner) atProse() bool {
	word, _, more := strings.Cut(strings.TrimSpace(s.rest), " ")
	return more && !strings.ContainsAny(word, `<>{}[]("'=`)
}

// wrapped reads one call or one list of them, with the marks around it if there are any.
func (s *scanner) wrapped() bool {
	for _, w := range wrappers {
		if s.accept(w.open) {
			s.failed = !s.call() && !s.namedCall()
			s.accept(w.close) // a server that stops the model at this mark leaves it out
			return !s.failed
		}
	}
	s.failed = !s.call()
	s.accept("</tool_call>") // Qwen3-Coder often leaves the opening mark out
	return !s.failed
}

func (s *scanner) call() bool {
	if s.accept(functionMark) {
		return s.function()
	}
	return s.jsonCalls()
}
