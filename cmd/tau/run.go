package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"

	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/ext/host"
	"github.com/tau/tau/internal/workspace/config"
)

func runCommands() []command {
	return []command{
		{name: "run", summary: "Run a TypeScript program that uses the SDK", run: runScript},
		{name: host.ScriptCommand, run: serveScript},
		{name: host.AttachCommand, run: func(context.Context, []string) error { return host.ServeAttached(app.WorkspaceOf) }},
	}
}

// The command has no usage of its own, because --help after the script's name is the script's.
const runUsage = `usage: tau run SCRIPT [ARGUMENT...]

Runs a TypeScript or JavaScript file, which can import Pi's packages. See tau docs sdk-typescript.`

func runScript(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New("name a script: tau run SCRIPT [ARGUMENT...]")
	}
	if asksForHelp(args[:1]) {
		_, err := fmt.Println(runUsage)
		return err
	}
	if isTerminal(os.Stdin) {
		terminalLoan.until.Store(math.MaxInt64) // Ctrl+C reaches the script too, which decides what it means
	}
	settings := config.Open(config.AgentDir(), ".").Get()
	script := host.Script{Path: args[0], Args: args[1:], Runtime: settings.Tau.ExtensionRuntime, WorkspaceOf: app.WorkspaceOf}
	return statusOf(script.Run(ctx))
}

// serveScript is the script's own process.
func serveScript(_ context.Context, args []string) error {
	signal.Reset() // signals are the script's to handle
	return statusOf(host.ServeScript(args))
}

func statusOf(code int, err error) error {
	if err != nil || code == 0 {
		return err
	}
	return exitCode(code)
}
