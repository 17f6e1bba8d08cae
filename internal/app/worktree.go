package app

import (
	"context"
	"errors"
	"os"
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
	sandboxed, _ := o.sandboxed()
	if o.Dir, err = worktree.Enter(ctx, worktree.Options{Dir: from, Branch: branch, NoHooks: sandboxed}); err != nil {
		return o, err
	}
	// Paths on the command line start from where the user typed them. The other values are names or text.
	anchored := func(values ...string) (result []string) {
		for _, value := range values {
			if _, err := os.Stat(config.ResolvePath(from, value)); err == nil && value != "" {
				value = config.ResolvePath(from, value)
			}
			result = append(result, value)
		}
		return result
	}
	r := &o.Resources
	r.Extensions, r.Skills, r.Templates, r.Themes = anchored(r.Extensions...), anchored(r.Skills...), anchored(r.Templates...), anchored(r.Themes...)
	r.SystemPrompt, r.AppendSystemPrompt = anchored(r.SystemPrompt)[0], anchored(r.AppendSystemPrompt...)
	if o.SessionDir != "" {
		o.SessionDir = config.ResolvePath(from, o.SessionDir)
	}
	return o, nil
}
