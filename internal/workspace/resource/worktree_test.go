package resource

import (
	"path/filepath"
	"testing"

	"github.com/tau/tau/internal/dev/testenv"
)

func TestAWorktreeHasOnlyItsOwnInstructions(t *testing.T) {
	root := t.TempDir()
	testenv.WriteFiles(t, root, map[string]string{
		"AGENTS.md": "home ", "repo/AGENTS.md": "main ",
		"repo/.git/worktrees/a/commondir": "../..\n", "repo/.git/modules/sub/HEAD": "",
		"repo/trees/a/.git": "gitdir: " + filepath.Join(root, "repo/.git/worktrees/a") + "\n", "repo/trees/a/AGENTS.md": "a ", "repo/trees/a/src/AGENTS.md": "src ",
		"repo/trees/a/b/.git": "gitdir: ../../../.git/worktrees/a\r\n", "repo/trees/a/b/CLAUDE.md": "b ",
		"repo/trees/bare/.git": "gitdir: ../../.git/worktrees/a\n",
		"repo/sub/.git":        "gitdir: ../.git/modules/sub\n", "repo/sub/AGENTS.md": "sub ",
	})
	for dir, want := range map[string]string{
		"repo/trees/a/src": "home a src ",
		"repo/trees/a/b":   "home b ",
		"repo/trees/bare":  "home main ",
		"repo/sub":         "home main sub ",
	} {
		got := ""
		for _, file := range contextFiles(Options{Cwd: filepath.Join(root, dir), AgentDir: t.TempDir()}, new(diagnostics)) {
			got += file.Content
		}
		if got != want {
			t.Errorf("%s has %q, want %q", dir, got, want)
		}
	}
}
