package main

import (
	"context"
	"os/signal"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/builtin"
	"github.com/tau/tau/internal/interactive/extui"
	"github.com/tau/tau/internal/tshost"
)

func extensionCommands() []command {
	return []command{docsCommand(), extCommand(), {name: tshost.ChildCommand, run: serveExtensions}}
}

// scriptExtensions returns the host of one session's TypeScript extensions.
func scriptExtensions(*arguments) ([]harness.Extension, error) {
	return []harness.Extension{tshost.New(tshost.Options{Bundled: builtin.Sources, Attach: attachToProcess})}, nil
}

// attachToProcess serves a new host process what the host does not know of.
func attachToProcess(p *tshost.Process) {
	extui.Attach(p.Conn, p.Session())
}

// serveExtensions is the host's child process.
func serveExtensions(_ context.Context, args []string) error {
	signal.Reset() // it ends when its parent says so
	return statusOf(tshost.Serve(args))
}
