package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/toolkit/toolargs"
)

const (
	abortedText = "The user stopped the run before this call finished."
	heldText    = "This call did not run, because an earlier one in the same reply is still running. Send it again after that has ended, or now if it does not depend on that."
)

// job is one tool call on its way from the model's request to a result.
type job struct {
	ToolUse
	call     ai.ToolCall
	tools    []Tool
	tool     *Tool // nil if the model named one that does not exist
	cutOff   bool  // the reply hit the output limit, so the arguments may be incomplete
	held     bool  // it had to follow a call that is [Result.Unfinished]
	observe  func(Result)
	refused  bool
	result   Result // for a tool that made the call, which may save it in a file
	shown    Result // for events and the history
	duration time.Duration
}

func newJob(tools []Tool, call ai.ToolCall, parent string) *job {
	if len(call.Arguments) == 0 {
		call.Arguments = json.RawMessage("{}")
	}
	j := &job{call: call, tools: tools}
	j.CallInfo = CallInfo{ToolCallID: call.ID, ToolName: call.Name, ParentToolCallID: parent}
	for i := range tools {
		if tools[i].Name == call.Name {
			j.tool = &tools[i]
		}
	}
	return j
}

// CallTool runs a call that the tool with the id parent makes, with the same
// validation, hooks and events as a model's call. It adds nothing to the
// history. The function update, if not nil, sees the tool's progress.
func (a *Agent) CallTool(ctx context.Context, tools []Tool, parent string, call ai.ToolCall, update func(Result)) Result {
	j := newJob(tools, call, parent)
	j.observe = update
	a.admit(ctx, j)
	a.execute(ctx, j)
	return j.result
}

// admit announces a call and decides whether it may run.
func (a *Agent) admit(ctx context.Context, j *job) {
	a.emit(ctx, &ToolStart{CallInfo: j.CallInfo, Args: j.call.Arguments})
	var refusal *Result
	if err := j.validate(ctx); err != nil {
		refusal = new(ErrorResult(cmp.Or(a.redirect(ctx, j), err.Error())))
	} else if a.Hooks.BeforeToolCall != nil && ctx.Err() == nil {
		refusal = a.Hooks.BeforeToolCall(ctx, &j.ToolUse)
	}
	if refusal != nil {
		j.refused, j.result = true, *refusal
		a.end(ctx, j)
	}
}

func (a *Agent) redirect(ctx context.Context, j *job) string {
	if j.tool != nil || j.cutOff || a.Hooks.UnknownTool == nil {
		return ""
	}
	return a.Hooks.UnknownTool(ctx, j.ToolName)
}

func (j *job) validate(ctx context.Context) (err error) {
	switch {
	case j.cutOff:
		return errors.New("the reply reached the output limit, so this call may be incomplete and did not run; send it again, in smaller parts if it is long")
	case j.tool == nil:
		return fmt.Errorf("there is no tool named %q; the tools are: %s", j.ToolName, toolNames(j.tools))
	case j.call.ArgumentsError != "":
		return fmt.Errorf("the arguments for %s are not valid JSON: %s", j.ToolName, j.call.ArgumentsError)
	}
	j.Arguments = j.call.Arguments
	if j.tool.PrepareArguments != nil {
		j.Arguments, err = j.tool.PrepareArguments(ctx, j.Arguments)
	}
	if err == nil {
		j.Arguments, err = toolargs.Check(j.tool.Parameters, j.Arguments)
	}
	if err == nil && j.tool.RefuseUnknown {
		err = toolargs.CheckNames(j.tool.Parameters, j.Arguments)
	}
	if err != nil {
		return fmt.Errorf("invalid arguments for %s: %w", j.ToolName, err)
	}
	return nil
}

func toolNames(tools []Tool) string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return strings.Join(names, ", ")
}

func (j *job) unfinished() bool { return j.result.Unfinished }

func (j *job) resource() string {
	if j.refused || j.tool.Resource == nil {
		return ""
	}
	return j.tool.Resource(j.Arguments)
}

// execute runs a call that was admitted, and announces its result.
func (a *Agent) execute(ctx context.Context, j *job) {
	if j.refused {
		return
	}
	switch {
	case ctx.Err() != nil:
		j.result = ErrorResult(abortedText)
	case j.held:
		j.result = ErrorResult(heldText)
	default:
		start := time.Now()
		j.result = a.invoke(ctx, j)
		j.duration = max(time.Since(start), time.Microsecond)
		if a.Hooks.AfterToolCall != nil {
			a.Hooks.AfterToolCall(ctx, &j.ToolUse, &j.result)
		}
	}
	a.end(ctx, j)
}

func (a *Agent) invoke(ctx context.Context, j *job) (result Result) {
	var mu sync.Mutex
	returned := false
	update := func(partial Result) {
		mu.Lock()
		defer mu.Unlock()
		if returned {
			return
		}
		if j.observe != nil {
			j.observe(partial)
		}
		a.emit(ctx, &ToolUpdate{CallInfo: j.CallInfo, Args: j.call.Arguments, Partial: a.redact(partial, true)})
	}
	defer func() {
		mu.Lock()
		defer mu.Unlock()
		returned = true
		if fault := recover(); fault != nil {
			result = ErrorResult(fmt.Sprintf("The tool %s crashed: %v", j.ToolName, fault))
		}
	}()
	result, err := j.tool.Execute(ctx, Call{ID: j.ToolCallID, Arguments: j.Arguments, Update: update})
	switch {
	case errors.Is(err, context.Canceled) && ctx.Err() != nil:
		return ErrorResult(abortedText)
	case err != nil:
		return ErrorResult(err.Error())
	}
	return result
}

func (a *Agent) end(ctx context.Context, j *job) {
	j.shown = a.redact(j.result, false)
	a.emit(ctx, &ToolEnd{CallInfo: j.CallInfo, Result: j.shown, IsError: j.shown.IsError, DurationMs: j.milliseconds()})
}

func (a *Agent) redact(result Result, partial bool) Result {
	if a.Hooks.Redact == nil {
		return result
	}
	return a.Hooks.Redact(result, partial)
}

func (j *job) milliseconds() float64 { return float64(j.duration.Microseconds()) / 1000 }

func (j *job) message() *ai.ToolResultMessage {
	return &ai.ToolResultMessage{
		ToolCallID: j.ToolCallID,
		ToolName:   j.ToolName,
		Content:    j.shown.Content,
		Details:    j.shown.Details,
		Usage:      j.shown.Usage,
		IsError:    j.shown.IsError,
		Timestamp:  ai.Now(),
		DurationMs: j.milliseconds(),
		Extra:      j.shown.Extra,
	}
}
