package project

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrNoRepository says that git knows nothing of the project.
var ErrNoRepository = errors.New("the folder is not in a git repository")

// Worktree is a checkout of the project's repository.
type Worktree struct {
	Dir     string
	Branch  string // "" if its head is detached
	Current bool
}

// Worktrees returns the checkouts of the project's repository, or none if it has no repository.
func (p Project) Worktrees(ctx context.Context) []Worktree {
	g := git{dir: p.Dir}
	list, _ := g.output(ctx, "worktree", "list", "--porcelain", "-z")
	top, _ := g.output(ctx, "rev-parse", "--show-toplevel")
	var trees []Worktree
	for record := range strings.SplitSeq(list, "\x00\x00") {
		fields := map[string]string{}
		for field := range strings.SplitSeq(record, "\x00") {
			name, value, _ := strings.Cut(field, " ")
			fields[name] = value
		}
		if fields["HEAD"] != "" && fields["prunable"] == "" {
			trees = append(trees, Worktree{
				Dir: filepath.FromSlash(fields["worktree"]), Branch: strings.TrimPrefix(fields["branch"], "refs/heads/"),
				Current: fields["worktree"] == top,
			})
		}
	}
	return trees
}

// git runs commands in a folder. They write only to index, and with "" there to nothing.
type git struct{ dir, index string }

// output returns what a command prints, without its last line end.
func (g git) output(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	err := g.run(ctx, nil, args, func(printed io.Reader) { _, _ = io.Copy(&out, printed) }) // the command's end tells of a failure
	return strings.TrimSuffix(out.String(), "\n"), err
}

// run has read take in all that a command prints.
func (g git) run(ctx context.Context, input io.Reader, args []string, read func(io.Reader)) error {
	if _, err := os.Stat(g.dir); err != nil {
		return err // or it would seem that git is what is missing
	}
	options := []string{"--no-optional-locks", "--literal-pathspecs"}
	for _, setting := range []string{"fsmonitor=false", "splitIndex=false", "hooksPath=" + os.DevNull, "bigFileThreshold=64m", "quotePath=true"} {
		options = append(options, "-c", "core."+setting)
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.Env = g.dir, input, &stderr, append(os.Environ(), "LC_ALL=C")
	if g.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+g.index)
	}
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		read(stdout)
		err = cmd.Wait()
	}
	switch said := strings.TrimPrefix(strings.TrimSpace(stderr.String()), "fatal: "); {
	case err == nil:
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("this page needs git, which is not installed")
	case strings.HasPrefix(said, "not a git repository"):
		return ErrNoRepository
	default:
		return errors.New("git cannot read this project: " + cmp.Or(said, err.Error()))
	}
}
