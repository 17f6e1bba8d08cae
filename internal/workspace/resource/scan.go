package resource

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/walk"
	"github.com/tau/tau/internal/workspace/config"
)

const skillFile = "SKILL.md"

// indexFiles returns the names of the file that stands for an extension's folder.
func indexFiles() []string { return []string{"index.ts", "index.js"} }

// holds reports whether a file's name is that of a resource of this kind.
func (k Kind) holds(name string) bool {
	suffix := strings.ToLower(filepath.Ext(name))
	return pick(k, (suffix == ".ts" || suffix == ".js") && !strings.HasSuffix(name, ".d.ts"), suffix == ".md", suffix == ".md", suffix == ".json")
}

// expand returns the resources that a file, a folder or a glob stands for.
func (f *finder) expand(kind Kind, base, entry string) ([]string, error) {
	path := config.ResolvePath(base, entry)
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return scanner{finder: f, kind: kind}.root(path), nil
	case err == nil:
		return []string{path}, nil
	case !strings.ContainsAny(entry, "*?[{"):
		return nil, err
	}
	// The base is kept out of the pattern: its name may hold brackets.
	dir, glob := doublestar.SplitPattern(filepath.ToSlash(config.ExpandHome(entry)))
	dir = config.ResolvePath(base, dir)
	matches, err := doublestar.Glob(os.DirFS(dir), strings.TrimSuffix(glob, "/"), doublestar.WithNoFollow(), doublestar.WithNoHidden())
	slices.Sort(matches)
	var files []string
	for _, match := range matches {
		if path := filepath.Join(dir, match); fspath.IsDir(path) {
			files = append(files, scanner{finder: f, kind: kind}.root(path)...)
		} else if kind.holds(match) {
			files = append(files, path)
		}
	}
	return files, err
}

// A scanner lists the resources of one kind in a folder. It follows links, and
// passes over hidden files, node_modules and what ignore files in the folder exclude.
type scanner struct {
	*finder
	kind Kind
	// flat keeps prompts and themes in subfolders out.
	flat bool
	// shared marks .agents/skills, where a loose Markdown file counts in subfolders and not at the top.
	shared bool

	above []string // the real paths of the folders being scanned, to stop at a link to one
}

func (s scanner) root(dir string) []string { return s.scan(dir, nil) }

func (s scanner) scan(dir string, rules walk.Rules) []string {
	entries, err := os.ReadDir(dir)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) && fspath.IsDir(dir) {
			s.diagnostics.lose(s.kind == Extensions, dir, "%v", cause(err))
		}
		return nil
	}
	top, resolved := len(s.above) == 0, fspath.Real(dir)
	if slices.Contains(s.above, resolved) {
		return nil
	}
	s.above = append(s.above, resolved)
	rules = rules.Enter(walk.OS{}, dir, entries)
	if own, ok := s.ownFiles(dir, entries); ok || s.kind == Extensions && !top {
		return own
	}

	var files []string
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		folder := entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && fspath.IsDir(path)
		switch {
		case name[0] == '.' || name == "node_modules" || rules.Ignores(filepath.ToSlash(path), folder):
		case folder && (!s.flat || s.kind == Extensions || s.kind == Skills):
			files = append(files, s.scan(path, rules)...)
		case !folder && s.kind.holds(name) && (s.kind != Skills || top != s.shared):
			files = append(files, path)
		}
	}
	return files
}

// ownFiles returns the files of a folder that is itself one skill or extension.
func (s scanner) ownFiles(dir string, entries []fs.DirEntry) (files []string, ok bool) {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if s.kind == Skills && has(skillFile) {
		return []string{filepath.Join(dir, skillFile)}, true
	}
	if s.kind != Extensions {
		return nil, false
	}
	if has(manifestFile) && !slices.Contains(s.declaring, dir) {
		if p, _ := s.openPackage(dir); p.manifest != nil && p.manifest.Extensions != nil {
			return p.files(Extensions), true
		}
	}
	if i := slices.IndexFunc(indexFiles(), has); i >= 0 {
		return []string{filepath.Join(dir, indexFiles()[i])}, true
	}
	return nil, false
}
