package harness

import (
	"context"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/conversation/supervise"
)

func (r *run) hooks() agent.Hooks {
	return agent.Hooks{
		PrepareTurn: r.prepareTurn,
		TransformContext: func(ctx context.Context, messages []ai.Message) []ai.Message {
			if r.reasonToStop() != nil {
				return messages // no request is sent
			}
			shaped, _ := r.prompter.shapeContext(ctx, messages, r.prompter.forced())
			r.recorder.shaped(messages, shaped)
			return shaped
		},
		FinishMessage: r.finishMessage,
		UnknownTool:   r.calls.redirect,
		BeforeToolCall: func(ctx context.Context, use *agent.ToolUse) *agent.Result {
			return r.recorder.gated(ctx, use, r.calls.gate)
		},
		AfterToolCall: func(ctx context.Context, use *agent.ToolUse, result *agent.Result) {
			r.calls.reviewResult(ctx, use, result)
			r.calls.nesting.attach(use.ToolCallID, result)
		},
		Redact:     r.calls.redact,
		FinishTurn: r.finishTurn,
	}
}

func (r *run) prepareTurn(ctx context.Context, setup *agent.Setup) {
	if r.turns++; r.turns > 1 {
		r.compactIfFull(ctx)
	}
	*setup = r.prompter.setup(ctx, r.prompter.current())
	r.recorder.watchPayload(&setup.Options)
	setup.Tools = r.budget.Watch(setup.Tools)
	r.model, r.tools = setup.Model, setup.Tools
}

func (r *run) finishMessage(ctx context.Context, message ai.Message) ai.Message {
	if reply, ok := message.(*ai.AssistantMessage); ok {
		message = supervise.TakeWrittenCalls(reply, r.tools)
	}
	event := &hook.MessageEnd{Message: message}
	r.registry().notify(ctx, event)
	r.recorder.storing(message)
	return event.Message
}

func (r *run) finishTurn(ctx context.Context, turn *agent.TurnEnd) agent.Decision {
	return max(r.offerTurn(ctx, turn), r.review(ctx, turn))
}

// offerTurn lets extensions store entries after a turn, and ask for another.
func (r *run) offerTurn(ctx context.Context, turn *agent.TurnEnd) agent.Decision {
	event := &hook.TurnEnd{Index: turn.Index, Message: turn.Message, ToolResults: turn.ToolResults}
	if !r.registry().wants(event) {
		return agent.Proceed
	}
	event.Outcome, event.MessageEntryID = outcome(turn.Message), r.history.entryID(turn.Message)
	for _, result := range turn.ToolResults {
		event.ToolResultEntryIDs = append(event.ToolResultEntryIDs, r.history.entryID(result))
	}
	if r.atBoundary(ctx, event, &event.Boundary) {
		return agent.Continue
	}
	return agent.Proceed
}
