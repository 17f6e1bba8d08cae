package agent

import (
	"context"
	"encoding/json"

	"github.com/tau/tau/ai"
)

// Tool is something that a model can ask the agent to do.
type Tool struct {
	ai.Tool
	// Execute runs a call whose arguments match Parameters. It must return soon
	// after ctx ends. An error goes to the model as a failed result.
	Execute func(ctx context.Context, call Call) (Result, error)
	// PrepareArguments, if set, mends the model's arguments before they are validated.
	PrepareArguments func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error)
	// Sequential makes every call in a reply that uses this tool run one after another.
	Sequential bool
	// Resource, if set, names what a call touches, such as a file or a folder.
	// Calls in one reply run in the order of the reply if they name the same
	// resource, or one inside the other. A call that names none, such as a
	// command, keeps its place among all that name one.
	Resource func(arguments json.RawMessage) string
	// ReadOnly says that calls do not change their resource, so they may overlap with each other.
	ReadOnly bool
	// RefuseUnknown refuses a call with an argument that Parameters does not
	// declare. Without it, such an argument reaches Execute.
	RefuseUnknown bool
}

// Call is one use of a tool.
type Call struct {
	ID        string
	Arguments json.RawMessage
	// Update reports progress. The loop always sets it, and ignores updates after Execute returns.
	Update func(partial Result)
}

// Result is what a tool produced.
type Result struct {
	Content ai.Contents `json:"content"`
	// Details is data for display. Models do not see it.
	Details json.RawMessage `json:"details,omitzero"`
	// StructuredContent is the result for programs that call the tool. Models do not see it.
	StructuredContent json.RawMessage `json:"structuredContent,omitzero"`
	// Usage counts the tokens of model requests that the tool made itself.
	Usage   *ai.Usage `json:"usage,omitzero"`
	IsError bool      `json:"isError,omitzero"`
	// Terminate ends the run after this turn, if every result of the turn sets it.
	Terminate bool `json:"terminate,omitzero"`
	// Unfinished says that the work goes on after the call. Calls of the reply that would have had to wait for it do not run.
	Unfinished bool `json:"-"`
	// Extra holds further members for the result's message. Models do not see them.
	Extra map[string]json.RawMessage `json:"-"`
}

// TextResult returns a result of one text block.
func TextResult(text string) Result { return Result{Content: ai.TextContents(text)} }

// ErrorResult returns a failed result of one text block.
func ErrorResult(text string) Result { return Result{Content: ai.TextContents(text), IsError: true} }
