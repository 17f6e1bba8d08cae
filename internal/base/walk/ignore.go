package walk

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tau/tau/internal/base/textfile"
)

// Rules are the lines of the ignore files in force in a folder. Later ones win.
type Rules []rule

type rule struct {
	base     string // the folder of the ignore file, ending in a slash
	glob     string
	anchored bool // glob is matched against the path from base, not against the name
	negated  bool
	dirOnly  bool
}

// Enter returns the rules in force in dir, given its entries. r are those of its parent.
func (r Rules) Enter(fsys FS, dir string, entries []fs.DirEntry) Rules {
	r = slices.Clip(r) // siblings share the parent's array
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case name == ".git":
			r, name = nil, ".git/info/exclude" // a repository inherits nothing
		case name != ".gitignore" && name != ".ignore", !entry.Type().IsRegular():
			continue
		}
		data, _ := fsys.ReadFile(filepath.Join(dir, name))
		for line := range strings.SplitSeq(textfile.Decode(data), "\n") {
			if parsed, ok := parseRule(slashed(dir), line); ok {
				r = append(r, parsed)
			}
		}
	}
	return r
}

// parseRule reads a line as gitignore(5) describes.
func parseRule(base, line string) (rule, bool) {
	glob := strings.TrimRight(line, " ")
	if strings.HasSuffix(glob, `\`) && glob != line {
		glob += " "
	}
	if glob == "" || glob[0] == '#' {
		return rule{}, false
	}
	r := rule{base: base}
	glob, r.negated = strings.CutPrefix(glob, "!")
	glob, r.dirOnly = strings.CutSuffix(glob, "/")
	r.anchored = strings.Contains(glob, "/")
	// Unlike doublestar, git has no {a,b}, and its "dir/**" does not match dir itself.
	if strings.HasSuffix(glob, "/**") {
		glob += "/*"
	}
	glob = strings.ReplaceAll(strings.ReplaceAll(glob, "{", `\{`), "}", `\}`)
	r.glob = strings.TrimPrefix(glob, "/")
	return r, doublestar.ValidatePattern(r.glob)
}

// Ignores reports whether the rules exclude an entry of their folder, given by
// its absolute, slash-separated path.
func (r Rules) Ignores(file string, isDir bool) bool {
	name := path.Base(file)
	for i := len(r) - 1; i >= 0; i-- {
		rule, subject := &r[i], name
		if rule.anchored {
			subject = file[len(rule.base):]
		}
		if (isDir || !rule.dirOnly) && doublestar.MatchUnvalidated(rule.glob, subject) {
			return !rule.negated
		}
	}
	return false
}
