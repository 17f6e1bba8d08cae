package sessionproc

import (
	"net/url"
	"os"
	"path/filepath"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/session"
)

// An Outcome is how a session's last run ended.
type Outcome struct {
	// Reply is the last one since the user's last message, or nil.
	Reply *ai.AssistantMessage `json:"reply"`
	// CutShort says that the session's process ended in the middle of the run.
	CutShort bool `json:"cutShort"`
	// Failure says why a message of the command line did not go through.
	Failure string `json:"failure,omitzero"`
}

func (o Outcome) failed() bool {
	return o.CutShort || o.Failure != "" || o.Reply != nil && o.Reply.Failed()
}

// outcomeOf judges a history. One that ends with anything but a reply that
// calls no tool looks cut short, though a tool may have ended the run in order.
func outcomeOf(store *session.Session) (outcome Outcome) {
	for entry := store.Leaf(); entry != nil; entry = entry.Parent() {
		switch entry.Role() {
		case "user":
			return Outcome{CutShort: true}
		case "assistant":
			reply, _ := entry.Message().(*ai.AssistantMessage)
			return Outcome{Reply: reply, CutShort: reply == nil || reply.StopReason == ai.StopToolUse}
		}
	}
	return Outcome{}
}

// A record tells tau wait what the session's file cannot: where it is, whatever
// --session-dir said, and whether the run was over when the process ended.
type record struct {
	File     string `json:"file"`
	Unsaved  bool   `json:"unsaved"` // Nothing was said, so the file was never made.
	Leaf     string `json:"leaf"`    // The rest holds for the history that ends with this entry.
	CutShort bool   `json:"cutShort"`
	Failure  string `json:"failure"`
}

const recordPrefix = "ended-"

func recordPath(id string) (string, error) {
	dir, err := scratch.Dir()
	return filepath.Join(dir, recordPrefix+url.PathEscape(id)), err
}

// writeRecord ignores a failure, since the session's file says nearly as much.
func writeRecord(store *session.Session, cutShort bool, failure string) {
	if path, err := recordPath(store.Header().ID); err == nil && store.Path() != "" {
		_, missing := os.Stat(store.Path())
		_ = os.WriteFile(path, jsonx.Must(record{store.Path(), missing != nil, store.Leaf().ID(), cutShort, failure}), 0o600)
	}
}

func readRecord(id string) (r record) {
	if path, err := recordPath(id); err == nil {
		data, _ := os.ReadFile(path)
		_ = jsonx.Unmarshal(data, &r)
	}
	return r
}

// RecordedFile returns the file of a session that was live in the last days, or "".
func RecordedFile(id string) string { return readRecord(id).File }

// OutcomeOfEnded returns the outcome of a session whose process has gone.
func OutcomeOfEnded(store *session.Session) Outcome {
	outcome := outcomeOf(store)
	if r := readRecord(store.Header().ID); r.File != "" && r.Leaf == store.Leaf().ID() {
		outcome.CutShort, outcome.Failure = r.CutShort, r.Failure
	}
	return outcome
}

// OutcomeOfUnsaved is like [OutcomeOfEnded] for a session that left no file, and reports whether it was one.
func OutcomeOfUnsaved(id string) (Outcome, bool) {
	r := readRecord(id)
	return Outcome{CutShort: r.CutShort, Failure: r.Failure}, r.Unsaved
}
