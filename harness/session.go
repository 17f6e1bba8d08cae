package harness

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/conversation/backstage"
	"github.com/tau/tau/internal/conversation/supervise"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/session"
)

// Session is a live conversation. It stays the same value when it moves to
// another stored session. It is safe for concurrent use.
//
// The session itself has no lock. Each of its parts guards its own state, and
// none holds its lock while an extension's code runs, because that code may call
// any method of the session. Work that needs the conversation to itself, such as
// a run or a compaction, lines up in the task queue instead.
type Session struct {
	internals
	options Options
	life    context.Context // ends with Close
	end     context.CancelFunc
	closing sync.Once

	user      user
	loader    loader
	bus       bus
	tasks     taskQueue
	loop      agent.Agent
	history   history
	budget    supervise.Budget
	inbox     inbox
	models    modelChoice
	prompter  prompter
	recorder  recorder
	calls     toolCalls
	warmer    warmer
	jobs      *sessionJobs
	compactor compactor
}

// Open returns a session that is ready for prompts and has no user to ask.
// It is [New] and [Session.Start]; use those to see the events of the start.
func Open(ctx context.Context, options Options) (*Session, error) {
	s, err := New(options)
	if err != nil {
		return nil, err
	}
	if err := s.Start(ctx, Frontend{}); err != nil {
		return nil, errors.Join(err, s.Close(ctx))
	}
	return s, nil
}

// New reads the configuration and returns a session that can be looked at and
// subscribed to. It runs no extension, and refuses work with [ErrNotStarted]
// until [Session.Start] has been called. Most programs want [Open].
func New(options Options) (*Session, error) {
	if err := options.Select.check(); err != nil {
		return nil, err
	}
	s := &Session{options: options}
	s.internals = backstage.Hold(access{s})
	s.loader.session, s.models.session, s.prompter.session = s, s, s
	s.calls.session, s.compactor.session, s.warmer.session = s, s, s
	s.life, s.end = context.WithCancel(context.Background())
	s.budget.MaxTurns, s.budget.MaxCost = options.MaxTurns, options.MaxCost
	s.history = history{store: s.Store, bus: &s.bus, budget: &s.budget}
	s.recorder.history = s.history
	s.loop.Provider, s.loop.History = s, s.history
	s.inbox.steering, s.inbox.followUps, s.inbox.bus = &s.loop.Steering, &s.loop.FollowUps, &s.bus
	s.jobs = newSessionJobs(s)

	space, err := s.loader.openWorkspace(options.Dir, options.Store)
	if err != nil {
		return nil, err
	}
	s.loader.space.Store(space)
	store := options.Store
	if store == nil {
		if store, err = session.New(s.loader.storeOptions()); err != nil {
			return nil, err
		}
	}
	s.loader.store.Store(store)
	s.loader.loaded.Store(newRegistry("startup"))
	_, _ = s.models.choose("startup") // only a first guess: an extension may bring the model, so Start reports faults
	return s, nil
}

// Start settles whether the project is trusted, loads the extensions and picks
// the model. Input that comes meanwhile waits for that. Having no model is no
// error until a run needs one. A session starts only once.
func (s *Session) Start(ctx context.Context, frontend Frontend) error {
	t, err := s.tasks.start(ctx)
	if err != nil {
		return err
	}
	s.user.frontend.Store(&frontend)
	return s.tasks.perform(t, func(ctx context.Context) error {
		return s.loader.load(ctx, &hook.SessionStart{Reason: "startup"})
	})
}

// Close aborts what is under way, ends the commands that yielded, shuts the extensions
// down and closes the stored session. If ctx ends first, it stops waiting for them.
func (s *Session) Close(ctx context.Context) error {
	var errs []error
	s.closing.Do(func() {
		s.tasks.close()
		_ = s.Wait(ctx) // what follows is due in any case
		s.jobs.close()
		s.registry().shutDown(ctx, &hook.SessionShutdown{Reason: "quit"})
		s.end()
		for _, extension := range s.options.Extensions {
			if closer, ok := extension.(io.Closer); ok {
				errs = append(errs, closer.Close())
			}
		}
		s.workspace().Auth.Close()
		errs = append(errs, s.Store().Close())
	})
	return errors.Join(errs...)
}

// Subscribe calls subscriber with every event from now on, in order, until
// unsubscribe is called. Calls never overlap and the session waits for each, so
// a subscriber must be quick. It may read from the session and abort it, but
// must leave other changes to another goroutine.
func (s *Session) Subscribe(subscriber func(Event)) (unsubscribe func()) {
	return s.bus.subscribe(subscriber)
}

// Store returns the stored session. Change it through the methods of s, so that subscribers know.
func (s *Session) Store() *session.Session { return s.loader.store.Load() }

func (s *Session) workspace() *workspace.Workspace { return s.loader.space.Load() }

func (s *Session) settings() *config.Settings { return s.workspace().Settings.Get() }

func (s *Session) registry() *registry { return s.loader.loaded.Load() }

// Warn tells the user something, in every mode.
func (s *Session) Warn(message string) { s.bus.publish(&Warning{Message: message}) }
