package harness

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/conversation/supervise"
)

// A run is the work that one message sets off: the loop, started again for
// each retry, recovery and late message, until there is nothing more to do.
type run struct {
	*Session
	task  *task
	retry retrier
	// last is the latest reply, model the one that was asked for it, and tools what that was offered.
	last     *ai.AssistantMessage
	model    *ai.Model
	tools    []agent.Tool
	progress supervise.Progress
	// recovered and compactionFailed keep compaction from being tried over and over.
	recovered, compactionFailed bool
	turns                       int
}

// run begins with first, or with nil from the messages that were held during a compaction.
func (s *Session) run(t *task, first ai.Message) {
	_ = s.tasks.perform(t, func(ctx context.Context) error { // failures are replies
		if first == nil {
			if first = s.takeHeld(t); first == nil {
				return nil
			}
		}
		r := &run{Session: s, task: t, retry: retrier{session: s}}
		s.loop.Provider, s.loop.Hooks, s.loop.OnEvent = ai.ProviderFunc(r.ask), r.hooks(), r.observe
		defer r.settle(ctx)
		defer r.survive()
		r.drive(ctx, first)
		return nil
	})
}

// survive ends a run that panicked, so that a fault in Tau costs the user neither the session nor the terminal.
func (r *run) survive() {
	if fault := recover(); fault != nil {
		r.task.cancel()
		r.tasks.settleUnless(r.task, r.inbox.waiting)
		r.Warn(fmt.Sprintf("The run stopped at a fault in Tau. The session is intact.\n%v\n%s", fault, debug.Stack()))
	}
}

func (r *run) drive(ctx context.Context, first ai.Message) {
	r.models.record(r.history)
	r.compactIfFull(ctx)
	messages := r.opening(ctx, first)
	for more := true; more; {
		r.turns = 0
		r.loop.Run(ctx, messages...)
		messages, more = r.next(ctx)
	}
}

// opening lets extensions shape the run, and returns the messages that it starts with.
func (r *run) opening(ctx context.Context, first ai.Message) []ai.Message {
	messages := []ai.Message{first}
	if _, fromUser := first.(*ai.UserMessage); fromUser {
		messages = append(messages, r.inbox.nextPrompt.drain()...)
	}
	event := r.beforeRun(ctx, first)
	r.prompter.adopt(event.Prompt)
	r.recorder.opened(first, event.Added)
	for _, message := range event.Added {
		messages = append(messages, message)
	}
	return messages
}

// beforeRun asks extensions for the prompt and the further messages that they want for a run.
func (s *Session) beforeRun(ctx context.Context, first ai.Message) *hook.BeforeRun {
	event := &hook.BeforeRun{MessageType: "user", Prompt: s.PromptOptions(), Trace: traceOf(ctx)}
	switch first := first.(type) {
	case *ai.UserMessage:
		event.Text, event.Images = first.Content.Text(), first.Content.Images()
	case *ai.CustomMessage:
		event.MessageType, event.Message = "custom", first
	}
	defer s.recorder.picked.Store(s.recorder.picked.Load()) // a replay repeats these choices itself
	tools := slices.Clone(event.Prompt.Tools)
	s.registry().notify(ctx, event)
	if !slices.Equal(tools, event.Prompt.Tools) {
		s.SetActiveTools(event.Prompt.Tools)
	}
	for _, message := range event.Added {
		message.Timestamp = ai.Now()
	}
	return event
}

// next says whether the loop starts again, and with which messages.
func (r *run) next(ctx context.Context) (messages []ai.Message, more bool) {
	if ctx.Err() == nil && (r.retry.again(ctx, r.last, r.model) || r.recoverFromOverflow(ctx)) {
		return nil, true
	}
	r.retry.giveUp(r.last)
	if !r.last.Failed() {
		r.compactIfFull(ctx) // now, while the user reads, and not when the next message waits for it
	}
	if ctx.Err() == nil && !r.inbox.waiting() && r.beforeSettle(ctx) {
		return nil, true
	}
	// When the budget is spent, queued messages stay queued, as after an abort.
	due := func() bool { return r.inbox.waiting() && r.budget.Enforced() == nil }
	for !r.tasks.settleUnless(r.task, due) {
		if messages = r.inbox.take(); len(messages) > 0 {
			return messages, true
		}
	}
	return nil, false
}

// beforeSettle gives extensions the last word, and reports whether a turn is due that no queued message brings.
func (r *run) beforeSettle(ctx context.Context) bool {
	event := &hook.BeforeSettle{Boundary: hook.Boundary{Outcome: outcome(r.last)}}
	more := r.atBoundary(ctx, event, &event.Boundary)
	r.flushAfterTurn(ctx)
	if event.Failure != "" && !r.last.Failed() {
		r.progress.GiveUp(errors.New(event.Failure))
		more = true // for the failed reply that says so
	}
	return more && !r.inbox.waiting()
}

func (r *run) settle(ctx context.Context) {
	r.flushAfterTurn(ctx)
	r.compactIfAsked(ctx)
	r.prompter.adopt(nil)
	aborted := ctx.Err() != nil
	// An abort is over by now, and must not cut these handlers short.
	r.notifyOutsideRun(r.life, &hook.Settled{Aborted: aborted})
	r.history.tellNotices()
	r.bus.publish(&Settled{Aborted: aborted})
	// The user does not wait for the disk, which is slow after a long session was copied. Prompt, Close and the next task do.
	r.history.tellFailure(r.Store().Flush())
}

func (r *run) flushAfterTurn(ctx context.Context) {
	for _, message := range r.inbox.afterTurn.drain() {
		r.storeAside(ctx, message)
	}
}

// observe takes the loop's events.
func (r *run) observe(ctx context.Context, event Event) {
	switch event := event.(type) {
	case *agent.MessageStart:
		r.inbox.announce()
	case *agent.RunEnd:
		_, retry := r.retry.delay(r.last, r.model)
		event.WillRetry = retry && ctx.Err() == nil
	case *agent.MessageEnd:
		r.bus.publish(event) // extensions had it before it was stored
		switch message := event.Message.(type) {
		case *ai.AssistantMessage:
			r.replied(message)
		case *ai.UserMessage:
			r.progress.Restart(message)
		}
		return
	case *agent.TurnEnd:
		r.bus.publish(event) // extensions had it as a boundary
		r.flushAfterTurn(ctx)
		return
	}
	r.relay(ctx, event)
}

func (r *run) replied(reply *ai.AssistantMessage) {
	r.last = reply
	if reply.RawStopReason == supervise.Stopped {
		r.progress = supervise.Progress{} // a message that is queued by now gets a real reply
	}
	if !reply.Failed() {
		r.retry.succeeded()
		r.recovered = r.recovered && reply.StopReason == ai.StopLength
	}
}

// relay gives an event to the extensions and then to the subscribers.
func (s *Session) relay(ctx context.Context, event Event) {
	s.registry().notify(ctx, event)
	s.bus.publish(event)
}

func outcome(reply *ai.AssistantMessage) string {
	if reply.Failed() {
		return string(reply.StopReason)
	}
	return "completed"
}
