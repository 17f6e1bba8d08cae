package harness_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/session"
)

func (f *fixture) userEntry(n int) string {
	users := slices.DeleteFunc(slices.Clone(f.Store().Entries()), func(e *session.Entry) bool { return e.Role() != "user" })
	return users[n].ID()
}

func TestExtensionsAreLoadedAgainForEachMove(t *testing.T) {
	var log []string
	f := start(t, harness.Options{}, func(api *harness.API) {
		harness.On(api, func(_ context.Context, e *hook.SessionStart) error { log = append(log, "+"+e.Reason); return nil })
		harness.On(api, func(_ context.Context, e *hook.SessionShutdown) error { log = append(log, "-"+e.Reason); return nil })
	})
	ctx := t.Context()
	f.prompt("alpha")
	f.prompt("beta")
	first := f.Store().Path()
	text, err := f.Fork(ctx, f.userEntry(1))
	f.must(err)
	equal(t, text, "beta")
	f.must(f.NewSession(ctx, "", nil))
	f.must(f.Switch(ctx, first))
	f.must(f.Switch(ctx, first))
	f.must(f.Reload(ctx))
	f.prompt("gamma")
	equal(t, f.Store().Path(), first)
	wantIn(t, f.sent(), "alpha", "beta")
	f.must(f.Close(ctx))
	equal(t, strings.Join(log, " "), "+startup -fork +fork -new +new -resume +resume -resume +resume -reload +reload -quit")
	if _, err := f.Prompt(ctx, "late"); !errors.Is(err, harness.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestAMoveThatFailsOrIsVetoedChangesNothing(t *testing.T) {
	f := start(t, harness.Options{}, func(api *harness.API) {
		harness.On(api, func(_ context.Context, e *hook.BeforeSwitch) error { e.Cancel = e.Reason == "new"; return nil })
	})
	f.prompt("alpha")
	if err := f.NewSession(t.Context(), "", nil); !errors.Is(err, harness.ErrCancelled) {
		t.Errorf("got %v", err)
	}
	if err := f.Switch(t.Context(), "absent.jsonl"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	f.prompt("beta")
	wantIn(t, f.sent(), "alpha")
}

func TestSwitchTakesUpTheSessionsFolder(t *testing.T) {
	f := start(t, harness.Options{}, nil)
	other := t.TempDir()
	testenv.WriteFiles(t, other, map[string]string{"AGENTS.md": "rules of the other project"})
	stored, err := session.New(session.Options{CWD: other, Dir: t.TempDir()})
	f.must(err)
	_, err = stored.AppendMessage(ai.NewUserMessage("elsewhere"))
	f.must(errors.Join(err, stored.Close()))
	f.must(f.Switch(t.Context(), stored.Path()))
	f.prompt("go")
	equal(t, f.Dir(), other)
	wantIn(t, f.sent(), "elsewhere", "rules of the other project")
}

func TestNavigateBranchesWithASummary(t *testing.T) {
	f := start(t, harness.Options{}, nil)
	f.prompt("trunk")
	f.prompt("dead end")
	f.model.Plan(aitest.Say("what was tried"))
	text, err := f.Navigate(t.Context(), f.userEntry(1), hook.TreeOptions{Summarize: true, Label: "here"})
	f.must(err)
	equal(t, text, "dead end")
	f.prompt("other way")
	wantIn(t, f.sent(), "trunk", "what was tried", "!dead end")

	f.model.Plan(aitest.Hang("half"))
	f.submitUntil("busy", "message_update")
	if _, err := f.Navigate(t.Context(), f.userEntry(0), hook.TreeOptions{}); !errors.Is(err, harness.ErrBusy) {
		t.Errorf("got %v", err)
	}
}

func TestTrustIsSettledBeforeTheProjectCounts(t *testing.T) {
	for name, c := range map[string]struct {
		extensionSays string
		userSays      bool
		want          string
	}{
		"the user agrees":      {"undecided", true, "project prompt"},
		"the user declines":    {"undecided", false, "!project prompt"},
		"an extension decides": {"no", true, "!project prompt"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			testenv.WriteFiles(t, dir, map[string]string{".pi/SYSTEM.md": "project prompt"})
			f := prepare(t, harness.Options{Dir: dir}, func(api *harness.API) {
				harness.On(api, func(_ context.Context, e *hook.ProjectTrust) error { e.Trusted = c.extensionSays; return nil })
			})
			wantIn(t, f.SystemPrompt(), "!project prompt")
			f.must(f.Start(t.Context(), harness.Frontend{AskTrust: func(_ context.Context, _ string, files []string) bool {
				wantIn(t, strings.Join(files, ""), filepath.Join(dir, ".pi", "SYSTEM.md"))
				return c.userSays
			}}))
			f.prompt("go")
			wantIn(t, f.sent(), c.want)
		})
	}
}
