package main

import (
	"context"
	"os/signal"

	"github.com/tau/tau/internal/ext/host"
)

func extensionCommands() []command {
	return []command{docsCommand(), extCommand(), {name: host.ChildCommand, run: serveExtensions}}
}

// serveExtensions is the host's child process.
func serveExtensions(_ context.Context, args []string) error {
	signal.Reset() // it ends when its parent says so
	return statusOf(host.Serve(args))
}
