package tshost

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/tshost/ipc"
	"github.com/tau/tau/internal/tshost/piapi"
)

// loadTimeout bounds an extension's factory, since nothing can abort the start.
const loadTimeout = 60 * time.Second

var errDown = errors.New("the extension host is down; /reload starts it again")

// A runner is one load of the extensions into a session. What it registers
// there goes through its current link, and so survives a restart.
type runner struct {
	api       *harness.API
	providers providers

	mu         sync.Mutex
	current    *link
	relinked   chan struct{} // closed when current is replaced; nil if it never will be
	restored   chan struct{} // closed when restarted extensions have their state back
	subscribed map[string]bool
}

// A link is a runner's counterpart in one process: the Runner of ts/host/runner.ts.
type link struct {
	*Process
	name    string // of the runner's object, on both sides
	session *sessionObject
	remove  func()
	steps   piapi.StepEncoder // for message_update, which is never concurrent
}

func newRunner(api *harness.API, workspaceOf WorkspaceOf) *runner {
	return &runner{api: api, relinked: make(chan struct{}), subscribed: map[string]bool{}, providers: providers{api: api, workspaceOf: workspaceOf}}
}

// open makes a Runner in a process.
func (r *runner) open(p *Process) *link {
	l := &link{Process: p, session: p.objectFor(r.api)}
	l.name, l.remove = p.Conn.Expose(r.registry(l))
	p.Conn.Notify("host.open", map[string]string{"registry": l.name, "session": l.session.name, "cwd": r.api.Session().Dir()})
	return l
}

// load runs the scripts in a process and links the runner to it. If the process
// ends meanwhile, it returns the scripts that have not failed.
func (r *runner) load(ctx context.Context, p *Process, scripts []script) (sound []script, linked bool) {
	l := r.open(p)
	for i, s := range scripts {
		err := l.load(ctx, s)
		if errors.Is(err, ipc.ErrClosed) {
			err = p.endError()
		}
		if err != nil && p.killed.Load() {
			err = errors.New("it was stuck, and its process was ended")
		}
		if err != nil {
			r.api.For(s.source).Report("load", p.locate(err))
		}
		if p.ended() {
			return append(sound, scripts[i+1:]...), false
		}
		if err == nil {
			sound = append(sound, s)
		}
	}
	r.relink(l)
	return sound, true
}

func (l *link) load(ctx context.Context, s script) error {
	l.activity.enter(entrance{s.source.Path, "load"})
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	defer l.nameIfSlow("load")()
	// Even a user can do nothing for a factory: commands wait for it.
	err := l.unlessStalled(ctx, func() bool { return true }, func(ctx context.Context) error {
		return l.call(ctx, "host.load", map[string]any{"registry": l.name, "source": s.source, "file": s.File}, nil)
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("it did not finish loading in %v", loadTimeout)
	}
	return err
}

func (r *runner) relink(l *link) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current = l; r.relinked != nil {
		close(r.relinked)
		r.relinked = make(chan struct{})
	}
}

// giveUp fails the calls that wait for a restart, and all later ones.
func (r *runner) giveUp() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.relinked != nil {
		close(r.relinked)
		r.relinked = nil
	}
}

// close makes the extensions' pi and ctx stale.
func (r *runner) close() {
	r.giveUp()
	if l, _ := r.state(); l != nil {
		l.Conn.Notify(l.name+".close", nil)
		l.remove()
	}
}

func (r *runner) state() (current *link, relinked <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.current, r.relinked
}

// link returns the way to the extensions. During a restart it waits.
func (r *runner) link(ctx context.Context) (*link, error) {
	for {
		l, relinked := r.state()
		switch {
		case l != nil && !l.ended():
			return l, nil
		case l == nil || relinked == nil:
			return nil, errDown
		}
		select {
		case <-relinked:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// invoke calls a method of the Runner. It returns once the agent has taken the
// messages that the method sent, so that they count before the next step does.
func (l *link) invoke(ctx context.Context, method string, params, result any) error {
	defer l.session.outbox.awaitNew(ctx)()
	defer l.session.dryRun.enter(ctx)()
	return l.call(ctx, l.name+"."+method, params, result)
}

// Extension returns an extension for another session that runs in this
// process, such as one of the TypeScript SDK. The JavaScript method load gets
// the name of a new Runner, and loads factories into it.
func (p *Process) Extension(load string) harness.Extension {
	var last *runner
	return harness.ExtensionFunc(func(ctx context.Context, api *harness.API) error {
		if last != nil {
			last.close()
		}
		last = newRunner(api, p.workspaceOf)
		l := last.open(p)
		last.relink(l)
		last.giveUp() // the session ends with the process
		return p.Conn.Call(ctx, load, l.name, nil)
	})
}
