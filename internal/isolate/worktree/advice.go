package worktree

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/workspace/config"
)

// Advice says what the worktree around dir holds, and how to merge and remove it.
// It is empty if dir is in no worktree that Tau made.
func Advice(ctx context.Context, dir string) string {
	if config.MainCheckout(dir) == dir {
		return ""
	}
	top, err := git(ctx, dir, "rev-parse", "--show-toplevel")
	main := config.MainCheckout(filepath.Clean(top))
	if err != nil || main == filepath.Clean(top) {
		return ""
	}
	// Without entering inner repositories, git runs nothing that their settings name.
	changes, statusErr := git(ctx, top, "--no-optional-locks", "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty")
	head, _ := git(ctx, top, "rev-parse", "HEAD")
	commits, countErr := git(ctx, main, "rev-list", "--count", "HEAD.."+head)
	branch, _ := git(ctx, top, "branch", "--show-current")
	if branch == "" {
		branch = head
	}
	if statusErr != nil || countErr != nil {
		return "The work is in the worktree " + top
	}
	relative, _ := filepath.Rel(main, top) // It lies below main.
	remove := "git worktree remove " + proc.Quote(relative)
	if changes == "" && commits == "0" {
		return fmt.Sprintf("The worktree of %s holds nothing to merge. To remove it, in %s:\n  %s", branch, main, remove)
	}
	steps := []string{"git merge " + proc.Quote(branch), remove}
	holds := "commits to merge: " + commits
	if changes != "" {
		holds += fmt.Sprint(", paths with changes that are not committed: ", strings.Count(changes, "\n")+1)
		steps = append([]string{fmt.Sprintf("git -C %s add -A && git -C %[1]s commit", proc.Quote(relative))}, steps...)
	}
	return fmt.Sprintf("The worktree of %s is kept (%s). To merge it, in %s:\n  %s", branch, holds, main, strings.Join(steps, "\n  "))
}
