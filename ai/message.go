package ai

import (
	"encoding/json"
	"time"
)

// Message is one item of a conversation. Models see the first four kinds:
// [*SystemMessage], [*UserMessage], [*AssistantMessage] and [*ToolResultMessage].
// [ForModel] turns the others into those: [*BashMessage], [*CustomMessage],
// [*BranchSummaryMessage], [*CompactionSummaryMessage] and [*UnknownMessage].
type Message interface {
	// Role returns the message's "role" in JSON.
	Role() string
}

// Now returns the current time as messages record it: Unix milliseconds.
func Now() int64 { return time.Now().UnixMilli() }

// UserMessage is what the user said.
type UserMessage struct {
	Content   Contents `json:"content"`
	Timestamp int64    `json:"timestamp"`
}

// NewUserMessage returns a message of text and images, stamped with the current time.
func NewUserMessage(text string, images ...Image) *UserMessage {
	content := TextContents(text)
	for _, image := range images {
		content = append(content, image)
	}
	return &UserMessage{Content: content, Timestamp: Now()}
}

// StopReason says why a reply ended.
type StopReason string

// The reasons for which a reply ends.
const (
	StopPending StopReason = "pending" // still streaming
	StopEnd     StopReason = "stop"
	StopLength  StopReason = "length"
	StopToolUse StopReason = "toolUse"
	StopError   StopReason = "error"
	StopAborted StopReason = "aborted"
)

// AssistantMessage is a model's reply.
type AssistantMessage struct {
	Content       Contents      `json:"content"`
	API           string        `json:"api"`
	Provider      string        `json:"provider"`
	Model         string        `json:"model"`
	Usage         Usage         `json:"usage"`
	StopReason    StopReason    `json:"stopReason"`
	Timestamp     int64         `json:"timestamp"`
	ResponseModel string        `json:"responseModel,omitempty"`
	ResponseID    string        `json:"responseId,omitempty"`
	ThinkingLevel ThinkingLevel `json:"thinkingLevel,omitempty"`
	RawStopReason string        `json:"rawStopReason,omitempty"`
	ErrorMessage  string        `json:"errorMessage,omitempty"`
	DurationMs    float64       `json:"durationMs,omitzero"`
	// Failure details ErrorMessage for the code that decides on a retry. It is not stored.
	Failure *Failure `json:"-"`
	// Extra holds the members that Tau does not interpret.
	Extra map[string]json.RawMessage `json:",embed"`
}

// Failed reports whether the reply ended in an error or was aborted.
func (m *AssistantMessage) Failed() bool {
	return m.StopReason == StopError || m.StopReason == StopAborted
}

// ToolResultMessage answers one [ToolCall].
type ToolResultMessage struct {
	ToolCallID string   `json:"toolCallId"`
	ToolName   string   `json:"toolName"`
	Content    Contents `json:"content"`
	// Details is the tool's data for display. Models do not see it.
	Details    json.RawMessage `json:"details,omitzero"`
	Usage      *Usage          `json:"usage,omitzero"`
	IsError    bool            `json:"isError"`
	Timestamp  int64           `json:"timestamp"`
	DurationMs float64         `json:"durationMs,omitzero"`
	// Extra holds the members that Tau does not interpret.
	Extra map[string]json.RawMessage `json:",embed"`
}

// BashMessage records a command that the user ran.
type BashMessage struct {
	Command            string `json:"command"`
	Output             string `json:"output"`
	ExitCode           *int   `json:"exitCode,omitzero"` // nil if the command was killed
	Cancelled          bool   `json:"cancelled"`
	Truncated          bool   `json:"truncated"`
	FullOutputPath     string `json:"fullOutputPath,omitempty"`
	FullOutputError    string `json:"fullOutputError,omitempty"`
	ExcludeFromContext bool   `json:"excludeFromContext,omitzero"`
	Timestamp          int64  `json:"timestamp"`
}

// CustomMessage is context that an extension added.
type CustomMessage struct {
	CustomType string          `json:"customType"`
	Content    Contents        `json:"content"`
	Display    bool            `json:"display"`
	Details    json.RawMessage `json:"details,omitzero"`
	Timestamp  int64           `json:"timestamp"`
	// Plain encodes Content as a string. Extensions' renderers expect the form that they sent.
	Plain bool `json:"-"`
}

// BranchSummaryMessage stands for a branch that the user left.
type BranchSummaryMessage struct {
	Summary   string `json:"summary"`
	FromID    string `json:"fromId"`
	Timestamp int64  `json:"timestamp"`
}

// CompactionSummaryMessage stands for the history that compaction removed from the context.
type CompactionSummaryMessage struct {
	Summary      string `json:"summary"`
	TokensBefore int    `json:"tokensBefore"`
	Timestamp    int64  `json:"timestamp"`
}

// UnknownMessage is a message whose role Tau does not know. It is stored
// unchanged and never sent to a model.
type UnknownMessage struct {
	RoleName string
	JSON     json.RawMessage
}

// Role returns "user".
func (*UserMessage) Role() string { return "user" }

// Role returns "assistant".
func (*AssistantMessage) Role() string { return "assistant" }

// Role returns "toolResult".
func (*ToolResultMessage) Role() string { return "toolResult" }

// Role returns "bashExecution".
func (*BashMessage) Role() string { return "bashExecution" }

// Role returns "custom".
func (*CustomMessage) Role() string { return "custom" }

// Role returns "branchSummary".
func (*BranchSummaryMessage) Role() string { return "branchSummary" }

// Role returns "compactionSummary".
func (*CompactionSummaryMessage) Role() string { return "compactionSummary" }

// Role returns RoleName.
func (m *UnknownMessage) Role() string { return m.RoleName }
