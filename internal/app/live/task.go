package live

import (
	"context"
	"errors"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
)

// Task is something to do with a session that has started.
type Task func(context.Context, *app.Session) error

// Do holds the session and runs a task. Only [Session.Abort] ends the task's context,
// so closing the watcher stops nothing. Its error becomes a notice if ctx has ended.
func (l *Session) Do(ctx context.Context, task Task) error {
	err := l.register(task)()
	if ctx.Err() != nil {
		l.report(err)
	}
	return err
}

// Go is like [Session.Do], but returns once the session is held. It is for tasks of
// any length, since browsers allow few open requests to one server.
func (l *Session) Go(task Task) error {
	if err := l.Hold(); err != nil {
		return err
	}
	run := l.register(task)
	go func() { l.report(run()) }()
	return nil
}

// register counts a task as the session's activity, and returns the function that runs it.
func (l *Session) register(task Task) func() error {
	ctx, cancel := context.WithCancel(l.pool.life)
	l.update(func(s *State) { l.tasks[&cancel] = true; s.Version++ })
	return func() error {
		defer l.update(func(s *State) { delete(l.tasks, &cancel); s.Version++ })
		defer cancel()
		s, err := l.hold()
		if err == nil {
			err = l.awaitStart(ctx)
		}
		if err == nil {
			err = task(ctx, s)
		}
		if err != nil && ctx.Err() != nil {
			return harness.ErrCancelled
		}
		return err
	}
}

func (l *Session) report(err error) {
	if err != nil && !errors.Is(err, harness.ErrCancelled) {
		l.Tell("error", err.Error())
	}
}

func (l *Session) awaitStart(ctx context.Context) error {
	l.mu.Lock()
	started := l.started
	l.mu.Unlock()
	select {
	case <-started:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Abort stops all that the session is doing.
func (l *Session) Abort() {
	l.mu.Lock()
	for cancel := range l.tasks {
		(*cancel)()
	}
	l.mu.Unlock()
	if s := l.backing.Load().running; s != nil {
		s.Abort()
	}
}

// DryRun runs a task that changes nothing, once the session is idle. If a
// terminal has the session, the task gets a copy with extensions of its own.
func (l *Session) DryRun(ctx context.Context, task Task) error {
	for changed := l.Changed(); l.State().Activity != ""; changed = l.Changed() {
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if err := l.Do(ctx, task); !errors.Is(err, ErrElsewhere) {
		return err
	}
	s, err := l.copy()
	if err != nil {
		return err
	}
	defer l.closeSession(s)
	s.InspectOnly()
	if err := s.Start(ctx, l.frontend(s)); err != nil {
		return err
	}
	return task(ctx, s)
}
