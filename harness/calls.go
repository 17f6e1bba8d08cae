package harness

import (
	"cmp"
	"context"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/harness/hook"
)

// toolCalls is what every call of a tool passes, whether the model or another
// tool made it: the gate before it, and extensions' review and masking after it.
type toolCalls struct {
	session *Session
	nesting nesting
}

// gate asks the extensions whether a call may run. If one of them cannot say, it may not.
func (c *toolCalls) gate(ctx context.Context, use *agent.ToolUse) *agent.Result {
	if refusal := c.refuseMasks(use); refusal != nil {
		return refusal
	}
	c.session.user.atGates.Store(use.ToolCallID, true)
	defer c.session.user.atGates.Delete(use.ToolCallID)
	event := &hook.ToolCall{CallInfo: use.CallInfo, Input: use.Arguments}
	if err := c.session.registry().dispatch(ctx, event); err != nil {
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

func (c *toolCalls) reviewResult(ctx context.Context, use *agent.ToolUse, result *agent.Result) {
	event := &hook.ToolResult{
		CallInfo: use.CallInfo, Input: use.Arguments, Content: result.Content, Details: result.Details,
		StructuredContent: result.StructuredContent, Usage: result.Usage, IsError: result.IsError,
	}
	c.session.registry().notify(ctx, event)
	result.Content, result.Details, result.StructuredContent = event.Content, event.Details, event.StructuredContent
	result.Usage, result.IsError = event.Usage, event.IsError
}
