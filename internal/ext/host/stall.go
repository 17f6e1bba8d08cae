package host

import (
	"context"
	"errors"
	"time"
)

var errNeverSettles = errors.New("it waits for a promise that nothing is left to settle")

// unattended reports whether the extensions have no user, who could abort a wait or end it with a command.
func (p *Process) unattended() bool {
	return p.api != nil && p.Session().Frontend().Ask == nil // a script's waits are its own affair
}

// unlessStalled runs a call, and fails it once JavaScript has no work left and
// noEventExpected says that none will come from Tau.
func (p *Process) unlessStalled(ctx context.Context, noEventExpected func() bool, call func(context.Context) error) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	watch := func() {
		for stalled := false; sleep(ctx, abortGrace); {
			if noEventExpected() && p.Conn.Call(ctx, "host.isStalled", nil, &stalled) == nil && stalled {
				giveUp(errNeverSettles)
			}
		}
	}
	defer time.AfterFunc(slowAfter, watch).Stop()
	err := call(ctx)
	if cause := context.Cause(ctx); errors.Is(err, context.Canceled) && errors.Is(cause, errNeverSettles) {
		return cause
	}
	return err
}
