package host

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/ext/host/piapi"
	"github.com/tau/tau/internal/ext/protocol"
)

// loadTimeout bounds an extension's factory, since nothing can abort the start.
const loadTimeout = 60 * time.Second

var errDown = errors.New("the extension host is down; /reload starts it again")

// An extensionSet is one load of the extensions into a session. The tools, commands and
// handlers that it registers there hold the set and never a process. Each use asks
// [extensionSet.link] for the way to the current process, which is why the registrations
// survive a restart. A registration that kept a link would call a dead process for ever.
//
// A set is in one of three states. It is linked while current leads to a live process.
// It is restarting while that process has ended and relinked is not nil: callers then wait
// on relinked, so a crash delays a tool call and does not fail it. It is down while the
// process has ended and relinked is nil, and then every call fails with errDown. Whoever
// sees a process end must therefore call relink or giveUp, or the callers wait until
// they are aborted. Nothing leads out of the last state; a reload makes a new set.
//
// A restarted process is linked before its extensions have handled session_start, which
// is where they read their state back from the session. A gate that judged a call in
// between would not know, say, that plan mode is on. So [Host.restart] calls holdGates
// before it links the new process, and a gate waits first for the link and then for
// restored. In the other order it could find no hold, and then get the new link too early.
//
// mu guards the four fields below it, and is never held across a call to JavaScript. The
// connection's reader takes it to record a subscription, and the same reader delivers
// every answer, so a caller that held mu while it waited would wait for ever.
type extensionSet struct {
	api       *harness.API
	providers providers
	updates   updateFeed

	mu         sync.Mutex
	current    *link
	relinked   chan struct{} // closed when current is replaced; nil if it never will be
	restored   chan struct{} // closed when restarted extensions have their state back
	subscribed map[string]bool
}

// A link is a set's counterpart in one process: the LoadedExtensions of ts/host/loaded.ts.
type link struct {
	*Process
	name    string // of the set's object, on both sides
	session *sessionObject
	remove  func()
	steps   piapi.StepEncoder // for message_update, which is never concurrent
}

func newExtensionSet(api *harness.API, workspaceOf WorkspaceOf) *extensionSet {
	return &extensionSet{api: api, relinked: make(chan struct{}), subscribed: map[string]bool{}, providers: providers{api: api, workspaceOf: workspaceOf}}
}

// open makes an ExtensionSet in a process.
func (set *extensionSet) open(p *Process) *link {
	l := &link{Process: p, session: p.objectFor(set.api)}
	l.name, l.remove = p.Conn.Expose(set.registry(l))
	p.Conn.Notify("host.open", map[string]string{"registry": l.name, "session": l.session.name, "cwd": set.api.Session().Dir()})
	return l
}

// load runs the scripts in a process and links the extension set to it. If the process
// ends meanwhile, it returns the scripts that have not failed.
func (set *extensionSet) load(ctx context.Context, p *Process, scripts []script) (sound []script, linked bool) {
	l := set.open(p)
	for i, s := range scripts {
		err := l.load(ctx, s)
		if errors.Is(err, protocol.ErrClosed) {
			err = p.endError()
		}
		if err != nil && p.killed.Load() {
			err = errors.New("it was stuck, and its process was ended")
		}
		if err != nil {
			p.explainFailure(s.source.Path)
			set.api.For(s.source).Report("load", p.locate(err))
		}
		if p.ended() {
			return append(sound, scripts[i+1:]...), false
		}
		if err == nil {
			sound = append(sound, s)
		}
	}
	set.relink(l)
	return sound, true
}

func (l *link) load(ctx context.Context, s script) error {
	l.running.enter(runningCode{s.source.Path, "load"})
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	defer l.nameIfSlow("load")()
	// Commands and events start only once the load is over, so nothing that a user does can
	// settle a promise that the factory waits for. A stalled factory is always given up.
	err := l.unlessStalled(ctx, func() bool { return true }, func(ctx context.Context) error {
		return l.call(ctx, "host.load", map[string]any{"registry": l.name, "source": s.source, "file": s.File}, nil)
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("it did not finish loading in %v", loadTimeout)
	}
	return err
}

func (set *extensionSet) relink(l *link) {
	set.mu.Lock()
	defer set.mu.Unlock()
	if set.current = l; set.relinked != nil {
		close(set.relinked)
		set.relinked = make(chan struct{})
	}
}

// giveUp fails the calls that wait for a restart, and all later ones.
func (set *extensionSet) giveUp() {
	set.mu.Lock()
	defer set.mu.Unlock()
	if set.relinked != nil {
		close(set.relinked)
		set.relinked = nil
	}
}

// close makes the extensions' pi and ctx stale.
func (set *extensionSet) close() {
	set.giveUp()
	if l, _ := set.state(); l != nil {
		l.Conn.Notify(l.name+".close", nil)
		l.remove()
	}
}

func (set *extensionSet) state() (current *link, relinked <-chan struct{}) {
	set.mu.Lock()
	defer set.mu.Unlock()
	return set.current, set.relinked
}

// link returns the way to the extensions. During a restart it waits.
func (set *extensionSet) link(ctx context.Context) (*link, error) {
	for {
		l, relinked := set.state()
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

// invoke calls a method of the ExtensionSet in JavaScript.
//
// The method may send user messages. Those cannot go to the agent at once, because they pass the
// input handlers in JavaScript, which is blocked on the send. They wait in the session's deliveries,
// and invoke returns only when the agent has taken them. Without that wait, a run could end
// before it sees the follow-up that its own agent_end handler has sent.
func (l *link) invoke(ctx context.Context, method string, params, result any) error {
	defer l.session.deliveries.awaitNew(ctx)()
	defer l.session.dryRun.enter(ctx)()
	return l.call(ctx, l.name+"."+method, params, result)
}

// Extension returns an extension for another session that runs in this
// process, such as one of the TypeScript SDK. The JavaScript method load gets
// the name of a new ExtensionSet, and loads factories into it.
func (p *Process) Extension(load string) harness.Extension {
	var last *extensionSet
	return harness.ExtensionFunc(func(ctx context.Context, api *harness.API) error {
		if last != nil {
			last.close()
		}
		last = newExtensionSet(api, p.workspaceOf)
		l := last.open(p)
		last.relink(l)
		last.giveUp() // the session ends with the process
		return p.Conn.Call(ctx, load, l.name, nil)
	})
}
