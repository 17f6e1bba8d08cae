// Package worktree gives a session a git worktree of its own, so that agents
// can work on one repository side by side. It never removes one.
package worktree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/tau/tau/internal/workspace/config"
)

// lockWait is how long other processes may take over their checkouts.
const lockWait = 10 * time.Minute

// Options say which worktree is wanted.
type Options struct {
	// Dir is a folder of the repository. A new branch starts from its HEAD.
	Dir, Branch string
	// NoHooks keeps git from running the repository's hooks, which may call code that a sandboxed model wrote.
	NoHooks bool
}

// Enter returns the folder that is to the branch's worktree what Dir is to its
// own checkout. It makes the branch and the worktree if there are none.
func Enter(ctx context.Context, o Options) (string, error) {
	where, err := git(ctx, o.Dir, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--show-prefix")
	if err != nil {
		return "", fmt.Errorf("a worktree needs a git repository: %w", err)
	}
	top, rest, _ := strings.Cut(where, "\n")
	common, prefix, _ := strings.Cut(rest, "\n")
	// Git would take a name such as @{-1} for that of another branch.
	if name, err := git(ctx, o.Dir, "check-ref-format", "--branch", o.Branch); err != nil || name != o.Branch {
		return "", fmt.Errorf("%q cannot be the name of a branch", o.Branch)
	}
	// A git that lists worktrees dies if it meets one that another git is just making.
	lock := flock.New(filepath.Join(common, "tau-worktrees.lock"))
	waiting, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	if _, err := lock.TryLockContext(waiting, 20*time.Millisecond); err != nil {
		return "", fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	path, err := o.findOrMake(ctx, config.MainCheckout(filepath.Clean(top)))
	if err != nil {
		return "", err
	}
	dir := filepath.Join(path, prefix)
	return dir, makeWithin(path, prefix) // Dir may hold nothing that git tracks.
}

func (o Options) findOrMake(ctx context.Context, main string) (string, error) {
	existing, err := checkoutOf(ctx, o.Dir, o.Branch)
	if err != nil {
		return "", err
	}
	// A flat name keeps the worktree of a/b out of that of a.
	name := filepath.Join(config.WorktreesDir, strings.ReplaceAll(o.Branch, "/", "+"))
	switch _, gone := os.Stat(existing); {
	case existing == main:
		return "", fmt.Errorf("the branch %s is checked out in %s itself; name another for the worktree", o.Branch, main)
	case gone == nil:
		return existing, nil
	case existing == filepath.Join(main, name): // The user has deleted the folder, and git still has its record.
		if _, err := git(ctx, o.Dir, "worktree", "remove", existing); err != nil {
			return "", err
		}
	}
	args := []string{"worktree", "add", "--quiet", filepath.Join(main, name), o.Branch}
	if !o.hasBranch(ctx) {
		if _, err := git(ctx, o.Dir, "rev-parse", "--verify", "HEAD"); err != nil {
			return "", errors.New("a worktree needs a commit to start from, and this repository has none")
		}
		args = []string{"worktree", "add", "--quiet", "-b", o.Branch, filepath.Join(main, name), "HEAD"}
	}
	if o.NoHooks {
		args = append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...)
	}
	if err := prepareFolder(main); err != nil {
		return "", fmt.Errorf("cannot make the folder for worktrees: %w", err)
	}
	_, err = git(ctx, o.Dir, args...)
	return filepath.Join(main, name), err
}

// hasBranch also counts a remote's branch of that name, for which git makes a local one that follows it.
func (o Options) hasBranch(ctx context.Context) bool {
	refs, _ := git(ctx, o.Dir, "for-each-ref", "--format=%(refname)", "refs/heads/"+o.Branch, "refs/remotes/*/"+o.Branch)
	for ref := range strings.SplitSeq(refs, "\n") {
		if strings.HasSuffix(ref, "/"+o.Branch) {
			return true
		}
	}
	return false
}

// checkoutOf returns the top of the checkout that is on a branch, or "".
func checkoutOf(ctx context.Context, dir, branch string) (string, error) {
	list, err := git(ctx, dir, "worktree", "list", "--porcelain")
	var path string
	for line := range strings.SplitSeq(list, "\n") {
		if next, ok := strings.CutPrefix(line, "worktree "); ok {
			path = filepath.Clean(next)
		} else if line == "branch refs/heads/"+branch {
			return path, nil
		}
	}
	return "", err
}

// prepareFolder makes the folder of worktrees ignore itself, so that the checkout around it stays clean.
func prepareFolder(main string) error {
	root, err := os.OpenRoot(main) // A cloned repository may have links that lead out of it.
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(config.WorktreesDir, 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(filepath.Join(config.WorktreesDir, ".gitignore"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = file.WriteString("*\n")
	return errors.Join(err, file.Close())
}

func makeWithin(top, folder string) error {
	root, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.MkdirAll(filepath.Clean(folder), 0o777)
}

// git returns what git printed, without the last line's end.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &stderr, time.Second // A hook may leave a process behind that holds the pipes.
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	} else if said := strings.TrimSpace(stderr.String()); err != nil && said != "" {
		err = errors.New("git says: " + strings.TrimPrefix(said, "fatal: "))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}
