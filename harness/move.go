package harness

import (
	"context"
	"errors"
	"fmt"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/session"
)

// NewSession moves to an empty session, aborting any run. Parent, if not empty,
// is the file to record as its origin. Setup, if not nil, can fill it before extensions see it.
func (s *Session) NewSession(ctx context.Context, parent string, setup func(*session.Session) error) error {
	before := &hook.BeforeSwitch{Reason: "new"}
	return s.loader.move(ctx, "new", before, &before.Veto, func() (*session.Session, error) {
		options := s.loader.storeOptions()
		options.ParentSession = parent
		store, err := session.New(options)
		if err != nil || setup == nil {
			return store, err
		}
		if err := setup(store); err != nil {
			return nil, errors.Join(err, store.Close())
		}
		return store, nil
	})
}

// Switch moves to the session in a file, and to its working directory, aborting any run.
func (s *Session) Switch(ctx context.Context, path string) error {
	path = s.workspace().Path(path)
	before := &hook.BeforeSwitch{Reason: "resume", TargetFile: path}
	return s.loader.move(ctx, "resume", before, &before.Veto, func() (*session.Session, error) {
		if path == s.Store().Path() {
			return s.Store(), nil // opening it again would make this process a second writer
		}
		return s.loader.openToResume(ctx, path)
	})
}

// openToResume offers a user at the terminal a copy, in this folder, of a session whose own is gone.
func (l *loader) openToResume(ctx context.Context, path string) (*session.Session, error) {
	store, err := session.Open(path)
	if err != nil || !folderIsGone(store) || l.session.Frontend().Mode != "tui" {
		return store, err
	}
	defer store.Close()
	question := Dialog{Kind: DialogConfirm, Title: "The session's folder is gone", Message: "It was " + store.Header().CWD + ". Continue in a copy of the session, in this folder?"}
	if _, yes := l.session.Ask(ctx, question); !yes {
		return nil, ErrCancelled
	}
	return store.Copy(l.storeOptions())
}

// Fork moves to a new session that holds the branch up to, but without, a
// user's message, aborting any run. It returns that message's text.
func (s *Session) Fork(ctx context.Context, entryID string) (string, error) {
	entry := s.Store().Entry(entryID)
	if entry == nil || entry.Role() != "user" {
		return "", fmt.Errorf("there is no user message with the id %q to fork from", entryID)
	}
	return editableText(entry.Message()), s.loader.fork(ctx, &hook.BeforeFork{EntryID: entryID, Position: "before"}, entry.Parent().ID())
}

// Clone moves to a new session that holds the branch up to an entry, or with ""
// the current branch, aborting any run.
func (s *Session) Clone(ctx context.Context, entryID string) error {
	if entryID == "" {
		if len(s.history.Messages()) == 0 {
			return errors.New("there is nothing to clone yet")
		}
		entryID = s.Store().Leaf().ID()
	}
	if s.Store().Entry(entryID) == nil {
		return fmt.Errorf("there is no entry with the id %q", entryID)
	}
	return s.loader.fork(ctx, &hook.BeforeFork{EntryID: entryID, Position: "at"}, entryID)
}

func (l *loader) fork(ctx context.Context, before *hook.BeforeFork, leaf string) error {
	return l.move(ctx, "fork", before, &before.Veto, func() (*session.Session, error) {
		return l.session.Store().Fork(leaf, l.storeOptions())
	})
}

// Reload reads the settings, resources and extensions again, and keeps the
// conversation. It fails with [ErrBusy] during a run.
func (s *Session) Reload(ctx context.Context) error {
	if _, err := s.loader.loadedRegistry(ctx); err != nil {
		return err
	}
	return s.tasks.whenIdle(context.WithoutCancel(ctx), taskLoad, func(ctx context.Context) error {
		s.registry().shutDown(ctx, &hook.SessionShutdown{Reason: "reload"})
		s.loader.loaded.Store(s.registry().next("reload"))
		s.workspace().Reload()
		return s.loader.load(ctx, &hook.SessionStart{Reason: "reload"})
	})
}

// move replaces the stored session by the one that open gives, unless an extension objects.
// If open fails, nothing has changed but that a run was aborted.
func (l *loader) move(ctx context.Context, reason string, before Event, veto *hook.Veto, open func() (*session.Session, error)) error {
	s := l.session
	registry, err := l.loadedRegistry(ctx)
	if err != nil {
		return err
	}
	if registry.notify(ctx, before); veto.Cancel || ctx.Err() != nil {
		return ErrCancelled
	}
	// The caller may be an extension that the move unloads, so its context must not stop it halfway.
	return s.tasks.interrupt(context.WithoutCancel(ctx), taskLoad, func(ctx context.Context) error {
		old := s.Store()
		store, err := open()
		if err != nil {
			return err
		}
		space, err := l.workspaceFor(store, reason)
		if err != nil {
			return errors.Join(err, store.Close())
		}
		s.registry().shutDown(ctx, &hook.SessionShutdown{Reason: reason, TargetFile: store.Path()})
		l.loaded.Store(s.registry().next(reason))
		s.inbox.clear()
		s.inbox.nextPrompt.drain()
		l.space.Store(space)
		l.store.Store(store)
		if old != store {
			if err := old.Close(); err != nil {
				s.Warn(err.Error())
			}
		}
		return l.load(ctx, &hook.SessionStart{Reason: reason, PreviousFile: old.Path()})
	})
}

func (l *loader) workspaceFor(store *session.Session, reason string) (*workspace.Workspace, error) {
	s := l.session
	if dir := store.Header().CWD; reason == "resume" && store != s.Store() && dir != "" && dir != s.Dir() {
		return l.openWorkspace("", store)
	}
	s.workspace().Reload()
	return s.workspace(), nil
}

// editableText returns what goes back into the user's editor when the session returns to before a message.
func editableText(message ai.Message) string {
	switch message := message.(type) {
	case *ai.UserMessage:
		return message.Content.Text()
	case *ai.CustomMessage:
		return message.Content.Text()
	}
	return ""
}
