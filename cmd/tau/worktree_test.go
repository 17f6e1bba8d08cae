//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/dev/testenv"
)

// shell runs a script in the project, and returns its output.
func (w *world) shell(script string) string {
	w.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = w.dir, w.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// newRepository is a world whose project has the file f in one commit on main.
func newRepository(t *testing.T, scripts ...string) *world {
	t.Helper()
	testenv.Need(t, "git")
	w := newWorld(t)
	w.shell("git init -qb main; git config user.name Test; git config user.email test@example.invalid; echo old > f; git add f; git commit -qm one")
	for _, script := range scripts {
		w.model.Plan(aitest.Call("bash", map[string]string{"command": script}), aitest.Say("done"))
	}
	return w
}

func TestAWorktreeKeepsWorkApartUntilItsAdviceIsFollowed(t *testing.T) {
	w := newRepository(t, "echo new > f; git commit -qam two; echo draft > g", "cat f g")
	w.run("--worktree", "fix/it's", "-p", "first prompt")
	if w.read("f") != "old\n" || w.shell("git status --short") != "" {
		t.Errorf("the main checkout has changed: %s", w.shell("git status --short"))
	}
	advice := w.run("--worktree", "fix/it's", "-c", "-p", "again").stderr
	wantAll(t, w.sent(), "first prompt", `new\ndraft`)
	wantAll(t, advice, "commits to merge: 1", "not committed: 1")
	_, steps, _ := strings.Cut(advice, ":\n")
	w.shell("export GIT_EDITOR='echo three >'\n" + steps)
	if got := w.shell("cat f g; git worktree list | wc -l | tr -d ' '"); got != "new\ndraft\n1" {
		t.Errorf("after the merge: %q", got)
	}
}

func TestAWorktreeHasTheProjectsSetUpAndNotTheBranchs(t *testing.T) {
	w := newRepository(t)
	w.shell("git switch -qc theirs; mkdir -p sub/.pi; echo FROM-THE-BRANCH > sub/.pi/APPEND_SYSTEM.md; git add -A; git commit -qm theirs; git switch -q main")
	w.dir = filepath.Join(w.dir, "sub")
	w.write(".pi/APPEND_SYSTEM.md", "NOT-COMMITTED")
	w.write("skill/SKILL.md", "---\nname: skill\ndescription: NAMED-HERE\n---\n")
	w.run("--worktree", "theirs", "-p", "go")
	wantNone(t, w.sent(), "NOT-COMMITTED", "FROM-THE-BRANCH")
	w.write(filepath.Join(w.agent, "trust.json"), `{"`+w.dir+`": true}`)
	w.run("--worktree", "theirs", "--skill", "skill", "-p", "go")
	wantAll(t, w.sent(), "NOT-COMMITTED", "NAMED-HERE", "tau-worktrees/theirs/sub")
	wantNone(t, w.sent(), "FROM-THE-BRANCH")
}

func TestAWorktreeThatCannotBeHadSaysWhy(t *testing.T) {
	w := newRepository(t)
	for _, c := range [][2]string{{"main", "is checked out in"}, {"a..b", "cannot be the name"}, {"-f", "cannot be the name"}, {"", "cannot be the name"}} {
		wantAll(t, w.fail("--worktree="+c[0], "-p", "go"), c[1])
	}
	w.shell("rm -rf .git; git init -q")
	wantAll(t, w.fail("--worktree", "a", "-p", "go"), "needs a commit")
	w.shell("rm -rf .git")
	wantAll(t, w.fail("--worktree", "a", "-p", "go"), "needs a git repository")
	w.wantRequests(0)
}

func TestAWorktreeComesBackAfterItsFolderWasDeleted(t *testing.T) {
	w := newRepository(t, "echo new > f; git commit -qam two", "cat f")
	w.run("--worktree", "topic", "-p", "go")
	w.shell("rm -rf .pi")
	w.run("--worktree", "topic", "-p", "go")
	wantAll(t, w.sent(), `"new`)
}

func TestAWorktreeInTheBackground(t *testing.T) {
	w := newRepository(t, "echo new > f; git commit -qam two")
	wantAll(t, w.fail("--background", "--worktree", "main", "go"), "is checked out in")
	wantAll(t, w.run("wait", w.inBackground("--worktree", "topic", "go")).stderr, "git merge", "topic")
	if got := w.shell("cat f; git show topic:f"); got != "old\nnew" {
		t.Errorf("got %q", got)
	}
}

func TestAWorktreeInTheSandbox(t *testing.T) {
	testenv.Need(t, "bwrap")
	w := newRepository(t, "echo new > f; git commit -qam two; echo escaped > ../../../f; cat ../../../private")
	w.settings(`"tau":{"sandbox":{"hidden":["private"]}}`)
	w.write("private", "HIDDEN-TEXT")
	w.run("--worktree", "topic", "--sandbox", "-p", "go")
	wantNone(t, w.sent(), "HIDDEN-TEXT")
	if got := w.shell("cat f; git show topic:f; git status --short"); got != "old\nnew\n?? private" {
		t.Errorf("got %q", got)
	}
}

func TestASandboxedAgentMergesItsSubagentsWorktreeAndCannotRedirectIt(t *testing.T) {
	testenv.Need(t, "bwrap")
	w := newRepository(t)
	bash := func(script string) aitest.Reply { return aitest.Call("bash", map[string]string{"command": script}) }
	w.model.Plan(aitest.Call("subagent", map[string]any{"tasks": []string{"change f"}, "worktrees": true}), bash("echo new > f; git commit -qam two"), aitest.Say("done"),
		bash("git merge -q $(git for-each-ref --format='%(refname)' refs/heads/subagent); for d in .git/worktrees/*; do echo /elsewhere > $d/commondir; done"))
	w.run("--sandbox", "-e", "builtin:subagent", "-p", "go")
	if got := w.shell("cat f .git/worktrees/*/commondir"); got != "new\n../.." {
		t.Errorf("got %q after:\n%s", got, w.sent())
	}
	if _, err := os.Stat(filepath.Join(w.dir, ".pi", "tau-worktrees")); err != nil {
		t.Error(err)
	}
}
