package resource

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tau/tau/internal/workspace/config"
)

// A filter is the entries of a list that switch files on and off.
type filter struct {
	base     string   // where relative entries start
	excluded []string // !glob
	on, off  []string // +path and -path
}

// splitList separates the plain entries of a list from its filter.
func splitList(base string, list []string) (plain []string, f filter) {
	f.base = base
	for _, entry := range list {
		switch entry = strings.TrimSpace(entry); {
		case entry == "":
		case entry[0] == '!':
			f.excluded = append(f.excluded, entry[1:])
		case entry[0] == '+':
			f.on = append(f.on, entry[1:])
		case entry[0] == '-':
			f.off = append(f.off, entry[1:])
		default:
			plain = append(plain, entry)
		}
	}
	return plain, f
}

// allows reports whether a file is on. -path beats +path, which beats !glob.
func (f filter) allows(path string, otherwise bool) bool {
	switch {
	case f.names(f.off, path):
		return false
	case f.names(f.on, path):
		return true
	}
	return otherwise && !f.matches(f.excluded, path)
}

// Switches reports whether an entry of a list is a +path or -path for a file. Relative paths start at base.
func Switches(entry, base, path string) bool {
	_, f := splitList(base, []string{entry})
	return f.names(f.on, path) || f.names(f.off, path)
}

// aliases returns the paths that stand for a file: a skill or an extension with a folder of its own also goes by that.
func aliases(path string) []string {
	if name := filepath.Base(path); name == skillFile || slices.Contains(indexFiles(), name) {
		return []string{path, filepath.Dir(path)}
	}
	return []string{path}
}

func (f filter) names(entries []string, path string) bool {
	return slices.ContainsFunc(entries, func(entry string) bool {
		return entry == path || slices.Contains(aliases(path), config.ResolvePath(f.base, entry))
	})
}

// matches tries globs on a file's name, its path from the base and its absolute path.
func (f filter) matches(globs []string, path string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(config.ExpandHome(glob)), "./"), "/")
		for _, alias := range aliases(path) {
			relative, _ := filepath.Rel(f.base, alias)
			for _, subject := range []string{filepath.Base(alias), relative, alias} {
				if matched, _ := doublestar.Match(glob, filepath.ToSlash(subject)); matched {
					return true
				}
			}
		}
		return false
	})
}
