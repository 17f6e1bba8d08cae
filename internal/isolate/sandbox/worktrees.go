package sandbox

// This file protects the git folders of Tau's worktrees as [policy.protectInner] does. They are
// looked up for each command, since a subagent may get a worktree after the policy was made.

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tau/tau/internal/base/atomicfile"
	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/workspace/config"
)

func (p *policy) worktreeFolders() (folders []string) {
	made, _ := os.ReadDir(filepath.Join(config.MainCheckout(p.repository.top), config.WorktreesDir))
	for _, entry := range made {
		if git := filepath.Join(p.repository.commonDir, "worktrees", entry.Name()); exists(filepath.Join(git, "commondir")) && fspath.Real(git) == git {
			folders = append(folders, git)
		}
	}
	return folders
}

func (p *policy) worktreeRules() (rules []rule) {
	for _, git := range p.worktreeFolders() {
		rules = append(rules, rule{path: filepath.Dir(git), access: writable}, rule{path: git, access: writable})
		for _, name := range []string{"commondir", "config.worktree"} {
			if path := filepath.Join(git, name); fspath.Real(path) == path { // A rule for a link would show its target.
				rules = append(rules, rule{path: path, access: readable})
			}
		}
	}
	return rules
}

// worktreeConfigs returns the paths at which git looks for the worktrees' own settings.
func (p *policy) worktreeConfigs() (paths []string) {
	for _, git := range p.worktreeFolders() {
		paths = append(paths, filepath.Join(git, "config.worktree"))
	}
	return paths
}

// mendWorktrees points each worktree at its repository again. A command that
// began before a worktree was made has no rule that keeps it from changing that.
func (p *policy) mendWorktrees() (err error) {
	for _, git := range p.worktreeFolders() {
		path := filepath.Join(git, "commondir")
		// Git fills a new file at once, and cannot work with an empty one.
		if info, missing := os.Lstat(path); missing != nil || info.Mode().IsRegular() && (info.Size() == 0 || holds(path, info, ownRepository)) {
			continue
		}
		err = errors.Join(err, fmt.Errorf("the sandbox does not allow a change to %s, and has undone it", path),
			os.RemoveAll(path), atomicfile.Write(path, []byte(ownRepository), 0o644))
	}
	return err
}

// ownRepository is what git writes to commondir.
const ownRepository = "../..\n"

func holds(path string, info os.FileInfo, content string) bool {
	if info.Size() != int64(len(content)) {
		return false
	}
	data, _ := os.ReadFile(path)
	return string(data) == content
}
