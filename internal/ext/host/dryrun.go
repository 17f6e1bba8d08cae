package host

import (
	"context"
	"sync/atomic"

	"github.com/tau/tau/harness"
)

// dryRunCalls carries the context of a dry run through JavaScript, which has no
// contexts. While a handler that a dry run called has not returned, whatever the
// session's extensions store, send or select counts as part of that dry run.
type dryRunCalls struct {
	waiting atomic.Int32 // how many calls of a dry run have not returned
	latest  atomic.Pointer[context.Context]
}

// enter notes a call into JavaScript.
func (d *dryRunCalls) enter(ctx context.Context) (leave func()) {
	if !harness.IsDryRun(ctx) {
		return func() {}
	}
	d.latest.Store(new(context.WithoutCancel(ctx))) // A nested call may end before the one around it.
	d.waiting.Add(1)
	return func() { d.waiting.Add(-1) }
}

// contextOr returns the context for a call that comes from JavaScript.
func (d *dryRunCalls) contextOr(ctx context.Context) context.Context {
	if d.waiting.Load() > 0 {
		return *d.latest.Load()
	}
	return ctx
}
