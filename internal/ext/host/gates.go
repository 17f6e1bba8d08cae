package host

import (
	"context"
	"fmt"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/base/typo"
)

// gate runs the handlers of an event that must not pass unless all of them are there to judge it.
func (set *extensionSet) gate(ctx context.Context, event harness.Event) error {
	if _, err := set.link(ctx); err != nil {
		return err
	}
	if err := set.awaitRestored(ctx); err != nil {
		return err
	}
	return set.emit(ctx, event)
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
func (set *extensionSet) holdGates() (release func()) {
	set.mu.Lock()
	defer set.mu.Unlock()
	restored := make(chan struct{})
	set.restored = restored
	return func() { close(restored) }
}

func (set *extensionSet) awaitRestored(ctx context.Context) error {
	set.mu.Lock()
	restored := set.restored
	set.mu.Unlock()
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
