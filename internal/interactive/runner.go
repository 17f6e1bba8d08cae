package interactive

import (
	"context"
	"slices"
	"time"

	"github.com/tau/tau/internal/interactive/command"
	"github.com/tau/tau/internal/tui"
)

// typeAhead is how long keys wait for a command to open its dialog or to end.
const typeAhead = 500 * time.Millisecond

// runner runs the built-in commands. They work in the background, yet what is typed
// after one must come after it: a query goes to its picker, and a prompt to the new session.
type runner struct {
	*stage
	env *command.Env
	// running has a channel for each command at work, which is closed at its end.
	running []chan struct{}
}

func (r *runner) run(run func(*command.Env, context.Context, string) error, arguments string) {
	done := make(chan struct{})
	r.running = append(r.running, done)
	r.screen.HoldKeys(typeAhead)
	r.background(func(ctx context.Context) error {
		defer r.screen.Post(func() {
			r.running = slices.DeleteFunc(r.running, func(other chan struct{}) bool { return other == done })
			close(done)
			r.screen.ReleaseKeys()
		})
		return run(r.env, ctx, arguments)
	})
}

// claim gives a dialog the keys. When it closes, its command may have another question.
func (r *runner) claim(dialog tui.Component) (release func()) {
	unclaim := r.screen.ClaimFocus(dialog)
	r.screen.Post(r.screen.ReleaseKeys)
	return func() {
		if unclaim(); len(r.running) > 0 {
			r.screen.HoldKeys(typeAhead)
		}
	}
}

// afterwards returns a function, for any goroutine, that waits for the commands that are at work now.
func (r *runner) afterwards() (wait func(context.Context) error) {
	running := slices.Clone(r.running)
	return func(ctx context.Context) error {
		for _, done := range running {
			select {
			case <-done:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	}
}
