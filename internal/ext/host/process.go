package host

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/ext/host/draw"
	"github.com/tau/tau/internal/ext/host/piapi"
	"github.com/tau/tau/internal/ext/jsrt"
	"github.com/tau/tau/internal/ext/jsrt/bundle"
	"github.com/tau/tau/internal/ext/protocol"
)

// exitGrace is how long a process may take to end after its pipes are closed.
const exitGrace = time.Second

// Process is one child process that runs extensions.
type Process struct {
	// Conn ends with the process.
	Conn *protocol.Conn
	// Logs are the stored sessions that JavaScript has handles on.
	Logs *piapi.Logs

	workspaceOf WorkspaceOf
	env         *environ.Env // what JavaScript has as process.env
	plan        *plan
	bundler     *bundle.Bundler
	api         *harness.API // for reports
	cmd         *exec.Cmd
	pipes       *pipes
	exited      chan struct{}
	killed      atomic.Bool  // for being stuck, which has been reported
	dismissed   atomic.Bool  // by stop
	commands    sync.RWMutex // read-locked by each running command
	running     codeTracker
	output      output
	gaps        gapLog
	// Only the connection's reader touches these two.
	lastStray   protocol.Error
	lastStrayAt time.Time

	mu       sync.Mutex
	sessions map[*harness.Session]*sessionObject
}

func newProcess(plan *plan, bundler *bundle.Bundler, workspaceOf WorkspaceOf, env *environ.Env, meter func(ai.Provider) ai.Provider) *Process {
	p := &Process{
		Conn: protocol.New(), plan: plan, bundler: bundler, workspaceOf: workspaceOf, env: env,
		exited: make(chan struct{}), sessions: map[*harness.Session]*sessionObject{},
	}
	p.Logs = piapi.Serve(p.Conn, env, meter)
	draw.Attach(p.Conn)
	return p
}

// serveExtensionsOf makes the process that of a session's extensions.
func (p *Process) serveExtensionsOf(api *harness.API) {
	p.api, p.output.session = api, api.Session()
	p.serveSDK(api.Session())
	p.Conn.Serve("host", p.hostObject().With(protocol.Object{ // protocol: host
		"fault":       protocol.Setter(p.reportStray),
		"gap":         protocol.Setter(p.noteGap),
		"uncaughtGap": protocol.Setter(p.reportUncaughtGap),
		"output":      protocol.Setter(p.output.write),
	}))
}

// hostObject returns the methods of the object "host" that extensions and programs share.
func (p *Process) hostObject() protocol.Object {
	type importing struct {
		Specifier string `json:"specifier"`
		Importer  string `json:"importer"`
	}
	return installationObject(p.bundler).With(protocol.Object{ // protocol: host
		"enter":          protocol.Setter(p.running.enter),
		"waitingForUser": protocol.Setter(p.running.waitingForUser.Store),
		"setenv":         protocol.Setter(p.setenv),
		"mapStack":       protocol.Pure(p.bundler.Cache.MapStack),
		"callee":         protocol.Pure(p.bundler.Cache.Callee),
		"resolve": protocol.Func(func(_ context.Context, i importing) (string, error) {
			return bundle.Resolve(i.Specifier, i.Importer, true)
		}),
		"build": protocol.Func(func(_ context.Context, path string) (string, error) {
			built, err := p.bundler.Build(path)
			return built.File, err
		}),
		"buildPart": protocol.Func(func(_ context.Context, i bundle.Import) (bundle.Part, error) { return p.bundler.BuildPart(i) }),
	})
}

// Session returns the session whose extensions the process runs.
func (p *Process) Session() *harness.Session { return p.api.Session() }

type variable struct {
	Name  string  `json:"name"`
	Value *string `json:"value"`
}

// setenv passes a change of process.env on to the session, whose commands and credentials see it, as Pi's would.
func (p *Process) setenv(v variable) {
	if v.Value == nil {
		p.env.Unset(v.Name)
	} else {
		p.env.Set(v.Name, *v.Value)
	}
}

func (p *Process) start() (err error) {
	if p.cmd, err = p.command(); err != nil {
		return err
	}
	if p.pipes, err = openPipes(p.cmd); err != nil {
		return err
	}
	p.cmd.Args = slices.Concat(p.cmd.Args, []string{"--"}, os.Args[1:]) // extensions look at process.argv
	if err := p.cmd.Start(); err != nil {
		p.pipes.close()
		return err
	}
	crash.Go(p.run)
	crash.Go(p.watch)
	return nil
}

func (p *Process) command() (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, ChildCommand)
	cmd.Env = relaunchEnv(p.env, p.bundler.Cache, self)
	if p.plan.node != "" {
		main, err := jsrt.NodeScript(p.bundler, mainFile)
		if err != nil {
			return nil, err
		}
		launcher, err := nodeLauncher(p.bundler, self)
		if err != nil {
			return nil, err
		}
		cmd.Path, cmd.Args, cmd.Env = p.plan.node, []string{p.plan.node, nodeMemoryFlag, main}, append(cmd.Env, "TAU_LAUNCHER="+launcher)
	}
	// Standard output may be a protocol. The terminal, though, is one that extensions can hand to a child.
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.plan.dir, os.Stderr, os.Stderr
	if inTerminal(p.Session()) {
		cmd.Stdin, cmd.Stdout = os.Stdin, os.Stdout
		p.Conn.Notify("host.captureOutput", nil)
	}
	endWithParent(cmd)
	return cmd, nil
}

func (p *Process) run() {
	defer close(p.exited)
	reaped := make(chan struct{})
	go func() {
		_ = p.cmd.Wait() // reportEnd reads the state
		close(reaped)
	}()
	p.pipes.connect(reaped)
	// However reading ends, the process is of no more use.
	_ = p.Conn.Run(p.pipes.ends(), func(err error) { p.report("", "call", err) })
	select {
	case <-reaped:
	case <-time.After(exitGrace):
		_ = p.cmd.Process.Kill()
		<-reaped
	}
	p.pipes.close()
}

func (p *Process) ended() bool { return p.Conn.Context().Err() != nil }

// stop closes the process's input, which lets it run its exit listeners, and waits for its end.
func (p *Process) stop() {
	p.dismissed.Store(true)
	p.pipes.hangUp()
	select {
	case <-p.exited:
	case <-time.After(exitGrace):
		p.kill()
	}
}

func (p *Process) stopWhenIdle() {
	p.commands.Lock()
	defer p.commands.Unlock()
	p.stop()
}

func (p *Process) kill() {
	p.killed.Store(true)
	proc.KillAttached(p.cmd.Process) // it may be stuck on a program that it ran
	<-p.Conn.Context().Done()
}

// endError says how the process ended.
func (p *Process) endError() error {
	<-p.exited
	return fmt.Errorf("the extension host ended unexpectedly (%s)", p.cmd.ProcessState)
}

func (p *Process) reportEnd() {
	if !p.killed.Load() {
		p.report("", "crash", p.endError())
	}
}

// objectFor returns the object by which JavaScript reaches a session, which is the same for each of its extension sets.
func (p *Process) objectFor(api *harness.API) *sessionObject {
	p.mu.Lock()
	defer p.mu.Unlock()
	session := api.Session()
	if p.sessions[session] == nil {
		p.sessions[session] = serveSession(p, api)
	}
	return p.sessions[session]
}
