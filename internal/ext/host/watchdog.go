package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tau/tau/internal/ext/protocol"
)

const (
	// pulse is how often a process is checked for a busy loop.
	pulse = 2 * time.Second
	// maxBusy is how long JavaScript may compute without a break. Time in which
	// it only blocks, as on an editor that it has started, does not count.
	maxBusy = 6 * time.Second
	// abortGrace is how long an aborted handler or tool has to return.
	abortGrace = time.Second
	// pingGrace is how long a process has to show that it is not stuck.
	pingGrace = 750 * time.Millisecond
)

// watch ends busy loops that nobody aborts, such as one in a timer.
func (p *Process) watch() {
	for alive := p.Conn.Context(); sleep(alive, pulse); {
		ping := p.Conn.Start("host.ping", nil)
		if answers(ping, pulse) {
			continue
		}
		for since := cpuTime(p.cmd.Process.Pid); !answers(ping, pulse/4); {
			if cpuTime(p.cmd.Process.Pid)-since > cmp.Or(p.plan.maxBusy, maxBusy) {
				p.unstick("computed for too long without a break")
				break
			}
		}
	}
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// answers reports whether a call ends in time, in whatever way.
func answers(call *protocol.Pending, within time.Duration) bool {
	ctx, cancel := context.WithTimeout(context.Background(), within)
	defer cancel()
	return !errors.Is(call.Wait(ctx, nil), context.DeadlineExceeded)
}

// unstick makes sure that the process takes calls again. The embedded engine can
// throw out of a loop, which keeps the extensions' state. Otherwise the process is replaced.
func (p *Process) unstick(fault string) {
	ping := p.Conn.Start("host.ping", nil)
	if answers(ping, pingGrace) {
		return
	}
	culprit := p.running.last()
	if p.Conn.Notify(interruptMethod, nil); p.recovers(ping) {
		return // the interrupt was an error there, and is reported with its line
	}
	if p.killed.CompareAndSwap(false, true) {
		p.report(culprit.Path, culprit.Trigger, fmt.Errorf("it %s, so the extensions were restarted", fault))
	}
	p.kill()
}

// recovers waits for an interrupt to take effect. On a busy machine the embedded engine may
// get little of the processor in that time, so its grace is counted in time that it has run.
func (p *Process) recovers(ping *protocol.Pending) bool {
	start := cpuTime(p.cmd.Process.Pid)
	for last := start; !answers(ping, pingGrace); {
		now := cpuTime(p.cmd.Process.Pid)
		if p.plan.node != "" || now-last < pingGrace/50 || now-start > pingGrace/2 {
			return false // it cannot be interrupted, or is blocked, or has had its chance
		}
		last = now
	}
	return true
}

// call runs a method of an extension. When ctx ends, the method's signal aborts
// and it has a moment to return. After that, the agent goes on without it.
func (p *Process) call(ctx context.Context, method string, params, result any) error {
	if p.Conn.Inline(ctx) {
		return errors.New("an extension cannot be called during its own synchronous call")
	}
	afterAbort := ctx.Err() != nil
	pending := p.Conn.Start(method, params)
	defer pending.Abandon()
	if err := pending.Wait(ctx, result); ctx.Err() == nil || !errors.Is(err, ctx.Err()) {
		return err
	}
	if pending.Cancel(); answers(pending, abortGrace) {
		return pending.Wait(ctx, result)
	}
	if afterAbort {
		return ctx.Err() // a handler of the run's end is not what the user wanted stopped
	}
	culprit := p.running.last()
	p.unstick("did not stop when it was aborted")
	if thrown, interrupted := errors.AsType[*protocol.Error](pending.Wait(ctx, nil)); interrupted {
		p.report(cmp.Or(p.thrower(thrown), culprit.Path), culprit.Trigger, thrown)
	}
	return ctx.Err()
}
