package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/conversation/supervise"
	"github.com/tau/tau/session"
)

// history is the loop's view of the stored session. What goes wrong with
// storing is told to the user, and does not stop the run.
type history struct {
	store  func() *session.Session
	bus    *bus
	budget *supervise.Budget
}

func (h history) Messages() []ai.Message { return h.store().Context().Messages }

// toolUses returns the replies and tool results of the whole branch, also those that a compaction has replaced.
func (h history) toolUses() (messages []ai.Message) {
	for _, entry := range h.store().Branch() {
		if role := entry.Role(); role == "assistant" || role == "toolResult" {
			messages = append(messages, entry.Message())
		}
	}
	return messages
}

func (h history) Append(message ai.Message) { h.record(&session.Message{Message: message}) }

// Replace can change only the content, since the file is append-only.
func (h history) Replace(stored, replacement ai.Message) {
	if result, ok := replacement.(*ai.ToolResultMessage); ok {
		h.record(&session.ContextEdit{TargetID: h.entryID(stored), Replacement: &session.Replacement{Content: result.Content}})
	}
}

// omit takes a message out of the context, and leaves it in the file.
func (h history) omit(message ai.Message) {
	if id := h.entryID(message); id != "" {
		h.announce(&session.ContextEdit{TargetID: id})
	}
}

// announce records an entry that no other event tells the subscribers of.
func (h history) announce(data session.Data) {
	if entry := h.record(data); entry != nil {
		h.bus.publish(&EntryAppended{Entry: entry})
	}
}

// record appends what Tau itself made. It returns nil if that is invalid.
func (h history) record(data session.Data) *session.Entry {
	entry, err := h.append(data)
	if err != nil {
		h.bus.publish(&Warning{Message: fmt.Sprintf("An entry could not be stored: %v", err)})
	}
	return entry
}

func (h history) append(data session.Data) (*session.Entry, error) {
	defer h.tellNotices()
	h.budget.Charge(data)
	return h.store().Append(data)
}

// tellFailure tells the user if the session could not be saved.
func (h history) tellFailure(err error) {
	if h.tellNotices(); err != nil {
		h.bus.publish(&Warning{Message: err.Error()})
	}
}

func (h history) tellNotices() {
	for _, notice := range h.store().Notices() {
		h.bus.publish(&Warning{Message: notice})
	}
}

// entryID returns the entry of a recent message, or "" if it is not in the context.
func (h history) entryID(message ai.Message) string {
	current := h.store().Context()
	for i, other := range slices.Backward(current.Messages) {
		if other == message || sameResult(other, message) {
			return current.Sources[i].ID()
		}
	}
	return ""
}

func (h history) checkOnBranch(id string) error {
	if !slices.ContainsFunc(h.store().Branch(), func(e *session.Entry) bool { return e.ID() == id }) {
		return fmt.Errorf("there is no entry %q on this branch", id)
	}
	return nil
}

func sameResult(a, b ai.Message) bool {
	first, ok := a.(*ai.ToolResultMessage)
	second, alsoOK := b.(*ai.ToolResultMessage)
	return ok && alsoOK && first.ToolCallID == second.ToolCallID
}

// Append stores an entry that is not a message, such as an extension's state,
// a label, usage or an edit of the context, and tells the subscribers.
// With the context of a dry run (see [Session.DryRun]) it stores nothing and returns no entry.
func (s *Session) Append(ctx context.Context, data session.Data) (*session.Entry, error) {
	if IsDryRun(ctx) {
		return nil, nil
	}
	entry, err := s.history.append(data)
	if err == nil {
		s.bus.publish(&EntryAppended{Entry: entry})
	}
	return entry, err
}

// SetName names the session. An empty name takes its name away.
func (s *Session) SetName(ctx context.Context, name string) {
	if IsDryRun(ctx) {
		return
	}
	name = strings.Join(strings.Fields(name), " ")
	s.history.record(&session.Name{Name: name})
	s.bus.publish(&NameChange{Name: name})
	s.registry().notify(ctx, &hook.NameChange{Name: name})
}
