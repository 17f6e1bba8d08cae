package tshost

import (
	"context"

	"github.com/tau/tau/harness"
)

// gate runs the handlers of an event that must not pass unless all of them are there to judge it.
func (r *runner) gate(ctx context.Context, event harness.Event) error {
	if _, err := r.link(ctx); err != nil {
		return err
	}
	if err := r.awaitRestored(ctx); err != nil {
		return err
	}
	return r.emit(ctx, event)
}

// holdGates keeps gates from judging a call before their state is restored.
func (r *runner) holdGates() (release func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	restored := make(chan struct{})
	r.restored = restored
	return func() { close(restored) }
}

func (r *runner) awaitRestored(ctx context.Context) error {
	r.mu.Lock()
	restored := r.restored
	r.mu.Unlock()
	if restored == nil {
		return nil
	}
	select {
	case <-restored:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
