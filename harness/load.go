package harness

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/conversation/backstage"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/session"
)

// loader holds what a session replaces when it moves or reloads, and does the replacing.
//
// That happens only in a task, so a run sees the same workspace, store and
// registry from its start to its end. Code outside a task may see them change
// between two calls, and must not keep them.
type loader struct {
	session *Session
	space   atomic.Pointer[workspace.Workspace]
	store   atomic.Pointer[session.Session]
	loaded  atomic.Pointer[registry]
}

func (l *loader) openWorkspace(dir string, store *session.Session) (*workspace.Workspace, error) {
	s := l.session
	if dir == "" && store != nil {
		if dir = store.Header().CWD; folderIsGone(store) {
			return nil, fmt.Errorf("the session's folder %s is gone; tau --fork %s continues it in this one", dir, store.Path())
		}
	}
	return workspace.Open(workspace.Options{
		Dir: dir, AgentDir: s.options.AgentDir, Settings: s.options.Settings, Trust: s.options.Trust, Env: s.options.Env,
		Resources: workspace.Resources(s.options.Resources), Protocols: s.options.Protocols,
	})
}

func folderIsGone(store *session.Session) bool {
	dir := store.Header().CWD
	return dir != "" && !fspath.IsDir(dir)
}

// SessionDir returns the folder in which this project's new sessions are stored.
func (s *Session) SessionDir() string { return s.workspace().SessionDir(s.options.SessionDir) }

func (l *loader) storeOptions() session.Options {
	s := l.session
	if s.options.Ephemeral {
		return session.Options{CWD: s.Dir()}
	}
	return session.Options{CWD: s.Dir(), Dir: s.SessionDir()}
}

// load brings up the extensions for the current workspace and store.
func (l *loader) load(ctx context.Context, start *hook.SessionStart) error {
	s := l.session
	// Input waits on this registry, so it is released last, and on every path.
	registry := s.registry()
	defer registry.release()
	l.settleTrust(ctx)
	s.workspace().Auth.OnNotice(s.Warn)
	s.workspace().ForgetProviders()
	s.workspace().MCPServers.Reset()
	s.bus.publish(&Reset{Reason: start.Reason})
	registry.fill(ctx, s)
	warnings, err := s.models.choose(start.Reason)
	s.models.update(s.models.learned(ctx, s.Model()))
	if notice, due := s.models.guessNotice(); due {
		warnings = append(warnings, notice)
	}
	if s.Store().Source() == "" && len(s.history.Messages()) == 0 {
		s.models.record(s.history) // as in Pi, extensions find a leaf from the start
	}
	registry.release()
	for _, warning := range append(s.workspace().Problems(), warnings...) {
		s.Warn(warning)
	}
	l.warnOfMissing()
	s.history.tellNotices()
	if unmet := s.workspace().Unmet(); start.Reason == "startup" {
		err = errors.Join(err, unmet)
	} else if unmet != nil {
		s.Warn(unmet.Error())
	}
	if err != nil || s.user.purpose == backstage.ToList {
		return err
	}
	registry.started.Store(s.user.purpose == backstage.ToRun)
	s.notifyOutsideRun(ctx, start)
	l.discoverResources(ctx, start.Reason)
	s.recorder.picked.Store(false)
	l.nameUnused(registry.tools, start.Reason)
	s.relay(ctx, &Ready{})
	return nil
}

func (l *loader) discoverResources(ctx context.Context, reason string) {
	s := l.session
	if reason != "reload" {
		reason = "startup"
	}
	event := &hook.DiscoverResources{Dir: s.Dir(), Reason: reason}
	s.notifyOutsideRun(ctx, event)
	for _, problem := range s.workspace().AddResources(event.SkillPaths, event.PromptPaths, event.ThemePaths) {
		s.Warn(problem)
	}
}

// settleTrust decides about a project that no flag and no saved choice covers.
func (l *loader) settleTrust(ctx context.Context) {
	s := l.session
	space := s.workspace()
	files := space.Undecided()
	if len(files) == 0 {
		return
	}
	registry := newRegistry("trust")
	registry.fill(ctx, s)
	event := &hook.ProjectTrust{Dir: space.Dir}
	registry.notify(ctx, event)
	trusted, ask := false, s.Frontend().AskTrust
	switch policy := s.settings().DefaultProjectTrust; {
	case event.Decided():
		trusted = event.Trusted == "yes"
	case policy == "never" || policy == "always" && registry.missing.check() == nil: // a missing extension might have refused
		trusted = policy == "always"
	case ask != nil:
		trusted = ask(ctx, space.Dir, files)
	default:
		s.Warn("This project is not trusted, so its .pi folder is ignored. Pass --approve to use it.")
	}
	if err := space.Decide(trusted, event.Decided() && event.Remember); err != nil {
		s.Warn(err.Error())
	}
}

// loadedRegistry waits until the extensions have registered what they add.
func (l *loader) loadedRegistry(ctx context.Context) (*registry, error) {
	s := l.session
	if s.life.Err() != nil {
		return nil, ErrClosed
	} else if err := s.tasks.check(); errors.Is(err, ErrNotStarted) && !s.user.startExpected.Load() {
		return nil, err
	}
	registry := s.registry()
	select {
	case <-registry.filled:
		return registry, nil
	case <-s.life.Done():
		return nil, ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
