package agent

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/tau/tau/ai"
)

// Agent runs a model and its tools over a history. Set its fields before the
// first run, and run one at a time; only the queues are for use meanwhile.
type Agent struct {
	Provider ai.Provider
	History  History
	// Setup is what every turn uses, unless Hooks.PrepareTurn changes it.
	Setup
	Hooks Hooks
	// OnEvent sees every event, in order. The loop waits for it, and calls never overlap.
	OnEvent func(ctx context.Context, event Event)
	// Steering messages join the run when the current turn ends.
	Steering Queue
	// FollowUps join the run when it would otherwise end.
	FollowUps Queue

	emitting sync.Mutex
}

// Setup is what a turn sends besides the conversation.
type Setup struct {
	Model   *ai.Model
	Options ai.Options
	// Prompt is the system prompt. Where it or Tools differ from what the
	// history declares, the turn starts with a system message of the changes.
	Prompt ai.Sections
	Tools  []Tool
}

// Hooks let an agent's owner step into the loop. Each is optional. The context
// is the run's, so it is already done in hooks that follow an abort.
type Hooks struct {
	// PrepareTurn runs before each turn. It may change the history, and the setup for that turn.
	PrepareTurn func(ctx context.Context, setup *Setup)
	// TransformContext returns the messages to send in place of the history, which it must not change.
	TransformContext func(ctx context.Context, messages []ai.Message) []ai.Message
	// FinishMessage returns the form in which a finished message is kept. It must keep the role.
	FinishMessage func(ctx context.Context, message ai.Message) ai.Message
	// UnknownTool may return the error text for a call of a tool that the turn does not have.
	UnknownTool func(ctx context.Context, name string) string
	// BeforeToolCall runs after validation. It may rewrite use.Arguments, or
	// block the call by returning the result to give instead.
	BeforeToolCall func(ctx context.Context, use *ToolUse) *Result
	// AfterToolCall may change the result of a tool that ran. Calls may overlap.
	AfterToolCall func(ctx context.Context, use *ToolUse, result *Result)
	// Redact returns the form in which a result, or a partial one, is announced and
	// stored. It runs after AfterToolCall. Calls may overlap.
	Redact func(result Result, partial bool) Result
	// FinishTurn runs when a turn's messages are stored, and says how to go on.
	// A failed reply ends the run whatever it says.
	FinishTurn func(ctx context.Context, turn *TurnEnd) Decision
}

// ToolUse is a call as hooks see it.
type ToolUse struct {
	CallInfo
	Arguments json.RawMessage
}

// Decision is how a run goes on after a turn.
type Decision int

// The ways to go on after a turn.
const (
	Proceed  Decision = iota // take another turn if there are tool results or queued messages
	Continue                 // take another turn in any case
	Stop                     // end the run
)

// Run adds the messages to the history and takes turns until the model has
// nothing more to do, a reply fails or ctx ends. It returns what it added; the
// last reply's StopReason says how it went. Without messages it continues the history.
func (a *Agent) Run(ctx context.Context, messages ...ai.Message) []ai.Message {
	r := &run{Agent: a}
	a.emit(ctx, &RunStart{})
	for index, more := 0, true; more; index++ {
		messages, more = r.next(ctx, r.turn(ctx, index, messages))
	}
	a.emit(ctx, &RunEnd{Messages: r.added})
	return r.added
}

func (a *Agent) emit(ctx context.Context, event Event) {
	if a.OnEvent == nil {
		return
	}
	a.emitting.Lock()
	defer a.emitting.Unlock()
	a.OnEvent(ctx, event)
}
