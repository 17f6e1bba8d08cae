package tools

import (
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// ResolvePath returns the absolute path that the tools take a path argument to
// mean in the working directory dir. It understands "~" and file URLs; any other
// path means itself. Code that guards paths must judge this one.
func ResolvePath(dir, path string) string {
	path = fromFileURL(path)
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			path = home + path[1:]
		}
	}
	if runtime.GOOS == "windows" {
		path = withDrive(path)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// fromFileURL returns the path in a URL of a local file, and other text as it is.
// A "#" or "?" stays, because without what follows it the name is another file's.
func fromFileURL(text string) string {
	for _, start := range []string{"file:///", "file://localhost/"} {
		if rest, ok := strings.CutPrefix(text, start); ok {
			if unescaped, err := url.PathUnescape(rest); err == nil {
				rest = unescaped
			}
			return "/" + rest
		}
	}
	return text
}

// withDrive converts "/c/dir", as Git Bash prints it, and "/C:/dir", as a URL has it.
func withDrive(path string) string {
	drive, rest, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	if drive = strings.TrimSuffix(drive, ":"); strings.HasPrefix(path, "/") && len(drive) == 1 {
		return drive + ":/" + rest
	}
	return path
}

func (s *Set) resolve(path string) string {
	if s.opts.Home != "" && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = s.opts.Home + path[1:]
	}
	return ResolvePath(s.opts.Dir, path)
}

// identity returns one name for all the paths that lead to a file through symbolic links.
func (s *Set) identity(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	// A file must have the same name before and after it is created.
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(s.identity(dir), filepath.Base(path))
	}
	return path
}

// lookalikes returns other spellings of a path that look the same. macOS names
// screenshots with a narrow space and a curly apostrophe, and decomposes accents.
func lookalikes(path string) []string {
	narrow := strings.NewReplacer(" AM.", "\u202fAM.", " PM.", "\u202fPM.", " am.", "\u202fam.", " pm.", "\u202fpm.").Replace(path)
	plain := strings.NewReplacer("\u202f", " ", "\u00a0", " ").Replace(path)
	var others []string
	for _, base := range []string{narrow, strings.ReplaceAll(narrow, "'", "’"), plain} {
		for _, other := range []string{base, norm.NFD.String(base), norm.NFC.String(base)} {
			if other != path && !slices.Contains(others, other) {
				others = append(others, other)
			}
		}
	}
	return others
}
