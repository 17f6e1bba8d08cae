package host

import (
	"context"
	"errors"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/ext/host/piapi"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/session"
)

func (s *sessionObject) controlMethods() protocol.Object {
	models, _ := s.process.Conn.Expose(piapi.Models(s.process.Conn, s.workspace, s.Session))
	return protocol.Object{ // protocol: <session>
		"models":        protocol.Getter(func() string { return models }),
		"abort":         protocol.Setter(func(struct{}) { s.Abort() }),
		"shutdown":      protocol.Setter(func(struct{}) { s.shutdown() }),
		"compact":       protocol.Func(s.Compact),
		"waitForIdle":   protocol.Action(s.waitForIdle),
		"reload":        protocol.Action(func(ctx context.Context, _ struct{}) error { return s.Reload(ctx) }),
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
func cancellable(do func(context.Context, move) error) protocol.Typed[move, bool] {
	return protocol.Func(func(ctx context.Context, m move) (bool, error) {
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
