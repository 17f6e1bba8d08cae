package harness

import (
	"context"
	"sync/atomic"
	"time"
)

// A canceller lets one goroutine end a wait that another is in. It covers one
// wait at a time, which is enough because a session's tasks take turns.
type canceller struct {
	current atomic.Pointer[context.CancelFunc]
}

// begin returns the context for a wait, and a function to call when the wait is over.
func (c *canceller) begin(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	c.current.Store(&cancel)
	return ctx, cancel
}

// cancelAfter ends the wait that is under way now, unless it is over by then. It never ends a later one.
func (c *canceller) cancelAfter(delay time.Duration) {
	switch cancel := c.current.Load(); {
	case cancel == nil:
	case delay == 0:
		(*cancel)()
	default:
		time.AfterFunc(delay, *cancel)
	}
}

// abortGrace is how long a handler that no run covers may go on after an abort.
// The abort is seldom meant for it, and a gate must not be left half started.
const abortGrace = 2 * time.Second

// notifyOutsideRun dispatches an event that the next task has to wait for, such
// as the start. If a handler is stuck, [Session.Abort] ends its context after [abortGrace].
func (s *Session) notifyOutsideRun(ctx context.Context, event Event) {
	ctx, done := s.tasks.handlers.begin(ctx)
	defer done()
	s.registry().notify(ctx, event)
}
