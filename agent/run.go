package agent

import (
	"context"
	"slices"
	"time"

	"github.com/tau/tau/ai"
)

// run is the state of one call of [Agent.Run].
type run struct {
	*Agent
	added  []ai.Message
	cutOff int // how many replies in a row reached the output limit
}

// turn adds the pending messages, gets a reply and runs its calls.
func (r *run) turn(ctx context.Context, index int, pending []ai.Message) Decision {
	setup := r.Setup
	if r.Hooks.PrepareTurn != nil {
		r.Hooks.PrepareTurn(ctx, &setup)
	}
	// Steering is taken after the preparation, which can be long, unless this turn has some already.
	if index == 0 {
		pending = slices.Concat(pending, r.take(ctx, &r.Steering))
	} else if len(pending) == 0 {
		pending = r.Steering.Take() // after an abort too: it belongs before whatever is said next
	}
	r.emit(ctx, &TurnStart{Index: index})
	if change := setup.changesFrom(ai.CurrentSystem(r.History.Messages())); change != nil {
		r.add(ctx, change)
	}
	for _, message := range pending {
		r.add(ctx, message)
	}

	end := &TurnEnd{Index: index, Message: r.reply(ctx, &setup)}
	decision := Proceed
	if !end.Message.Failed() {
		end.ToolResults, decision = r.answerCalls(ctx, setup.Tools, end.Message)
	}
	if r.Hooks.FinishTurn != nil {
		decision = max(decision, r.Hooks.FinishTurn(ctx, end))
	}
	r.emit(ctx, end)
	if end.Message.Failed() {
		return Stop
	}
	return decision
}

// next says whether there is another turn, and with which queued messages it starts.
func (r *run) next(ctx context.Context, decision Decision) (pending []ai.Message, more bool) {
	// After an abort, a turn that is due still comes and sends nothing. Its aborted
	// reply is how readers of the history tell a stopped run from a finished one.
	if decision != Proceed {
		return nil, decision == Continue
	}
	if pending = r.take(ctx, &r.Steering); len(pending) == 0 {
		pending = r.take(ctx, &r.FollowUps)
	}
	return pending, len(pending) > 0
}

// take leaves messages queued after an abort, so that the user gets them back.
func (r *run) take(ctx context.Context, queue *Queue) []ai.Message {
	if ctx.Err() != nil {
		return nil
	}
	return queue.Take()
}

func (r *run) add(ctx context.Context, message ai.Message) ai.Message {
	r.emit(ctx, &MessageStart{Message: message})
	return r.finish(ctx, message, false)
}

// finish stores a message in its final form and announces it.
func (r *run) finish(ctx context.Context, message ai.Message, stored bool) ai.Message {
	final := message
	if r.Hooks.FinishMessage != nil {
		if changed := r.Hooks.FinishMessage(ctx, message); changed != nil && changed.Role() == message.Role() {
			final = changed
		}
	}
	if !stored {
		r.History.Append(final)
	} else if final != message {
		r.History.Replace(message, final)
	}
	r.added = append(r.added, final)
	r.emit(ctx, &MessageEnd{Message: final})
	return final
}

// reply streams the model's next message into the history.
func (r *run) reply(ctx context.Context, setup *Setup) *ai.AssistantMessage {
	messages := r.History.Messages()
	if r.Hooks.TransformContext != nil && ctx.Err() == nil {
		messages = r.Hooks.TransformContext(ctx, messages)
	}
	start := time.Now()
	reply := *r.stream(ctx, &ai.Request{Model: setup.Model, Messages: ai.ForModel(messages), Options: setup.Options})
	reply.DurationMs = float64(time.Since(start).Milliseconds())
	if reply.ThinkingLevel == "" {
		reply.ThinkingLevel = setup.Options.Thinking
	}
	switch {
	case ctx.Err() != nil && (reply.Failed() || reply.StopReason == ai.StopPending):
		reply.StopReason, reply.ErrorMessage = ai.StopAborted, "The request was aborted."
	case reply.StopReason == ai.StopPending:
		reply.StopReason, reply.ErrorMessage = ai.StopError, "The provider's stream ended without a result."
	}
	return finalForm(r.finish(ctx, &reply, false), &reply)
}

// stream relays a provider's events and returns the last snapshot.
func (r *run) stream(ctx context.Context, request *ai.Request) *ai.AssistantMessage {
	model := request.Model
	reply := &ai.AssistantMessage{API: model.API, Provider: model.Provider, Model: model.ID, StopReason: ai.StopPending, Timestamp: ai.Now()}
	if ctx.Err() != nil {
		r.emit(ctx, &MessageStart{Message: reply})
		return reply
	}
	started := false
	for event := range r.Provider.Stream(ctx, request) {
		reply = event.Message
		if !started {
			started = true
			r.emit(ctx, &MessageStart{Message: reply})
		}
		if event.Type != ai.EventStart && event.Type != ai.EventDone && event.Type != ai.EventError {
			r.emit(ctx, &MessageUpdate{Usage: reply.Usage, Event: event})
		}
	}
	if !started {
		r.emit(ctx, &MessageStart{Message: reply})
	}
	return reply
}

// finalForm returns what a hook made of a message, if that has the same type.
func finalForm[T ai.Message](final ai.Message, original T) T {
	if typed, ok := final.(T); ok {
		return typed
	}
	return original
}
