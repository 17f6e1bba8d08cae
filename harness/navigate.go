package harness

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/conversation/compact"
	"github.com/tau/tau/session"
)

// Navigate moves to another entry of the session's tree, so that the
// conversation branches there. For a message of the user's it moves to just
// before it, and returns its text to edit. It fails with [ErrBusy] during a run.
func (s *Session) Navigate(ctx context.Context, targetID string, options hook.TreeOptions) (editorText string, err error) {
	err = s.tasks.whenIdle(ctx, taskNavigate, func(ctx context.Context) error {
		target, old := s.Store().Entry(targetID), s.Store().Leaf()
		if target == nil {
			return fmt.Errorf("there is no entry with the id %q", targetID)
		}
		leaf := target
		if target.Role() == "user" || target.Type() == session.TypeCustomMessage {
			leaf, editorText = target.Parent(), editableText(target.Message())
		} else if target == old {
			return nil
		}
		common, left := session.Diverge(old, target)
		before := &hook.BeforeTree{Preparation: hook.TreePreparation{
			TargetID: targetID, OldLeafID: hook.NullableID(old.ID()), CommonAncestorID: hook.NullableID(common.ID()), Entries: left, TreeOptions: options,
		}}
		if s.registry().notify(ctx, before); before.Cancel || ctx.Err() != nil {
			return ErrCancelled
		}
		summary, err := s.branchSummary(ctx, before, left)
		if err != nil {
			return err
		}
		return s.arrive(ctx, leaf, before, summary)
	})
	return editorText, err
}

// branchSummary returns the note to leave about the entries that are left, or nil for none.
func (s *Session) branchSummary(ctx context.Context, before *hook.BeforeTree, left []*session.Entry) (*session.BranchSummary, error) {
	options := before.Preparation.TreeOptions
	if !options.Summarize {
		return nil, nil
	}
	if own := before.Summary; own != nil {
		return &session.BranchSummary{FromID: string(before.Preparation.OldLeafID), Summary: own.Summary, Usage: own.Usage, Details: own.Details, FromHook: true}, nil
	}
	if err := s.checkModel(); err != nil {
		return nil, err
	}
	job := s.newSummary(SummaryRetryStart{Source: "branchSummary"})
	summary, err := job.Branch(ctx, left, compact.BranchOptions{
		Instructions: options.Instructions, Replace: options.ReplaceInstructions, ReserveTokens: s.settings().BranchSummary.ReserveTokens,
	})
	if ctx.Err() != nil {
		summary, err = nil, ErrCancelled
	}
	job.finish(err)
	return summary, err
}

func (s *Session) arrive(ctx context.Context, leaf *session.Entry, before *hook.BeforeTree, summary *session.BranchSummary) error {
	if err := s.Store().SetLeaf(leaf.ID()); err != nil {
		return err
	}
	after := &hook.Tree{OldLeafID: before.Preparation.OldLeafID}
	if summary != nil {
		after.SummaryEntry, after.FromExtension = s.history.record(summary), summary.FromHook
	}
	if label := before.Preparation.Label; label != "" {
		s.history.record(&session.Label{TargetID: cmp.Or(after.SummaryEntry.ID(), before.Preparation.TargetID), Label: label})
	}
	s.history.tellFailure(s.Store().SaveLeaf())
	after.NewLeafID = hook.NullableID(s.Store().Leaf().ID())
	s.bus.publish(&Reset{Reason: "tree"})
	s.registry().notify(ctx, after)
	return nil
}
