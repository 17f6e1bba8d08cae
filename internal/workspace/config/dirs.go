// Package config holds Tau's folders, its layered settings and project trust.
package config

import (
	"os"
	"path/filepath"
	"strings"
)

// AgentDir returns the folder of the user's configuration: $PI_CODING_AGENT_DIR, or ~/.pi/agent.
func AgentDir() string {
	dir := os.Getenv("PI_CODING_AGENT_DIR")
	if dir == "" {
		dir = "~/.pi/agent"
	}
	cwd, _ := os.Getwd() // without one, a relative path stays relative
	return ResolvePath(cwd, dir)
}

// ProjectDir returns the folder of a project's configuration. In one of Tau's worktrees it is
// the main checkout's, so that gates which are not committed still hold, and so that trust in
// the project does not extend to whatever another branch has put there.
func ProjectDir(cwd string) string { return filepath.Join(MainCheckout(cwd), ".pi") }

// WorktreesDir is where, from the top of a checkout, Tau puts the worktrees that it makes.
const WorktreesDir = ".pi" + string(filepath.Separator) + "tau-worktrees"

// MainCheckout returns the folder that stands for dir in the checkout around one of Tau's worktrees. Any other folder stands for itself.
func MainCheckout(dir string) string {
	const slash = string(filepath.Separator)
	top, inside, found := strings.Cut(dir, slash+WorktreesDir+slash)
	if !found {
		return dir
	}
	_, below, _ := strings.Cut(inside, slash)
	return filepath.Join(top+slash, below)
}

// CacheDir returns the folder for files that Tau can make again. It may not exist yet.
func CacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return filepath.Join(AgentDir(), "cache", "tau")
	}
	return filepath.Join(dir, "tau")
}

// ExpandHome replaces a leading ~ by the user's home folder.
func ExpandHome(path string) string {
	rest, ok := strings.CutPrefix(path, "~")
	if !ok || rest != "" && !os.IsPathSeparator(rest[0]) {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return path
	}
	return filepath.Join(home, rest)
}

// ResolvePath returns a path as a user typed it, with ~ expanded and relative to base.
func ResolvePath(base, path string) string {
	if path = ExpandHome(path); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
