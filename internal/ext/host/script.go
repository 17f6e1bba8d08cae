package host

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/ext/host/sdk"
	"github.com/tau/tau/internal/ext/jsrt"
	"github.com/tau/tau/internal/ext/jsrt/bundle"
	"github.com/tau/tau/internal/ext/protocol"
)

// ScriptCommand is the first argument with which [Script.Run] starts the running program again.
const ScriptCommand = "__script-host"

const scriptMain = "sdk/main.ts"

// ServeScript is the embedded process of a [Script], given the arguments after [ScriptCommand].
func ServeScript(args []string) (int, error) { return serve(scriptMain, args) }

// A Script is a program in TypeScript that may use the SDK. Unlike an
// extension it has the standard streams, and the process is its own to end.
type Script struct {
	Path string
	Args []string
	// Runtime is "embedded", "node", or anything else to choose by what the script imports.
	Runtime     string
	WorkspaceOf WorkspaceOf
}

// Run runs the script to its end and returns its exit code.
func (s Script) Run(ctx context.Context) (int, error) {
	bundler := NewBundler()
	built, err := bundler.Build(s.Path)
	if err != nil {
		return 1, err
	}
	p, server := newProgram(bundler, s.WorkspaceOf)
	defer server.Close()
	if p.cmd, err = s.command(bundler, built); err != nil {
		return 1, err
	}
	s.serve(p, built)
	if p.pipes, err = openPipes(p.cmd); err != nil {
		return 1, err
	}
	p.cmd.Args = append(p.cmd.Args, "--")
	if err := p.cmd.Start(); err != nil {
		p.pipes.close()
		return 1, err
	}
	defer context.AfterFunc(ctx, p.stop)()
	p.run()
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return p.cmd.ProcessState.ExitCode(), nil
}

func (s Script) command(bundler *bundle.Bundler, built bundle.Bundle) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, ScriptCommand)
	node, _, err := chooseNode(bundler, s.Runtime, []script{{Bundle: built}})
	if err != nil {
		return nil, err
	}
	if node != "" {
		main, err := jsrt.NodeScript(bundler, scriptMain)
		if err != nil {
			return nil, fmt.Errorf("cannot start Node: %w", err)
		}
		cmd = exec.Command(node, main)
	}
	cmd.Env = relaunchEnv(nil, bundler.Cache, self)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	endWithParent(cmd)
	return cmd, nil
}

// serve offers the object "host" as ts/sdk/main.ts knows it.
func (s Script) serve(p *Process, built bundle.Bundle) {
	path, _ := filepath.Abs(s.Path) // it has been built from there
	type program struct {
		File string   `json:"file"`
		Argv []string `json:"argv"`
	}
	p.Conn.Serve("host", p.hostObject().With(protocol.Object{ // protocol: host
		"script": protocol.Getter(func() program { return program{built.File, append([]string{path}, s.Args...)} }),
	}))
}

// newProgram returns the Go side of a process that has no session but those it makes with the SDK.
func newProgram(bundler *bundle.Bundler, workspaceOf WorkspaceOf) (*Process, *sdk.Server) {
	p := newProcess(&plan{}, bundler, workspaceOf, environ.New(), func(unlimited ai.Provider) ai.Provider { return unlimited })
	return p, p.serveSDK(nil)
}

func (p *Process) serveSDK(parent *harness.Session) *sdk.Server {
	return sdk.Serve(sdk.Host{Conn: p.Conn, Logs: p.Logs, Extension: p.Extension, Parent: parent, Env: p.env, WorkspaceOf: p.workspaceOf})
}
