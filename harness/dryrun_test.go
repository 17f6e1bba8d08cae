package harness_test

import (
	"context"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/session"
)

func TestADryRunLeavesTheSessionAsItWas(t *testing.T) {
	f := start(t, harness.Options{}, func(api *harness.API) {
		harness.On(api, func(ctx context.Context, _ *hook.BeforeRun) error {
			s := api.Session()
			s.SetName(ctx, "named")
			s.SetActiveTools(nil)
			if _, err := s.Submit(ctx, harness.Input{Text: "more", Source: "extension"}); err != nil {
				return err
			}
			return s.SetModel(ctx, &ai.Model{Provider: "other", ID: "other"})
		})
	})
	model, entries := f.Model(), len(f.Store().Entries())
	f.must(f.DryRun(t.Context(), func(ctx context.Context, r *harness.DryRun) error {
		r.Begin(ctx, ai.NewUserMessage("go"))
		equal(t, f.Model().ID, "other")
		return nil
	}))
	f.must(f.Wait(t.Context()))
	equal(t, f.Model(), model)
	equal(t, len(f.Store().Entries()), entries)
	equal(t, len(f.ActiveTools()), 4)
	equal(t, f.seen("agent_", "model_", "session_info", "extension_error"), "")
}

func TestWhatTheUserDoesDuringADryRunStays(t *testing.T) {
	f := start(t, harness.Options{}, func(api *harness.API) {
		harness.On(api, func(ctx context.Context, _ *hook.BeforeRun) error {
			return api.Session().SetModel(ctx, &ai.Model{Provider: "other", ID: "tried"})
		})
	})
	f.must(f.DryRun(t.Context(), func(ctx context.Context, r *harness.DryRun) error {
		f.SetName(t.Context(), "renamed")
		f.must(f.SetModel(t.Context(), &ai.Model{Provider: "other", ID: "chosen"}))
		r.Begin(ctx, ai.NewUserMessage("go"))
		_, err := f.Append(t.Context(), &session.Label{TargetID: f.Store().Leaf().ID(), Label: "kept"})
		return err
	}))
	equal(t, f.Store().Name(), "renamed")
	equal(t, f.Model().ID, "chosen")
	equal(t, f.Store().Context().Model.ModelID, "chosen")
	equal(t, f.Store().Leaf().Type(), session.TypeLabel)
}
