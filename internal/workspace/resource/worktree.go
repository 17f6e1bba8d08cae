package resource

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// isOuterCheckout reports whether dir is the top of a checkout that holds, at one
// of inner, a linked worktree of the same repository. Its instructions are then
// another branch's version of the worktree's own.
func isOuterCheckout(dir string, inner []string) bool {
	return slices.ContainsFunc(inner, func(worktree string) bool {
		repository := commonDir(worktree)
		return repository != "" && sameFolder(repository, cmp.Or(commonDir(dir), filepath.Join(dir, ".git")))
	})
}

func sameFolder(a, b string) bool {
	first, err := os.Stat(a)
	second, secondErr := os.Stat(b)
	return err == nil && secondErr == nil && os.SameFile(first, second)
}

// commonDir returns the git folder of the repository whose linked worktree has
// its top at dir, or "". A submodule has a .git file too, but no commondir.
func commonDir(dir string) string {
	link, _ := readText(filepath.Join(dir, ".git"), new(diagnostics)) // in an ordinary checkout it is a folder
	own, isLink := strings.CutPrefix(strings.TrimSpace(link), "gitdir: ")
	if !isLink {
		return ""
	}
	own = from(dir, own)
	common, err := readText(filepath.Join(own, "commondir"), new(diagnostics))
	if err != nil {
		return ""
	}
	return from(own, strings.TrimSpace(common))
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
