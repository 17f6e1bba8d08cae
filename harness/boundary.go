package harness

import (
	"context"
	"fmt"
	"slices"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/session"
)

// atBoundary dispatches an event, stores the entries that its handlers propose,
// and reports whether they get the further reply that they asked for.
func (r *run) atBoundary(ctx context.Context, event Event, boundary *hook.Boundary) bool {
	r.registry().notify(ctx, event)
	fault := func(err error) bool {
		r.bus.publish(&ExtensionError{Path: "<boundary>", Event: event.Type(), Error: err.Error()})
		return false
	}
	if err := r.commitDrafts(ctx, boundary.Entries); err != nil {
		return fault(err)
	}
	if !boundary.Continue || boundary.Outcome != "completed" || ctx.Err() != nil {
		return false
	}
	if r.inbox.waiting() {
		return false // the queued message brings the reply
	}
	if !awaitsReply(r.history.Messages()) {
		return fault(fmt.Errorf("cannot continue: the conversation ends with the model's own reply"))
	}
	return true
}

func awaitsReply(messages []ai.Message) bool {
	for _, message := range slices.Backward(ai.ForModel(messages)) {
		if role := message.Role(); role != "system" {
			return role != "assistant"
		}
	}
	return false
}

func (r *run) commitDrafts(ctx context.Context, drafts []hook.Draft) error {
	entries := make([]session.Data, len(drafts))
	for i, draft := range drafts {
		var err error
		if entries[i], err = r.decodeDraft(draft); err != nil {
			return fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	for _, data := range entries {
		if message, ok := data.(*session.Message); ok {
			r.history.Append(message.Message)
			r.bus.publish(&agent.MessageStart{Message: message.Message})
			r.bus.publish(&agent.MessageEnd{Message: message.Message})
		} else if _, err := r.Append(ctx, data); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) decodeDraft(draft hook.Draft) (session.Data, error) {
	kind, err := jsonx.Tag(draft, "type")
	if err != nil {
		return nil, err
	}
	switch session.Type(kind) {
	case session.TypeCustom:
		data := new(session.Custom)
		return data, jsonx.Unmarshal(draft, data)
	case session.TypeCustomMessage:
		message := &ai.CustomMessage{Timestamp: ai.Now()}
		return &session.Message{Message: message}, jsonx.Unmarshal(draft, message)
	case session.TypeContextEdit:
		data := new(session.ContextEdit)
		if err := jsonx.Unmarshal(draft, data); err != nil {
			return nil, err
		}
		return data, r.history.checkOnBranch(data.TargetID)
	case session.TypeCompaction:
		data := &session.Compaction{FromHook: true, TokensBefore: r.contextTokens()}
		if err := jsonx.Unmarshal(draft, data); err != nil || data.FirstKeptEntryID == "" {
			return data, err
		}
		return data, r.history.checkOnBranch(data.FirstKeptEntryID)
	}
	return nil, fmt.Errorf("an extension cannot add an entry of type %q", kind)
}
