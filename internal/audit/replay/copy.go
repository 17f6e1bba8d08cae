package replay

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

// moveToParent puts the live session where a recorded entry was appended.
func (r *Replay) moveToParent(entry *session.Entry) error {
	store, parent := r.live.Store(), r.copies[entry.Parent().ID()]
	if store.Leaf().ID() == parent {
		return nil
	}
	return store.SetLeaf(parent)
}

// copy appends a recorded entry to the live session, whose entries have ids of their own.
func (r *Replay) copy(ctx context.Context, entry *session.Entry) error {
	data, err := entry.Data()
	if err != nil {
		return fmt.Errorf("entry %s: %w", entry.ID(), err)
	}
	switch recorded := data.(type) {
	case *session.Compaction:
		changed := *recorded
		changed.FirstKeptEntryID, data = r.copies[recorded.FirstKeptEntryID], &changed
	case *session.ContextEdit:
		data = &session.ContextEdit{TargetID: r.copies[recorded.TargetID], Replacement: recorded.Replacement}
	case *session.Label:
		data = &session.Label{TargetID: r.copies[recorded.TargetID], Label: recorded.Label}
	case *session.ModelChange:
		r.useModel(ctx, recorded.Provider, recorded.ModelID)
	case *session.ThinkingLevelChange:
		_ = r.live.SetThinking(ctx, recorded.ThinkingLevel) // a level that Tau does not know changes nothing
	}
	if err := r.moveToParent(entry); err != nil {
		return err
	}
	// An entry that is not valid, such as an edit of a damaged line, had no effect in the recording either.
	_, _ = r.live.Store().Append(data)
	r.copies[entry.ID()] = r.live.Store().Leaf().ID()
	return nil
}

// useChoices selects the model and the thinking level of the branch that the live session is on.
func (r *Replay) useChoices(ctx context.Context) {
	stored := r.live.Store().Context()
	if stored.Model.ModelID != "" {
		r.useModel(ctx, stored.Model.Provider, stored.Model.ModelID)
	}
	_ = r.live.SetThinking(ctx, stored.ThinkingLevel) // no level changes nothing
}

// useModel selects a recorded model, since extensions may go by it.
func (r *Replay) useModel(ctx context.Context, provider, id string) {
	if current := r.live.Model(); current.Provider == provider && current.ID == id {
		return
	}
	model := r.space.Catalog.FindOrAssume(provider, id)
	if model == nil {
		model = &ai.Model{ID: id, Name: id, Provider: provider, Input: []string{"text", "image"}}
	}
	_ = r.live.SetModel(ctx, model) // it fails only for credentials, which a stand-in needs none of
}

// NoProvider is the provider of a stand-in. It fails any request that an extension makes itself.
func NoProvider(_ context.Context, request *ai.Request) iter.Seq[ai.Event] {
	reply := &ai.AssistantMessage{Provider: request.Model.Provider, Model: request.Model.ID, StopReason: ai.StopError, ErrorMessage: "a replay calls no model"}
	return slices.Values([]ai.Event{{Type: ai.EventStart, Message: reply}, {Type: ai.EventError, Message: reply}})
}
