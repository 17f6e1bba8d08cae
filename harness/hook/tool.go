package hook

import (
	"encoding/json"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/tools"
)

// ToolCall precedes a call whose arguments are valid. A handler that fails blocks the call.
type ToolCall struct {
	agent.CallInfo
	// Input is the handler's to replace. It is not validated again.
	Input json.RawMessage `json:"input"`
	// Block, Reason and Terminate are the handler's to set. The model reads the
	// reason. Terminate, with Block, is [agent.Result.Terminate].
	Block     bool   `json:"block,omitzero"`
	Reason    string `json:"reason,omitempty"`
	Terminate bool   `json:"terminate,omitzero"`
}

// Decided reports whether the call is blocked.
func (e *ToolCall) Decided() bool { return e.Block }

// ToolResult follows a tool that ran. All but the call and its input are the handler's to change.
type ToolResult struct {
	agent.CallInfo
	Input             json.RawMessage `json:"input"`
	Content           ai.Contents     `json:"content"`
	Details           json.RawMessage `json:"details,omitzero"`
	StructuredContent json.RawMessage `json:"structuredContent,omitzero"`
	Usage             *ai.Usage       `json:"usage,omitzero"`
	IsError           bool            `json:"isError"`
}

// UserBash precedes a command that the user runs. A handler that fails blocks the command.
type UserBash struct {
	Command            string `json:"command"`
	ExcludeFromContext bool   `json:"excludeFromContext"`
	Dir                string `json:"cwd"`
	// Shell or Result is the handler's to set: what runs the command, or the
	// output, exit code and so on to record without running it.
	Shell  tools.Shell     `json:"-"`
	Result *ai.BashMessage `json:"result,omitzero"`
}

// Decided reports whether a handler took the command over.
func (e *UserBash) Decided() bool { return e.Shell != nil || e.Result != nil }
