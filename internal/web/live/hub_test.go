package live

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/session"
)

func TestRoomOutlastsItsRunAndThenLetsGo(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		model := aitest.NewProvider(aitest.Reply{Content: ai.TextContents("late answer"), Wait: release})
		options := harness.Options{AgentDir: dir, Provider: model, FixedModel: aitest.Model()}
		hub := NewHub(Config{
			Options: func() (harness.Options, error) { return options, nil }, Viewing: options, Warn: func(message string) { t.Error(message) },
		})
		defer hub.Close()
		store, _ := session.New(session.Options{CWD: dir, Dir: dir})
		room, err := hub.Host(store)
		if err != nil {
			t.Fatal(err)
		}
		wantRooms := func(after time.Duration, want int) {
			t.Helper()
			time.Sleep(after)
			if got := len(hub.Rooms()); got != want {
				t.Fatalf("%d rooms, want %d", got, want)
			}
		}
		wantRooms(lingerUnsaved/2, 1)

		err = room.Do(t.Context(), func(ctx context.Context, s *harness.Session) error {
			_, err := s.Submit(ctx, harness.Input{Text: "go"})
			return err
		})
		if wantRooms(2*lingerUnsaved, 1); err != nil {
			t.Fatal(err)
		}
		close(release)
		wantRooms(2*linger, 0)
		if session.InUse(store.Path()) {
			t.Error("the file is still held")
		}

		room, leave, err := hub.Visit(store.Path())
		if err != nil {
			t.Fatal(err)
		}
		wantRooms(10*linger, 1)
		if got := room.opened.Load().store().Leaf().Role(); got != "assistant" || session.InUse(store.Path()) {
			t.Errorf("the session ends with %q, or looking at it holds the file", got)
		}
		leave()
		wantRooms(2*linger, 0)
	})
}
