package harness_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/session"
)

func TestWorkIsRefusedBeforeTheStartAndAfterTheClose(t *testing.T) {
	f, ctx := prepare(t, harness.Options{}, nil), t.Context()
	refused := func(want error) {
		t.Helper()
		_, prompt := f.Prompt(ctx, "go")
		_, compact := f.Compact(ctx, "")
		_, bash := f.Bash(ctx, "true", false, nil)
		_, navigate := f.Navigate(ctx, "", hook.TreeOptions{})
		send := f.Send(ctx, &ai.CustomMessage{}, harness.SendAndRun, "")
		for i, err := range []error{prompt, compact, bash, navigate, send, f.Reload(ctx), f.NewSession(ctx, "", nil)} {
			if !errors.Is(err, want) {
				t.Errorf("call %d: got %v, want %v", i, err, want)
			}
		}
	}
	refused(harness.ErrNotStarted)
	f.must(f.Start(ctx, harness.Frontend{}))
	wantIn(t, fmt.Sprint(f.Start(ctx, harness.Frontend{})), "already")
	f.prompt("go")
	f.must(f.Close(ctx))
	refused(harness.ErrClosed)
	equal(t, f.Start(ctx, harness.Frontend{}), harness.ErrClosed)
}

func TestAbortFreesASessionFromAStuckHandler(t *testing.T) {
	f := start(t, harness.Options{}, func(api *harness.API) {
		stuck := func(ctx context.Context) error {
			api.Session().Abort()
			<-ctx.Done()
			return nil
		}
		harness.On(api, func(ctx context.Context, _ *hook.SessionStart) error { return stuck(ctx) })
		harness.On(api, func(ctx context.Context, _ *hook.Settled) error { return stuck(ctx) })
	})
	equal(t, f.prompt("go"), "done")
}

func TestASessionWhoseFolderIsGoneContinuesInACopy(t *testing.T) {
	f, agreed := prepare(t, harness.Options{}, nil), false
	f.must(f.Start(t.Context(), harness.Frontend{Mode: "tui", Ask: func(context.Context, harness.Dialog) (string, bool) { return "", agreed }}))
	stored, err := session.New(session.Options{CWD: filepath.Join(t.TempDir(), "renamed"), Dir: t.TempDir()})
	f.must(err)
	_, err = stored.AppendMessage(ai.NewUserMessage("earlier"))
	f.must(errors.Join(err, stored.Close()))
	equal(t, f.Switch(t.Context(), stored.Path()), harness.ErrCancelled)
	agreed = true
	f.must(f.Switch(t.Context(), stored.Path()))
	f.prompt("go")
	wantIn(t, f.sent(), "earlier")
	equal(t, f.Store().Header().ParentSession, stored.Path())
	equal(t, f.Store().Header().CWD, f.Dir())
}
