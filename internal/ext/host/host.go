package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/ext/jsrt/bundle"
	"github.com/tau/tau/internal/workspace"
)

// A process that has crashed this often within this time stays down until a reload.
const (
	maxCrashes  = 5
	crashWindow = time.Minute
)

// WorkspaceOf returns a session's settings, credentials, models and resources,
// which the extension API shows more of than the Go SDK does.
type WorkspaceOf func(*harness.Session) *workspace.Workspace

// Options configure a [Host]. Only WorkspaceOf is required.
type Options struct {
	WorkspaceOf WorkspaceOf
	// Bundled holds NAME.ts for each extension that loads as builtin:NAME.
	Bundled fs.FS
	// Attach lets other packages serve their objects in each new process, before any extension runs there.
	Attach func(*Process)
	// MaxBusy, if set, replaces the limit on how long JavaScript may compute without a break.
	MaxBusy time.Duration
}

// Host loads the TypeScript extensions of one session. While there are none, it costs nothing.
//
// Load, restart and Close each hold mu from start to end, with one exception: restart sends
// session_start after it has let go, because a handler of that event may ask for a reload.
// Since mu is held while factories run, no method that JavaScript calls at once may take it.
//
// Only the process in the field process is ever restarted. A reload or Close clears that
// field before the old process's end is handled, which is how restart tells a crash from
// an end that Tau asked for.
type Host struct {
	options Options
	bundler func() *bundle.Bundler

	mu        sync.Mutex
	set       *extensionSet
	process   *Process   // the set's
	processes []*Process // with those that still finish a command from before a reload
	crashes   []time.Time
}

// New returns a host. The running program must hand [ChildCommand] to [Serve].
func New(options Options) *Host {
	return &Host{options: options, bundler: sync.OnceValue(newDelegatingBundler)}
}

// Load implements [harness.Extension].
func (h *Host) Load(ctx context.Context, api *harness.API) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.set != nil {
		h.set.close()
	}
	h.set, h.crashes = nil, nil
	sources := h.typeScript(h.options.WorkspaceOf(api.Session()).Resources().Extensions)
	if len(sources) == 0 {
		h.retire()
		return nil
	}
	plan, err := h.plan(api, sources)
	if err != nil || len(plan.scripts) == 0 {
		h.retire()
		return err
	}
	if h.process != nil && (api.Reason() == "reload" || h.process.ended() || !h.process.plan.equal(plan)) {
		h.retire()
	}
	h.set = newExtensionSet(api, h.options.WorkspaceOf)
	return h.bringUp(ctx, plan)
}

// bringUp links the extension set to a process that has loaded the plan. An extension
// that takes the process down while it loads is left out of the next attempt.
func (h *Host) bringUp(ctx context.Context, plan *plan) error {
	for {
		if h.process == nil {
			if err := h.spawn(plan); err != nil {
				return fmt.Errorf("cannot start the extension host: %w", err)
			}
		}
		rest := *plan
		var linked bool
		if rest.scripts, linked = h.set.load(ctx, h.process, plan.scripts); linked {
			return nil
		}
		h.retire()
		if plan = &rest; len(rest.scripts) == 0 {
			return nil
		}
	}
}

func (h *Host) spawn(plan *plan) error {
	process := newProcess(plan, h.bundler(), h.options.WorkspaceOf, h.set.api.Session().Env(), h.set.api.Session().Metered)
	process.serveExtensionsOf(h.set.api)
	if h.options.Attach != nil {
		h.options.Attach(process)
	}
	if err := process.start(); err != nil {
		return err
	}
	h.process = process
	h.processes = append(slices.DeleteFunc(h.processes, (*Process).ended), process)
	crash.Go(func() {
		<-process.exited
		h.restart(process)
	})
	return nil
}

// retire lets go of the process. It lives on until the command that asked for a reload has returned.
func (h *Host) retire() {
	if h.process != nil {
		go h.process.stopWhenIdle()
		h.process = nil
	}
}

// restart replaces a process that ended by itself or was found stuck. The
// extensions start as after a reload, and restore their state from the session.
func (h *Host) restart(dead *Process) {
	h.mu.Lock()
	if h.process != dead {
		h.mu.Unlock()
		return
	}
	set := h.set
	release := set.holdGates()
	defer release()
	dead.reportEnd()
	h.process = nil
	err := h.countCrash()
	if err == nil {
		err = h.bringUp(context.Background(), dead.plan)
	}
	up := h.process != nil
	err = cmp.Or(err, errors.New("none of them loads"))
	h.mu.Unlock()
	if !up {
		set.giveUp()
		warn(set.api.Session(), fmt.Sprintf("Extensions are off, and their gates block: %v. /reload starts them again.", err))
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), loadTimeout)
	defer cancel()
	_ = set.handle(ctx, &hook.SessionStart{Reason: "reload"}) // only a gate's event fails
}

func (h *Host) countCrash() error {
	old := func(at time.Time) bool { return time.Since(at) > crashWindow }
	if h.crashes = append(slices.DeleteFunc(h.crashes, old), time.Now()); len(h.crashes) >= maxCrashes {
		return errors.New("their process keeps crashing")
	}
	return nil
}

// AwaitDialogs waits until no extension has a dialog open, and the session has the
// messages that they sent on getting their answers. A process that ends has nothing to wait for.
func (h *Host) AwaitDialogs(ctx context.Context) {
	h.mu.Lock()
	set := h.set
	h.mu.Unlock()
	if set == nil {
		return
	}
	if l, _ := set.state(); l != nil && l.call(ctx, l.name+".answered", nil, nil) == nil {
		l.session.deliveries.await(ctx)
	}
}

// Close ends the processes.
func (h *Host) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.set != nil {
		h.set.giveUp()
	}
	if h.process != nil && h.process.ended() {
		h.process.reportEnd() // restart would come too late to tell
	}
	for _, process := range h.processes {
		process.stop()
	}
	h.set, h.process, h.processes = nil, nil, nil
	return nil
}
