package tshost

import (
	"context"
	"fmt"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/typo"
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

// misspeltGate refuses the name of an event that is meant to be a gate's, since its handler would never be asked.
func misspeltGate(event string) error {
	gates := []string{new(hook.ToolCall).Type(), new(hook.UserBash).Type()}
	if meant := typo.OneSlipAway(event, gates); meant != "" && meant != event {
		return fmt.Errorf("there is no event %q; did you mean %q?", event, meant)
	}
	return nil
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
