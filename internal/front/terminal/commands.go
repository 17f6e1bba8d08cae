package terminal

import (
	"context"
	"slices"
	"time"

	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/tui"
)

// typeAhead is how long keys wait for a command to open its dialog or to end.
const typeAhead = 500 * time.Millisecond

// commandRunner runs the built-in commands. They work in the background, yet what is typed
// after one must come after it: a query goes to its picker, and a prompt to the new session.
// So the screen holds keys back while a command is at work and has no dialog open,
// and the sender waits for the commands that were at work when a prompt was entered.
type commandRunner struct {
	*ui
	// running has a channel for each command at work, which is closed at its end.
	running []chan struct{}
}

// run runs a command of the table, or opens the view that it stands for.
func (r *commandRunner) run(c command.Command, argument string) {
	r.start(func(ctx context.Context) error {
		if c.Run == nil {
			return r.views()[c.Name](ctx, argument)
		}
		return r.show(c.Run(r.env, ctx, argument))
	})
}

func (r *commandRunner) start(work func(context.Context) error) {
	done := make(chan struct{})
	r.running = append(r.running, done)
	r.screen.HoldKeys(typeAhead)
	r.background(func(ctx context.Context) error {
		defer r.screen.Post(func() {
			r.running = slices.DeleteFunc(r.running, func(other chan struct{}) bool { return other == done })
			close(done)
			r.screen.ReleaseKeys()
		})
		return work(ctx)
	})
}

// show draws what a command did, and passes its error on. Any goroutine may call it.
func (u *ui) show(result command.Result, err error) error {
	u.screen.Post(func() {
		u.composer.offer(result.Editor)
		if err == nil && result.Message != "" {
			u.transcript.Status(result.Message)
		}
		if err == nil && result.Report != nil {
			u.transcript.AddReport(func(width int) []string { return drawReport(u.look, result.Report, width) })
		}
	})
	return err
}

// claim gives a dialog the keys. When it closes, its command may have another question.
func (r *commandRunner) claim(dialog tui.Component) (release func()) {
	unclaim := r.screen.ClaimFocus(dialog)
	r.screen.Post(r.screen.ReleaseKeys)
	return func() {
		if unclaim(); len(r.running) > 0 {
			r.screen.HoldKeys(typeAhead)
		}
	}
}

// afterwards returns a function, for any goroutine, that waits for the commands that are at work now.
func (r *commandRunner) afterwards() (wait func(context.Context) error) {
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
