package agent

import (
	"encoding/json"

	"github.com/tau/tau/ai"
)

// Event is something that happened. Each kind is a pointer to a struct whose
// fields encode as the members of Pi's event of that type.
type Event interface {
	// Type returns the event's "type" in JSON.
	Type() string
}

// RunStart opens a run.
type RunStart struct{}

// RunEnd closes a run.
type RunEnd struct {
	Messages []ai.Message `json:"messages"` // what the run added
	// WillRetry says that the run failed and that its owner will try again. The loop leaves it false.
	WillRetry bool `json:"willRetry"`
}

// TurnStart opens a turn: one reply and the tool calls in it.
type TurnStart struct {
	Index int `json:"-"` // counts from 0 in each run
}

// TurnEnd closes a turn.
type TurnEnd struct {
	Index       int                     `json:"-"`
	Message     *ai.AssistantMessage    `json:"message"`
	ToolResults []*ai.ToolResultMessage `json:"toolResults"`
}

// MessageStart announces a message of any role.
type MessageStart struct {
	Message ai.Message `json:"message"`
}

// MessageUpdate is a step of a streaming reply. Event.Message is the reply so far.
type MessageUpdate struct {
	Usage ai.Usage `json:"usage"`
	Event ai.Event `json:"assistantMessageEvent"`
}

// MessageEnd carries the final form of a message, which is in the history by now.
type MessageEnd struct {
	Message ai.Message `json:"message"`
}

// CallInfo identifies a tool call.
type CallInfo struct {
	ToolCallID string `json:"toolCallId"`
	ToolName   string `json:"toolName"`
	// ParentToolCallID is set when another tool made the call.
	ParentToolCallID string `json:"parentToolCallId,omitempty"`
}

// ToolStart announces a call, before it is validated.
type ToolStart struct {
	CallInfo
	Args json.RawMessage `json:"args"`
}

// ToolUpdate carries a running tool's progress.
type ToolUpdate struct {
	CallInfo
	Args    json.RawMessage `json:"args"`
	Partial Result          `json:"partialResult"`
}

// ToolEnd carries the result of a call, whether or not the tool ran.
type ToolEnd struct {
	CallInfo
	Result     Result  `json:"result"`
	IsError    bool    `json:"isError"`
	DurationMs float64 `json:"durationMs,omitzero"` // zero if the tool did not run
}

// Type returns "agent_start".
func (*RunStart) Type() string { return "agent_start" }

// Type returns "agent_end".
func (*RunEnd) Type() string { return "agent_end" }

// Type returns "turn_start".
func (*TurnStart) Type() string { return "turn_start" }

// Type returns "turn_end".
func (*TurnEnd) Type() string { return "turn_end" }

// Type returns "message_start".
func (*MessageStart) Type() string { return "message_start" }

// Type returns "message_update".
func (*MessageUpdate) Type() string { return "message_update" }

// Type returns "message_end".
func (*MessageEnd) Type() string { return "message_end" }

// Type returns "tool_execution_start".
func (*ToolStart) Type() string { return "tool_execution_start" }

// Type returns "tool_execution_update".
func (*ToolUpdate) Type() string { return "tool_execution_update" }

// Type returns "tool_execution_end".
func (*ToolEnd) Type() string { return "tool_execution_end" }
