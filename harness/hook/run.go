package hook

import (
	"encoding/json"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/prompt"
)

// Input carries what the user typed, before skills and templates are expanded.
type Input struct {
	// Text and Images are the handler's to change.
	Text     string     `json:"text"`
	Images   []ai.Image `json:"images,omitempty"`
	Source   string     `json:"source"`                      // "interactive", "rpc" or "extension"
	Delivery string     `json:"streamingBehavior,omitempty"` // "steer" or "followUp", during a run
	// Handled is the handler's to set. It keeps the input from the model.
	Handled bool `json:"handled,omitzero"`
}

// Decided reports whether the input is handled.
func (e *Input) Decided() bool { return e.Handled }

// BeforeRun precedes a run.
type BeforeRun struct {
	MessageType string            `json:"messageType"` // "user", with Text and Images, or "custom", with Message
	Text        string            `json:"prompt,omitempty"`
	Images      []ai.Image        `json:"images,omitempty"`
	Message     *ai.CustomMessage `json:"message,omitzero"`
	// Prompt is the handler's to change, for this run.
	Prompt *prompt.Options `json:"systemPromptOptions"`
	// Added is the handler's to append to. The messages follow the one that starts the run.
	Added []*ai.CustomMessage `json:"added,omitempty"`
	Trace
}

// Boundary is part of the events at which handlers can store entries and ask for another reply.
type Boundary struct {
	Outcome string `json:"outcome"` // "completed", "aborted" or "error"
	// Entries are the handler's to change. They are stored if all of them are valid.
	Entries []Draft `json:"entries"`
	// Continue is the handler's to set. It has no effect after a failed reply.
	Continue bool `json:"continue"`
}

// Draft is the JSON of a "custom", "custom_message", "context_edit" or
// "compaction" entry, without an id, a parent or a time.
type Draft = json.RawMessage

// TurnEnd follows a turn whose messages are stored.
type TurnEnd struct {
	Index              int                     `json:"turnIndex"`
	Message            *ai.AssistantMessage    `json:"message"`
	ToolResults        []*ai.ToolResultMessage `json:"toolResults"`
	MessageEntryID     string                  `json:"messageEntryId"`
	ToolResultEntryIDs []string                `json:"toolResultEntryIds"`
	Boundary
}

// BeforeSettle is the last chance to keep a run going. An aborted run skips it.
type BeforeSettle struct {
	Boundary
	// Failure is the handler's to set. It fails a run whose outcome is "completed", and completes "The run was stopped: ...".
	Failure string `json:"-"`
}

// Settled says that a run is over, with its retries and queued messages. The
// session is idle; work that a handler asks for starts after the last handler.
type Settled struct {
	Aborted bool `json:"aborted"`
}

// MessageEnd carries a finished message before it is stored.
type MessageEnd struct {
	// Message is the handler's to replace, by one of the same role.
	Message ai.Message `json:"message"`
}
