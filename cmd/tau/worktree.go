package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/isolate/worktree"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/workspace/config"
)

// adviceTime keeps a slow git from holding up the exit.
const adviceTime = 5 * time.Second

// enterWorktree carries out --worktree. A second call does nothing.
func (a *arguments) enterWorktree(ctx context.Context) (err error) {
	branch := a.worktree
	if branch == nil || a.options.Purpose == app.ToList {
		return nil
	}
	for _, name := range []*string{&a.session.open, &a.session.fork} {
		if here, err := os.Getwd(); err == nil && isPath(*name) {
			*name = config.ResolvePath(here, *name)
		}
	}
	a.worktree = nil
	a.options, err = a.options.InWorktree(ctx, *branch)
	return err
}

// adviseOnWorktree tells the user how to merge, if a session has worked in one of Tau's worktrees.
func adviseOnWorktree(ctx context.Context, dir string) {
	if os.Getenv("TAU_SUBAGENT") != "" { // Its parent reports the branch.
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), adviceTime)
	defer cancel()
	if advice := worktree.Advice(ctx, dir); advice != "" {
		fmt.Fprintln(os.Stderr, text.Sanitize(advice))
	}
}
