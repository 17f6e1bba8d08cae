package harness

import (
	"cmp"
	"context"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/supervise"
)

func (r *run) hooks() agent.Hooks {
	return agent.Hooks{
		PrepareTurn: r.prepareTurn,
		TransformContext: func(ctx context.Context, messages []ai.Message) []ai.Message {
			if r.reasonToStop() != nil {
				return messages // no request is sent
			}
			shaped, _ := r.shapeContext(ctx, messages, r.prompter.forced())
			r.recorder.shaped(messages, shaped)
			return shaped
		},
		FinishMessage: r.finishMessage,
		BeforeToolCall: func(ctx context.Context, use *agent.ToolUse) *agent.Result {
			return r.recorder.gated(ctx, use, r.gate)
		},
		AfterToolCall: func(ctx context.Context, use *agent.ToolUse, result *agent.Result) {
			r.reviewResult(ctx, use, result)
			r.nesting.attach(use.ToolCallID, result)
		},
		Redact:     r.redact,
		FinishTurn: r.finishTurn,
	}
}

func (r *run) prepareTurn(ctx context.Context, setup *agent.Setup) {
	if r.turns++; r.turns > 1 {
		r.compactIfFull(ctx)
	}
	*setup = r.setup(r.prompter.current(r.Session))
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

// gate asks the extensions whether a call may run. If one of them cannot say, it may not.
func (s *Session) gate(ctx context.Context, use *agent.ToolUse) *agent.Result {
	if refusal := s.refuseMasks(use); refusal != nil {
		return refusal
	}
	event := &hook.ToolCall{CallInfo: use.CallInfo, Input: use.Arguments}
	if err := s.registry().dispatch(ctx, event); err != nil {
		if ctx.Err() != nil {
			return new(agent.ErrorResult("The user stopped the run before this call was allowed."))
		}
		return new(agent.ErrorResult("The call did not run, because an extension that checks calls failed: " + err.Error()))
	}
	if event.Block {
		result := agent.ErrorResult(cmp.Or(event.Reason, "An extension blocked this call."))
		result.Terminate = event.Terminate
		return &result
	}
	use.Arguments = event.Input
	return nil
}

func (s *Session) reviewResult(ctx context.Context, use *agent.ToolUse, result *agent.Result) {
	event := &hook.ToolResult{
		CallInfo: use.CallInfo, Input: use.Arguments, Content: result.Content, Details: result.Details,
		StructuredContent: result.StructuredContent, Usage: result.Usage, IsError: result.IsError,
	}
	s.registry().notify(ctx, event)
	result.Content, result.Details, result.StructuredContent = event.Content, event.Details, event.StructuredContent
	result.Usage, result.IsError = event.Usage, event.IsError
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
