package harness_test

import (
	"context"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/backstage"
)

func TestARehearsalLeavesTheSessionAsItWas(t *testing.T) {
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
	f.must(backstage.Of(f.Session).Rehearse(t.Context(), func(ctx context.Context, r backstage.Rehearsal) error {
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
