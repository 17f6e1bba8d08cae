package tshost

import (
	"context"
	"errors"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/tshost/ipc"
	"github.com/tau/tau/internal/tshost/piapi"
	"github.com/tau/tau/session"
)

func (s *sessionObject) controlMethods() ipc.Object {
	models, _ := s.process.Conn.Expose(piapi.Models(s.process.Conn, s.workspace, s.Session))
	return ipc.Object{ // protocol: <session>
		"models":        ipc.Getter(func() string { return models }),
		"abort":         ipc.Setter(func(struct{}) { s.Abort() }),
		"shutdown":      ipc.Setter(func(struct{}) { s.shutdown() }),
		"compact":       ipc.Func(s.Compact),
		"waitForIdle":   ipc.Action(s.waitForIdle),
		"reload":        ipc.Action(func(ctx context.Context, _ struct{}) error { return s.Reload(ctx) }),
		"newSession":    cancellable(s.newSession),
		"fork":          cancellable(s.fork),
		"switchSession": cancellable(s.switchSession),
		"navigateTree":  cancellable(s.navigate),
	}
}

func (s *sessionObject) shutdown() {
	if request := s.Frontend().Shutdown; request != nil {
		request()
	}
}

func (s *sessionObject) waitForIdle(ctx context.Context, _ struct{}) error {
	s.deliveries.await(ctx)
	return s.Wait(ctx)
}

// A move says where to go.
type move struct {
	Parent   string `json:"parentSession"`
	Setup    string `json:"setup"` // the object that fills a new session
	EntryID  string `json:"entryId"`
	Position string `json:"position"`
	Path     string `json:"path"`
	TargetID string `json:"targetId"`
	hook.TreeOptions
}

// cancellable adapts a move, whose result is whether an extension cancelled it.
func cancellable(do func(context.Context, move) error) ipc.Typed[move, bool] {
	return ipc.Func(func(ctx context.Context, m move) (bool, error) {
		err := do(ctx, m)
		if errors.Is(err, harness.ErrCancelled) {
			return true, nil
		}
		return false, err
	})
}

func (s *sessionObject) newSession(ctx context.Context, m move) error {
	return s.NewSession(ctx, m.Parent, func(store *session.Session) error {
		if m.Setup == "" {
			return nil
		}
		log, remove := s.process.Logs.Lend(store, nil)
		defer remove()
		return s.process.Conn.Call(ctx, m.Setup+".setup", log, nil)
	})
}

func (s *sessionObject) fork(ctx context.Context, m move) error {
	if m.Position == "at" {
		return s.Clone(ctx, m.EntryID)
	}
	return s.offer(s.Fork(ctx, m.EntryID))
}

func (s *sessionObject) switchSession(ctx context.Context, m move) error {
	s.process.Logs.Release(s.workspace().Path(m.Path))
	return s.Switch(ctx, m.Path)
}

func (s *sessionObject) navigate(ctx context.Context, m move) error {
	return s.offer(s.Navigate(ctx, m.TargetID, m.TreeOptions))
}

// offer puts the message that a move went back to into the user's editor.
func (s *sessionObject) offer(text string, err error) error {
	if err == nil && text != "" && inTerminal(s.Session) {
		s.Show(&harness.EditorText{Text: text})
	}
	return err
}
