package hook

import (
	"encoding/json"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

// ProjectTrust asks whether to trust a project for which no decision is saved.
// Only the user's own extensions are loaded at that time.
type ProjectTrust struct {
	Dir string `json:"cwd"`
	// Trusted and Remember are the handler's to set: "yes", "no" or "undecided",
	// and whether to save that.
	Trusted  string `json:"trusted,omitempty"`
	Remember bool   `json:"remember,omitzero"`
}

// Decided reports whether a handler said yes or no.
func (e *ProjectTrust) Decided() bool { return e.Trusted == "yes" || e.Trusted == "no" }

// DiscoverResources follows [SessionStart]. Handlers append to its lists.
type DiscoverResources struct {
	Dir         string   `json:"cwd"`
	Reason      string   `json:"reason"` // "startup" or "reload"
	SkillPaths  []string `json:"skillPaths,omitempty"`
	PromptPaths []string `json:"promptPaths,omitempty"`
	ThemePaths  []string `json:"themePaths,omitempty"`
}

// SessionStart is the first event after extensions are loaded.
type SessionStart struct {
	Reason       string `json:"reason"` // "startup", "reload", "new", "resume" or "fork"
	PreviousFile string `json:"previousSessionFile,omitempty"`
}

// SessionShutdown is the last event before extensions are unloaded.
type SessionShutdown struct {
	Reason     string `json:"reason"` // "quit", "reload", "new", "resume" or "fork"
	TargetFile string `json:"targetSessionFile,omitempty"`
}

// NameChange gives the session's new name, which is empty if it was cleared.
type NameChange struct {
	Name string `json:"name,omitempty"`
}

// BeforeSwitch precedes the move to a new or a stored session.
type BeforeSwitch struct {
	Reason     string `json:"reason"` // "new" or "resume"
	TargetFile string `json:"targetSessionFile,omitempty"`
	Veto
}

// BeforeFork precedes the move to a copy of the branch that leads to an entry.
type BeforeFork struct {
	EntryID  string `json:"entryId"`
	Position string `json:"position"` // "before" leaves the entry out of the copy, "at" keeps it
	Veto
}

// CompactReason is what started a compaction.
type CompactReason string

// The reasons for a compaction.
const (
	CompactManual    CompactReason = "manual"
	CompactThreshold CompactReason = "threshold"
	CompactOverflow  CompactReason = "overflow"
)

// Compaction is a summary and the place from which the history is kept whole.
type Compaction struct {
	Summary          string          `json:"summary"`
	FirstKeptEntryID string          `json:"firstKeptEntryId"`
	TokensBefore     int             `json:"tokensBefore"`
	TokensAfter      int             `json:"estimatedTokensAfter,omitzero"`
	Usage            *ai.Usage       `json:"usage,omitzero"`
	Details          json.RawMessage `json:"details,omitzero"`
}

// BeforeCompact precedes a compaction.
type BeforeCompact struct {
	// Preparation encodes as Pi's CompactionPreparation: what would be summarized, and the cut.
	Preparation  json.RawMessage `json:"preparation"`
	Instructions string          `json:"customInstructions,omitempty"`
	Reason       CompactReason   `json:"reason"`
	WillRetry    bool            `json:"willRetry"`
	// Compaction is the handler's to set, in place of Tau's own summary.
	Compaction *Compaction `json:"compaction,omitzero"`
	Veto
}

// Compacted follows a compaction.
type Compacted struct {
	Entry         *session.Entry `json:"compactionEntry"`
	FromExtension bool           `json:"fromExtension"`
	Reason        CompactReason  `json:"reason"`
	WillRetry     bool           `json:"willRetry"`
}

// CompactFailed follows a compaction that failed or was cancelled.
type CompactFailed struct {
	Reason        CompactReason `json:"reason"`
	ErrorMessage  string        `json:"errorMessage,omitempty"`
	Aborted       bool          `json:"aborted"`
	WillRetry     bool          `json:"willRetry"`
	FromExtension bool          `json:"fromExtension"`
}

// TreeOptions say how to leave a branch.
type TreeOptions struct {
	Summarize    bool   `json:"userWantsSummary"`
	Instructions string `json:"customInstructions,omitempty"`
	// ReplaceInstructions uses Instructions in place of Tau's own, not after them.
	ReplaceInstructions bool `json:"replaceInstructions,omitzero"`
	// Label goes on the summary or, without one, on the target.
	Label string `json:"label,omitempty"`
}

// TreePreparation describes a move in the session's tree.
type TreePreparation struct {
	TargetID         string           `json:"targetId"`
	OldLeafID        NullableID       `json:"oldLeafId"`
	CommonAncestorID NullableID       `json:"commonAncestorId"`
	Entries          []*session.Entry `json:"entriesToSummarize"`
	// TreeOptions are the handler's to change.
	TreeOptions
}

// BranchSummary is a summary of a branch that the user leaves.
type BranchSummary struct {
	Summary string          `json:"summary"`
	Usage   *ai.Usage       `json:"usage,omitzero"`
	Details json.RawMessage `json:"details,omitzero"`
}

// BeforeTree precedes a move in the session's tree.
type BeforeTree struct {
	Preparation TreePreparation `json:"preparation"`
	// Summary is the handler's to set. It is used if the user wants a summary.
	Summary *BranchSummary `json:"summary,omitzero"`
	Veto
}

// Tree follows a move in the session's tree.
type Tree struct {
	NewLeafID     NullableID     `json:"newLeafId"`
	OldLeafID     NullableID     `json:"oldLeafId"`
	SummaryEntry  *session.Entry `json:"summaryEntry,omitzero"`
	FromExtension bool           `json:"fromExtension,omitzero"`
}

// NullableID is an entry's id. The empty one, which stands for the root, encodes as null.
type NullableID string

// MarshalJSON implements [json.Marshaler].
func (id NullableID) MarshalJSON() ([]byte, error) {
	if id == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(id))
}

// ModelSelect follows a change of model.
type ModelSelect struct {
	Model    *ai.Model `json:"model"`
	Previous *ai.Model `json:"previousModel,omitzero"`
	Source   string    `json:"source"` // "set" or "cycle"
}

// ThinkingSelect follows a change of thinking level.
type ThinkingSelect struct {
	Level    ai.ThinkingLevel `json:"level"`
	Previous ai.ThinkingLevel `json:"previousLevel"`
}
