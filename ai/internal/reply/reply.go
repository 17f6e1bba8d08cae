// Package reply assembles a model's reply from its pieces and reports each
// step as an event. It keeps the promises of [ai.Provider] on behalf of every
// protocol: one start, one end, each block closed, and snapshots that never change.
package reply

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/tau/tau/ai"
)

// Stream returns the events of the reply that produce builds. An error from
// produce fails the reply; an [*Error] also says how.
func Stream(ctx context.Context, model *ai.Model, produce func(context.Context, *Builder) error) iter.Seq[ai.Event] {
	return func(yield func(ai.Event) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		listening := true
		b := newBuilder(model, func(event ai.Event) {
			if listening = listening && yield(event); !listening {
				cancel()
			}
		})
		err := ctx.Err()
		if err == nil {
			err = produce(ctx, b)
		}
		b.finish(err, ctx.Err() != nil)
	}
}

// Error is a failure whose kind is known.
type Error struct {
	Message string
	ai.Failure
}

func (e *Error) Error() string { return e.Message }

// Transient returns an error after which the same request may work.
func Transient(message string) *Error {
	return &Error{Message: message, Failure: ai.Failure{Kind: ai.FailureTransient}}
}

// Classified returns an error whose kind is read from the message, as [ai.Classify] does.
func Classified(message string) *Error {
	failed := &ai.AssistantMessage{StopReason: ai.StopError, ErrorMessage: message}
	return &Error{Message: message, Failure: *ai.Classify(failed, nil)}
}

// Builder holds a reply in progress.
type Builder struct {
	// Message takes the reply's ids, usage and stop reason. Its Content belongs to the blocks.
	Message ai.AssistantMessage

	model  *ai.Model
	yield  func(ai.Event)
	blocks []*Block
	prose  *Block // the block that Text and Thinking add to
	events int
}

func newBuilder(model *ai.Model, yield func(ai.Event)) *Builder {
	return &Builder{model: model, yield: yield, Message: ai.AssistantMessage{
		Content:    ai.Contents{},
		API:        model.API,
		Provider:   model.Provider,
		Model:      model.ID,
		StopReason: ai.StopPending,
		Timestamp:  ai.Now(),
	}}
}

// Start announces the reply, once a server has accepted the request. Otherwise its first block or its end does.
func (b *Builder) Start() {
	if b.events == 0 {
		b.emit(ai.EventStart, 0, "")
	}
}

// Events counts the events so far, which measures progress.
func (b *Builder) Events() int { return b.events }

// Identify records the provider's id for the reply, and the model that wrote
// it if that is not the one asked for. Empty values change nothing.
func (b *Builder) Identify(responseID, model string) {
	if b.Message.ResponseID == "" {
		b.Message.ResponseID = responseID
	}
	if model != "" && model != b.model.ID {
		b.Message.ResponseModel = model
	}
}

// SetUsage records the token counts, and works out their total and cost.
// Servers send zeros or -1 for what they do not know, which changes nothing.
func (b *Builder) SetUsage(usage ai.Usage) {
	for _, count := range []*int{&usage.Input, &usage.Output, &usage.CacheRead, &usage.CacheWrite} {
		*count = max(*count, 0)
	}
	if usage == (ai.Usage{}) {
		return
	}
	usage.TotalTokens = usage.Input + usage.Output + usage.CacheRead + usage.CacheWrite
	usage.Cost = b.model.Cost.Of(usage)
	usage.Cost.Unknown = b.model.Guessed.Cost
	b.Message.Usage = usage
}

// Text adds to the text in progress, or starts a block of it, for protocols
// that do not mark where blocks start and end. It returns that block.
func (b *Builder) Text(delta string) *Block { return addProse[ai.Text](b, delta) }

// Thinking is [Builder.Text] for reasoning.
func (b *Builder) Thinking(delta string) *Block { return addProse[ai.Thinking](b, delta) }

func addProse[T ai.Content](b *Builder, delta string) *Block {
	if b.prose == nil || b.prose.closed || !is[T](b.prose.Content()) {
		var empty T
		b.prose = b.Open(empty)
	}
	b.prose.Append(delta)
	return b.prose
}

func is[T ai.Content](content ai.Content) bool {
	_, ok := content.(T)
	return ok
}

func (b *Builder) emit(kind ai.EventType, index int, delta string) {
	b.events++
	snapshot := b.Message
	snapshot.Content = slices.Clone(snapshot.Content)
	if kind != ai.EventDone && kind != ai.EventError {
		snapshot.StopReason = ai.StopPending
	}
	b.yield(ai.Event{Type: kind, Index: index, Delta: delta, Message: &snapshot})
}

func (b *Builder) finish(err error, cancelled bool) {
	b.Start()
	if err != nil {
		b.fail(err, cancelled)
	}
	for _, block := range b.blocks {
		block.Close()
	}
	if err != nil {
		b.emit(ai.EventError, 0, "")
		return
	}
	// Servers report "stop" after calls and "tool_calls" without any, so the content decides.
	if b.Message.StopReason != ai.StopLength {
		b.Message.StopReason = ai.StopEnd
		if slices.ContainsFunc(b.Message.Content, is[ai.ToolCall]) {
			b.Message.StopReason = ai.StopToolUse
		}
	}
	b.emit(ai.EventDone, 0, "")
}

func (b *Builder) fail(err error, cancelled bool) {
	m := &b.Message
	m.StopReason, m.ErrorMessage, m.Failure = ai.StopError, err.Error(), new(ai.Failure)
	if cancelled {
		m.StopReason, m.ErrorMessage = ai.StopAborted, "Request was aborted"
	} else if known, ok := errors.AsType[*Error](err); ok {
		*m.Failure = known.Failure
	}
}
