package live

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/session"
)

func TestASessionOutlastsItsRunAndThenLetsGo(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		model := aitest.NewProvider(aitest.Reply{Content: ai.TextContents("late answer"), Wait: release})
		options := harness.Options{AgentDir: dir, Provider: model, FixedModel: aitest.Model()}
		pool := NewPool(Config{
			Options: app.Options{Options: options}, Viewing: options, Warn: func(message string) { t.Error(message) },
		})
		defer pool.Close()
		store, _ := session.New(session.Options{CWD: dir, Dir: dir})
		l, err := pool.Add(store)
		if err != nil {
			t.Fatal(err)
		}
		wantOpen := func(after time.Duration, want int) {
			t.Helper()
			time.Sleep(after)
			if got := len(pool.Sessions()); got != want {
				t.Fatalf("%d sessions, want %d", got, want)
			}
		}
		wantOpen(keepUnsaved/2, 1)

		err = l.Do(t.Context(), func(ctx context.Context, s *app.Session) error {
			_, err := s.Submit(ctx, harness.Input{Text: "go"})
			return err
		})
		if wantOpen(2*keepUnsaved, 1); err != nil {
			t.Fatal(err)
		}
		close(release)
		wantOpen(2*keepUnused, 0)
		if session.InUse(store.Path()) {
			t.Error("the file is still held")
		}

		l, leave, err := pool.Watch(store.Path())
		if err != nil {
			t.Fatal(err)
		}
		wantOpen(10*keepUnused, 1)
		if got := l.backing.Load().store().Leaf().Role(); got != "assistant" || session.InUse(store.Path()) {
			t.Errorf("the session ends with %q, or looking at it holds the file", got)
		}
		leave()
		wantOpen(2*keepUnused, 0)
	})
}
