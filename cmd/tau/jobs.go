package main

import (
	"context"
	"errors"
	"os"

	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/toolkit/jobs"
)

// The command has no usage of its own, because --help among the words to send is the job's.
func jobsCommand() command {
	return command{name: "jobs", summary: "List, wait for or stop the commands that run on", run: runJobs}
}

func runJobs(ctx context.Context, args []string) error {
	if asksForHelp(args) && args[0] != "send" {
		_, err := os.Stdout.WriteString(jobs.Usage + "\n")
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if len(args) > 0 && args[0] == "input" {
		proc.OnReaderGone(os.Stdout, stop) // or the pipeline would never end
	}
	code, err := jobs.Ask(ctx, args, os.Stdout)
	if errors.Is(err, context.Canceled) {
		return nil // after a signal, main sets the status
	}
	return statusOf(code, err)
}
