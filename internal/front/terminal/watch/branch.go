package watch

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/textfile"
)

// Branch reports the git branch of dir, now and after each change, until ctx
// ends. Outside a repository it reports "" and returns.
func Branch(ctx context.Context, dir string, report func(branch string)) {
	head := findHead(dir)
	if head == "" {
		report("")
		return
	}
	watched := head
	if tables := filepath.Join(filepath.Dir(head), "reftable", "tables.list"); fspath.Exists(tables) {
		watched = tables
	}
	changed := func() { report(readBranch(ctx, dir, head)) }
	if File(ctx, watched, changed) != nil {
		changed() // the system has no watches left: show the branch, though it may go stale
	}
}

// findHead returns the HEAD file of the repository around dir. In a worktree or a submodule, .git names the real folder.
func findHead(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		if link, err := textfile.Read(gitDir); err == nil {
			if gitDir = strings.TrimSpace(strings.TrimPrefix(link, "gitdir:")); !filepath.IsAbs(gitDir) {
				gitDir = filepath.Join(dir, gitDir)
			}
		}
		if head := filepath.Join(gitDir, "HEAD"); fspath.Exists(head) {
			return head
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func readBranch(ctx context.Context, dir, head string) string {
	content, err := textfile.Read(head)
	branch, onBranch := strings.CutPrefix(strings.TrimSpace(content), "ref: refs/heads/")
	if branch == ".invalid" { // the reftable format, which only git reads
		var output []byte
		output, err = exec.CommandContext(ctx, "git", "-C", dir, "branch", "--show-current").Output()
		branch = strings.TrimSpace(string(output))
	}
	switch {
	case err != nil:
		return ""
	case !onBranch || branch == "":
		return "detached"
	}
	return branch
}
