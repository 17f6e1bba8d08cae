// Package aitest stands in for language models in tests.
//
// A test plans a list of [Reply] values. A [Provider] plays them in process,
// and a [Server] plays them over HTTP in a real provider's protocol.
package aitest

import (
	"fmt"
	"iter"
	"sync"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// Reply is one scripted turn of a model.
type Reply struct {
	// Content is streamed in small pieces. A call without an id is given one.
	Content ai.Contents
	// Usage is reported as it is, with the total and cost filled in.
	// Zero stands for 100 tokens in and 10 out.
	Usage ai.Usage
	// Truncated ends the reply at the limit on output.
	Truncated bool
	// Error fails the reply, after its Content. Its text gives the kind of
	// failure, as for [ai.Classify]: start it with a status, as in "429 slow down".
	Error string
	// Wait holds the reply open, after its Content, until the channel is
	// closed or the request is cancelled.
	Wait <-chan struct{}
}

// Say returns a reply of text.
func Say(text string) Reply { return Reply{Content: ai.TextContents(text)} }

// Think returns a reply of reasoning and then text.
func Think(thinking, text string) Reply {
	return Reply{Content: ai.Contents{ai.Thinking{Thinking: thinking}, ai.Text{Text: text}}}
}

// Call returns a reply that calls one tool. See [ToolCall] for the arguments.
func Call(tool string, arguments any) Reply {
	return Reply{Content: ai.Contents{ToolCall(tool, arguments)}}
}

// ToolCall returns a block for [Reply.Content]. The arguments are a string of
// JSON, which need not be valid, or a value to encode.
func ToolCall(tool string, arguments any) ai.ToolCall {
	if text, ok := arguments.(string); ok {
		return ai.ToolCall{Name: tool, Arguments: []byte(text)}
	}
	return ai.ToolCall{Name: tool, Arguments: jsonx.Must(arguments)}
}

// Fail returns a reply that fails with the message. See [Reply.Error].
func Fail(message string) Reply { return Reply{Error: message} }

// Hang returns a reply that streams text, if any, and then waits until it is cancelled.
func Hang(text string) Reply {
	reply := Reply{Wait: make(chan struct{})}
	if text != "" {
		reply.Content = ai.TextContents(text)
	}
	return reply
}

// Model returns a model that reasons and sees images, and costs a dollar for a
// million tokens in and two for a million out.
func Model() *ai.Model {
	return &ai.Model{
		ID: "scripted", Name: "Scripted", API: "scripted", Provider: "test",
		Reasoning: true, Input: []string{"text", "image"},
		Cost:          ai.Prices{Input: 1, Output: 2},
		ContextWindow: 200_000, MaxTokens: 32_000,
	}
}

// script hands out planned replies and records the requests, of type R, that asked for them.
type script[R any] struct {
	mu       sync.Mutex
	replies  []Reply
	requests []R
}

func (s *script[R]) plan(replies []Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies = append(s.replies, replies...)
}

func (s *script[R]) recorded() []R {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]R(nil), s.requests...)
}

func (s *script[R]) next(request R) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	reply := Say("done")
	if len(s.replies) > 0 {
		reply, s.replies = s.replies[0], s.replies[1:]
	}
	return reply.withDefaults(len(s.requests))
}

func (r Reply) withDefaults(turn int) Reply {
	if r.Usage == (ai.Usage{}) {
		r.Usage = ai.Usage{Input: 100, Output: 10}
	}
	r.Content = append(ai.Contents(nil), r.Content...)
	for i, block := range r.Content {
		if call, ok := block.(ai.ToolCall); ok && call.ID == "" {
			call.ID = fmt.Sprintf("call_%d_%d", turn, i)
			r.Content[i] = call
		}
	}
	return r
}

// pieces cuts text into the deltas of a stream, between characters.
func pieces(text string) iter.Seq[string] {
	const maxPieces, minSize = 1000, 8
	size := max(minSize, len(text)/maxPieces)
	return func(yield func(string) bool) {
		start := 0
		for i := range text {
			if i-start >= size {
				if !yield(text[start:i]) {
					return
				}
				start = i
			}
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}
