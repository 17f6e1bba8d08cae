package live

import (
	"context"
	"errors"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/session"
)

// maxShellOutput is how much of a running command's latest output shows, in bytes.
const maxShellOutput = 16 << 10

// Task is something to do with a session that has started.
type Task func(context.Context, *harness.Session) error

// Do wakes the room and runs a task. Only [Room.Abort] ends the task's context,
// so closing the page stops nothing. Its error becomes a notice if ctx has ended.
func (r *Room) Do(ctx context.Context, task Task) error {
	err := r.enlist(task)()
	if ctx.Err() != nil {
		r.report(err)
	}
	return err
}

// Go is like [Room.Do], but returns once the room is awake. It is for tasks of
// any length, since browsers allow few open requests to one server.
func (r *Room) Go(task Task) error {
	if err := r.Wake(); err != nil {
		return err
	}
	run := r.enlist(task)
	go func() { r.report(run()) }()
	return nil
}

// enlist counts a task as the room's activity, and returns the function that runs it.
func (r *Room) enlist(task Task) func() error {
	ctx, cancel := context.WithCancel(r.hub.life)
	r.update(func(s *State) { r.tasks[&cancel] = true; s.Epoch++ })
	return func() error {
		defer r.update(func(s *State) { delete(r.tasks, &cancel); s.Epoch++ })
		defer cancel()
		s, err := r.wake()
		if err == nil {
			err = r.awaitStart(ctx)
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

func (r *Room) report(err error) {
	if err != nil && !errors.Is(err, harness.ErrCancelled) {
		r.Tell(Notice{Level: "error", Text: err.Error()})
	}
}

func (r *Room) awaitStart(ctx context.Context) error {
	r.mu.Lock()
	started := r.started
	r.mu.Unlock()
	select {
	case <-started:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Shell starts a command of the user's, whose output shows as it comes.
func (r *Room) Shell(command string, hidden bool) error {
	return r.Go(func(ctx context.Context, s *harness.Session) error {
		var output string
		show := func(more string) {
			r.update(func(state *State) {
				output += more
				output = output[max(0, len(output)-maxShellOutput):]
				state.Shell = &ai.BashMessage{Command: command, Output: output, ExcludeFromContext: hidden}
			})
		}
		show("")
		defer r.update(func(state *State) { state.Shell = nil })
		_, err := s.Bash(ctx, command, hidden, show)
		return err
	})
}

// Abort stops all that the session is doing.
func (r *Room) Abort() {
	r.mu.Lock()
	for cancel := range r.tasks {
		(*cancel)()
	}
	r.mu.Unlock()
	if s := r.opened.Load().running; s != nil {
		s.Abort()
	}
}

// Rehearse runs a task that changes nothing, once the session is idle. If a
// terminal has the session, the task gets a copy with extensions of its own.
func (r *Room) Rehearse(ctx context.Context, task Task) error {
	for changed := r.Changed(); r.State().Activity != ""; changed = r.Changed() {
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if err := r.Do(ctx, task); !errors.Is(err, ErrElsewhere) {
		return err
	}
	view, err := session.View(r.Path())
	if err != nil {
		return err
	}
	s, err := r.hub.newSession(view)
	if err != nil {
		return err
	}
	defer r.closeSession(s)
	backstage.Of(s).SetVisit(backstage.VisitStart)
	if err := s.Start(ctx, r.frontend(s)); err != nil {
		return err
	}
	return task(ctx, s)
}
