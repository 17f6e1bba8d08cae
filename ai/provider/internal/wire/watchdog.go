package wire

import (
	"context"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/tau/tau/ai/internal/reply"
)

// watchdog cancels a request that makes no progress. It is paused while the
// caller handles an event, because that time is not the server's.
type watchdog struct {
	parent   context.Context
	ctx      context.Context
	cancel   context.CancelFunc
	timer    *time.Timer
	limit    time.Duration
	deadline time.Time
	started  time.Time
	draining bool
}

func newWatchdog(parent context.Context, limit time.Duration) *watchdog {
	if limit <= 0 {
		limit = math.MaxInt64 / 2
	}
	ctx, cancel := context.WithCancel(parent)
	return &watchdog{
		parent: parent, ctx: ctx, cancel: cancel,
		timer: time.AfterFunc(limit, cancel), limit: limit, deadline: time.Now().Add(limit), started: time.Now(),
	}
}

func (w *watchdog) pause() { w.timer.Stop() }

// resume ends a pause. Only progress moves the deadline; a keep-alive does not.
func (w *watchdog) resume(progressed bool) {
	if progressed {
		w.deadline = time.Now().Add(w.limit)
	}
	w.timer.Reset(time.Until(w.deadline))
}

// keepAlive moves the deadline as progress does, but not for ever: a proxy can outlive the model behind it.
func (w *watchdog) keepAlive() {
	const maxLimits = 24 // two hours by default
	if !w.draining && time.Since(w.started)/maxLimits < w.limit {
		w.resume(true)
	}
}

// expectEnd shortens the wait once all that matters has come, for servers that
// keep the response open. Further progress restores it.
func (w *watchdog) expectEnd() {
	const patience = 3 * time.Second
	w.deadline = time.Now().Add(min(w.limit, patience))
	w.resume(false)
}

// drain reads the end of a finished response, without which its connection
// cannot be used again. It does not wait long for a server that holds it open.
func (w *watchdog) drain(body io.Reader) {
	const patience = 100 * time.Millisecond
	w.draining = true
	w.timer.Reset(patience)
	_, _ = io.Copy(io.Discard, body) // the reply is whole either way
}

// explain replaces the error that the watchdog's own cancellation caused.
func (w *watchdog) explain(err error) error {
	if w.ctx.Err() != nil && w.parent.Err() == nil {
		return reply.Transient(fmt.Sprintf("Request timed out: the provider made no progress for %v", w.limit))
	}
	return err
}

func (w *watchdog) close() {
	w.timer.Stop()
	w.cancel()
}
