package main

import (
	"context"
	"os/signal"

	"github.com/tau/tau/internal/tshost"
)

func extensionCommands() []command {
	return []command{docsCommand(), extCommand(), {name: tshost.ChildCommand, run: serveExtensions}}
}

// serveExtensions is the host's child process.
func serveExtensions(_ context.Context, args []string) error {
	signal.Reset() // it ends when its parent says so
	return statusOf(tshost.Serve(args))
}
