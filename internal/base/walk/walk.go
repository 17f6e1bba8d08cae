// Package walk lists a tree as git sees it: without what its ignore files exclude.
package walk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// FS is a file system addressed by absolute paths.
type FS interface {
	// ReadDir returns a folder's entries, sorted by name.
	ReadDir(path string) ([]fs.DirEntry, error)
	ReadFile(path string) ([]byte, error)
}

// OS is the local file system.
type OS struct{}

// ReadDir implements [FS].
func (OS) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

// ReadFile implements [FS].
func (OS) ReadFile(path string) ([]byte, error) { return os.ReadFile(path) }

// Func gets each entry with its slash-separated path from the root. It may
// return [fs.SkipDir] for a folder, or [fs.SkipAll]; any other error ends the walk.
type Func func(path string, entry fs.DirEntry) error

// Walk visits everything under the absolute path root in the order of names,
// a folder before its content. It leaves out .git and whatever .gitignore,
// .ignore and .git/info/exclude files exclude, those between root and the top
// of its repository included. It follows no links, and passes over folders below
// root that it cannot read.
func Walk(ctx context.Context, fsys FS, root string, visit Func) error {
	entries, err := fsys.ReadDir(root)
	if err != nil {
		return err
	}
	w := walker{ctx: ctx, fsys: fsys, visit: visit, prefix: len(slashed(root))}
	var rules Rules
	if !hasEntry(entries, ".git") {
		rules, _ = w.rulesAbove(root)
	}
	if err := w.walk(root, entries, rules); !errors.Is(err, fs.SkipAll) {
		return err
	}
	return nil
}

type walker struct {
	ctx    context.Context
	fsys   FS
	visit  Func
	prefix int // the length of the root's path
}

func (w *walker) walk(dir string, entries []fs.DirEntry, rules Rules) error {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	rules = rules.Enter(w.fsys, dir, entries)
	base := slashed(dir)
	for _, entry := range entries {
		path := base + entry.Name()
		if entry.Name() == ".git" || rules.Ignores(path, entry.IsDir()) {
			continue
		}
		err := w.visit(path[w.prefix:], entry)
		if err == nil && entry.IsDir() {
			child := filepath.FromSlash(path)
			children, _ := w.fsys.ReadDir(child)
			err = w.walk(child, children, rules)
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}

// rulesAbove returns the rules that the folders above dir hand down, if dir is in a repository.
func (w *walker) rulesAbove(dir string) (rules Rules, inRepository bool) {
	parent := filepath.Dir(dir)
	if parent == dir {
		return nil, false
	}
	entries, _ := w.fsys.ReadDir(parent)
	if !hasEntry(entries, ".git") {
		if rules, inRepository = w.rulesAbove(parent); !inRepository {
			return nil, false
		}
	}
	return rules.Enter(w.fsys, parent, entries), true
}

func hasEntry(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}

// slashed returns a folder's path with slashes, and one at its end.
func slashed(dir string) string {
	if dir = filepath.ToSlash(dir); dir[len(dir)-1] != '/' {
		return dir + "/"
	}
	return dir
}
