package sdk

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/ext/host/piapi"
	"github.com/tau/tau/internal/ext/protocol"
)

// agentRun is one run of pi-agent-core's Agent. JavaScript keeps the
// conversation, whose messages may be of the program's own kinds, and makes
// each request from it. The loop here decides what happens when.
type agentRun struct {
	// Owner is JavaScript's object; see ../ts/pi-agent-core/run.ts.
	Owner string `json:"owner"`
	// Declared holds the conversation's system messages, so that the loop announces only changes of tools.
	Declared ai.Messages `json:"declared"`
	Prompts  ai.Messages `json:"prompts"`
	Setup    turnSetup   `json:"setup"`

	conn  *protocol.Conn
	loop  agent.Agent
	steps piapi.StepEncoder
	fail  context.CancelCauseFunc
}

type turnSetup struct {
	Model *ai.Model `json:"model"`
	Tools []struct {
		ai.Tool
		Sequential bool `json:"sequential"`
		Prepares   bool `json:"prepares"`
	} `json:"tools"`
}

// runAgent returns the error of a listener or hook that ended the run, if one did.
func (s *Server) runAgent(ctx context.Context, r *agentRun) error {
	run, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	r.conn, r.fail = s.Conn, fail
	history := new(agent.Memory)
	for _, message := range r.Declared {
		history.Append(message)
	}
	r.loop.History, r.loop.Provider, r.loop.OnEvent, r.loop.Setup = history, r, r.emit, r.setup(r.Setup)
	r.loop.Hooks = agent.Hooks{PrepareTurn: r.prepareTurn, BeforeToolCall: r.beforeToolCall, AfterToolCall: r.afterToolCall, FinishTurn: r.finishTurn}
	r.loop.Steering.SetAllAtOnce(true)
	r.loop.Run(run, r.Prompts...)
	if ctx.Err() != nil {
		return nil // an abort is no error: the last reply tells of it
	}
	return context.Cause(run)
}

// step calls JavaScript even after an abort, since the events that close a run are still due.
func (r *agentRun) step(ctx context.Context, method string, params, result any) {
	if err := r.conn.Call(context.WithoutCancel(ctx), r.Owner+"."+method, params, result); err != nil {
		r.fail(err)
	}
}

// Stream implements [ai.Provider].
func (r *agentRun) Stream(ctx context.Context, request *ai.Request) iter.Seq[ai.Event] {
	return piapi.StreamForeign(ctx, r.conn, r.Owner+".stream", &ai.Request{Model: request.Model})
}

func (r *agentRun) emit(ctx context.Context, event agent.Event) {
	r.step(ctx, "event", encodeEvent(event, &r.steps), nil)
}

func (r *agentRun) prepareTurn(ctx context.Context, setup *agent.Setup) {
	var next turnSetup
	if r.step(ctx, "prepareTurn", nil, &next); next.Model != nil {
		*setup = r.setup(next)
	}
}

func (r *agentRun) setup(given turnSetup) agent.Setup {
	setup := agent.Setup{Model: given.Model}
	for _, declared := range given.Tools {
		tool := agent.Tool{Tool: declared.Tool, Sequential: declared.Sequential}
		tool.Execute = func(ctx context.Context, call agent.Call) (result agent.Result, err error) {
			progress, remove := r.conn.Expose(protocol.Object{"update": protocol.Setter(call.Update)}) // protocol: <progress>
			defer remove()
			err = r.conn.Call(ctx, r.Owner+".execute", toolUse{ID: call.ID, Name: tool.Name, Args: call.Arguments, Progress: progress}, &result)
			return result, err
		}
		if declared.Prepares {
			tool.PrepareArguments = func(ctx context.Context, args json.RawMessage) (prepared json.RawMessage, err error) {
				err = r.conn.Call(ctx, r.Owner+".prepare", toolUse{Name: tool.Name, Args: args}, &prepared)
				return prepared, err
			}
		}
		setup.Tools = append(setup.Tools, tool)
	}
	return setup
}

type toolUse struct {
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Args     json.RawMessage `json:"args"`
	Progress string          `json:"progress,omitempty"`
	Result   *agent.Result   `json:"result,omitzero"`
}

// beforeToolCall blocks the call if the hook throws.
func (r *agentRun) beforeToolCall(ctx context.Context, use *agent.ToolUse) *agent.Result {
	var verdict toolUse
	if err := r.conn.Call(ctx, r.Owner+".beforeToolCall", toolUse{ID: use.ToolCallID, Name: use.ToolName, Args: use.Arguments}, &verdict); err != nil {
		return new(agent.ErrorResult(err.Error()))
	}
	use.Arguments = verdict.Args
	return verdict.Result
}

func (r *agentRun) afterToolCall(ctx context.Context, use *agent.ToolUse, result *agent.Result) {
	var changed *agent.Result
	params := toolUse{ID: use.ToolCallID, Name: use.ToolName, Args: use.Arguments, Result: result}
	if err := r.conn.Call(context.WithoutCancel(ctx), r.Owner+".afterToolCall", params, &changed); err != nil {
		*result = agent.ErrorResult(err.Error())
	} else if changed != nil {
		*result = *changed
	}
}

// finishTurn also fetches the queued messages that are due.
func (r *agentRun) finishTurn(ctx context.Context, turn *agent.TurnEnd) agent.Decision {
	var next struct {
		Action   string      `json:"action"`
		Messages ai.Messages `json:"messages"`
	}
	r.step(ctx, "finishTurn", turn, &next)
	for _, message := range next.Messages {
		r.loop.Steering.Push(message)
	}
	return map[string]agent.Decision{"continue": agent.Continue, "end": agent.Stop}[next.Action]
}
