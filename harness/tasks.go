package harness

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
)

type taskKind int

const (
	taskRun taskKind = iota
	taskCompact
	taskNavigate
	taskLoad
)

// A task is a piece of work that has the conversation to itself.
type task struct {
	kind   taskKind
	ctx    context.Context
	cancel context.CancelFunc
	done   chan struct{}
	after  *task // the task to wait for
	// settling marks a run that takes no more messages. The session counts as idle.
	settling bool
}

// taskQueue holds the tasks of a session. It keeps five invariants.
//
// Only one task works at a time, in the order in which tasks were asked for.
// Each waits for the one in front of it, so the conversation, the loop and the
// recorder need no lock of their own. Without this, a compaction could rewrite
// the context while a run was appending to it.
//
// Asking for a task never blocks; only [taskQueue.perform] waits. An extension may
// start a run from a handler that is part of the current task. If asking waited
// for that task to end, the handler would be waiting for itself.
//
// A message for a running agent is either seen by that run or starts the next
// one. A sender queues its message while holding mu ([taskQueue.startOrJoin]), and
// a run looks at the queue and marks itself as settling while holding mu too
// ([taskQueue.settleUnless]). If the two could interleave, a message could arrive
// just after the run's last look, and stay in the queue with nobody to read it.
//
// Tasks are accepted only after start and before close. The first task is
// therefore always the loading of extensions, so no run begins without its gates,
// and a handler of the last run cannot start another while the session shuts down.
//
// An abort cancels the tasks that are waiting as well as the one at work, but
// never a load, which would leave the session with only some of its gates, and
// never a run that is settling, whose work is over.
type taskQueue struct {
	mu              sync.Mutex
	pending         []*task // the first is at work
	started, closed bool

	// These two are waits within a task that the user can end without ending the task.
	retryDelay, handlers canceller
}

// refusal returns why no task is taken, or nil.
func (q *taskQueue) refusal() error {
	switch {
	case q.closed:
		return ErrClosed
	case !q.started:
		return ErrNotStarted
	}
	return nil
}

func (q *taskQueue) check() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.refusal()
}

// start returns the first task, which is the load.
func (q *taskQueue) start(ctx context.Context) (*task, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if err := q.refusal(); !errors.Is(err, ErrNotStarted) {
		return nil, cmp.Or(err, errors.New("the session has been started already"))
	}
	q.started = true
	return q.add(ctx, taskLoad), nil
}

func (q *taskQueue) add(ctx context.Context, kind taskKind) *task {
	t := &task{kind: kind, done: make(chan struct{})}
	t.ctx, t.cancel = context.WithCancel(ctx)
	if len(q.pending) > 0 {
		t.after = q.pending[len(q.pending)-1]
	}
	q.pending = append(q.pending, t)
	return t
}

// perform waits for a task's turn and does its work.
func (q *taskQueue) perform(t *task, work func(ctx context.Context) error) error {
	defer func() {
		q.mu.Lock()
		q.pending = without(q.pending, t)
		q.mu.Unlock()
		t.cancel()
		close(t.done)
	}()
	if t.after != nil {
		<-t.after.done
		t.after = nil // or each task would keep all earlier ones alive
	}
	return work(t.ctx)
}

// interrupt aborts what is under way, then does the work.
func (q *taskQueue) interrupt(ctx context.Context, kind taskKind, work func(context.Context) error) error {
	q.mu.Lock()
	if err := q.refusal(); err != nil {
		q.mu.Unlock()
		return err
	}
	q.abortLocked()
	t := q.add(ctx, kind)
	q.mu.Unlock()
	return q.perform(t, work)
}

// whenIdle does the work unless the session is busy.
func (q *taskQueue) whenIdle(ctx context.Context, kind taskKind, work func(context.Context) error) error {
	q.mu.Lock()
	if err := q.refusal(); err != nil || q.busy() {
		q.mu.Unlock()
		return cmp.Or(err, ErrBusy)
	}
	t := q.add(ctx, kind)
	q.mu.Unlock()
	return q.perform(t, work)
}

// startOrJoin returns the task of a new run, unless one still takes messages.
// Then it calls join, at a moment when that run cannot settle, and returns no task.
func (q *taskQueue) startOrJoin(ctx context.Context, join func() error) (*task, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if err := q.refusal(); err != nil {
		return nil, err
	}
	if q.openRun() == nil {
		return q.add(ctx, taskRun), nil
	}
	return nil, join()
}

// joinIfRunning calls join as startOrJoin does, and reports whether there was a run. An aborted run counts until it settles.
func (q *taskQueue) joinIfRunning(join func()) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	running := q.find(taskRun) != nil
	if running {
		join()
	}
	return running
}

// settleUnless marks a run as settling, unless something joined it since it last looked.
func (q *taskQueue) settleUnless(t *task, joined func() bool) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	t.settling = t.ctx.Err() != nil || !joined()
	return t.settling
}

func (q *taskQueue) busy() bool {
	return slices.ContainsFunc(q.pending, func(t *task) bool { return t.kind != taskLoad && !t.settling })
}

func (q *taskQueue) openRun() *task {
	for _, t := range q.pending {
		if t.kind == taskRun && !t.settling && t.ctx.Err() == nil {
			return t
		}
	}
	return nil
}

func (q *taskQueue) find(kind taskKind) *task {
	for _, t := range q.pending {
		if t.kind == kind && !t.settling {
			return t
		}
	}
	return nil
}

func (q *taskQueue) current(kind taskKind) *task {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.find(kind)
}

func (q *taskQueue) abort() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.abortLocked()
}

// close aborts what is under way, and refuses further runs.
func (q *taskQueue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.abortLocked()
}

func (q *taskQueue) abortLocked() {
	for _, t := range q.pending {
		if t.kind != taskLoad && !t.settling {
			t.cancel()
		}
	}
}

// wait returns when no task is left.
func (q *taskQueue) wait(ctx context.Context) error {
	for {
		q.mu.Lock()
		tasks := q.pending
		q.mu.Unlock()
		if len(tasks) == 0 {
			return nil
		}
		select {
		case <-tasks[len(tasks)-1].done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Abort stops the run, compaction or branch summary that is under way. It does
// not wait; see [Session.Wait]. Steering that waited for running tools is stored
// unanswered, and other queued messages wait for the next run; call
// [Session.ClearQueue] first to take them all back.
func (s *Session) Abort() {
	s.tasks.abort()
	s.tasks.handlers.cancelAfter(abortGrace)
}

// Wait returns when the session has nothing more to do, or ctx ends. A handler
// or a tool that waits would wait for itself.
func (s *Session) Wait(ctx context.Context) error { return s.tasks.wait(ctx) }

// Running reports whether a run has been accepted and has not settled.
func (s *Session) Running() bool { return s.tasks.current(taskRun) != nil }

// Idle reports whether no run, compaction or move in the tree is under way.
func (s *Session) Idle() bool {
	s.tasks.mu.Lock()
	defer s.tasks.mu.Unlock()
	return !s.tasks.busy()
}

// RunContext returns a context that ends when the run is aborted or over, or nil if there is no run.
func (s *Session) RunContext() context.Context {
	if t := s.tasks.current(taskRun); t != nil {
		return t.ctx
	}
	return nil
}
