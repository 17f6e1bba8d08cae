package app

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/tau/tau/internal/isolate/worktree"
	"github.com/tau/tau/internal/workspace/config"
)

// InWorktree returns the options for the same session in the worktree of a branch, which it makes if need be.
func (o Options) InWorktree(ctx context.Context, branch string) (Options, error) {
	if o.Flags["ssh"] != "" || o.Flags["docker"] != "" {
		return o, errors.New("--worktree does not go with --ssh or --docker, whose files are elsewhere")
	}
	from, err := filepath.Abs(o.Dir)
	if err != nil {
		return o, err
	}
	if o.SessionDir != "" {
		o.SessionDir = config.ResolvePath(from, o.SessionDir)
	}
	sandboxed, _ := o.sandboxed()
	o.Dir, err = worktree.Enter(ctx, worktree.Options{Dir: from, Branch: branch, NoHooks: sandboxed})
	return o, err
}
