package ai

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// A Provider streams replies from models.
type Provider interface {
	// Stream sends the request when the sequence is iterated, and leaves it to
	// the caller to repeat one that failed. The events start with [EventStart] and
	// end with [EventDone] or [EventError]: every failure, cancellation included, is that last event.
	Stream(ctx context.Context, req *Request) iter.Seq[Event]
}

// ProviderFunc adapts a function to [Provider].
type ProviderFunc func(ctx context.Context, req *Request) iter.Seq[Event]

// Stream calls f.
func (f ProviderFunc) Stream(ctx context.Context, req *Request) iter.Seq[Event] { return f(ctx, req) }

// Complete returns the whole reply to a request.
func Complete(ctx context.Context, provider Provider, req *Request) *AssistantMessage {
	var reply *AssistantMessage
	for event := range provider.Stream(ctx, req) {
		reply = event.Message
	}
	return reply
}

// Request asks a model for its next reply.
type Request struct {
	Model *Model
	// Messages is the result of [ForModel]. Its system messages carry the prompt
	// and the tools. It may hold failed replies, other models' replies and
	// unanswered calls: the provider mends those.
	Messages []Message
	Options
}

// Options tune a request. The zero value asks for the provider's defaults, without thinking.
type Options struct {
	APIKey string
	// Headers are added to the model's. An empty value removes a header.
	Headers map[string]string
	// Env overrides environment variables that a provider reads, such as a region.
	Env             map[string]string
	Thinking        ThinkingLevel
	ThinkingBudgets map[ThinkingLevel]int
	MaxTokens       int
	Temperature     *float64
	// SessionID lets a provider route a conversation to the same cache.
	SessionID string
	// CacheRetention is "none", "short" or "long". Empty means "short".
	CacheRetention string
	// IdleTimeout fails a request that makes no progress for this long.
	// Keep-alives are not progress. Zero means no limit.
	IdleTimeout time.Duration

	// OnHeaders may change the HTTP headers before OnPayload runs.
	OnHeaders func(ctx context.Context, header http.Header) error
	// OnPayload returns the JSON body to send in place of payload, which it must
	// not keep. An error fails the request before anything is sent.
	OnPayload func(ctx context.Context, payload []byte) ([]byte, error)
	// OnResponse sees the status and headers before the body is read.
	OnResponse func(ctx context.Context, status int, header http.Header)
	// OnStreamData sees the JSON of each stream event, which it must not keep.
	OnStreamData func(ctx context.Context, data []byte)
}

// EventType names a step of a streamed reply.
type EventType string

// The steps of a streamed reply.
const (
	EventStart         EventType = "start"
	EventTextStart     EventType = "text_start"
	EventTextDelta     EventType = "text_delta"
	EventTextEnd       EventType = "text_end"
	EventThinkingStart EventType = "thinking_start"
	EventThinkingDelta EventType = "thinking_delta"
	EventThinkingEnd   EventType = "thinking_end"
	EventToolCallStart EventType = "toolcall_start"
	EventToolCallDelta EventType = "toolcall_delta"
	EventToolCallEnd   EventType = "toolcall_end"
	EventDone          EventType = "done"
	EventError         EventType = "error"
)

// Event is one step of a streamed reply.
type Event struct {
	Type  EventType
	Index int    // the block of Message.Content that the event is about
	Delta string // the text, reasoning or argument JSON that was added
	// Message is the reply so far, as a snapshot that later events leave
	// unchanged. A tool call has its Arguments from [EventToolCallEnd] on.
	Message *AssistantMessage
}
