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
// mean in the working directory dir. It understands "~", file URLs, and the "@"
// with which users mention files. Code that guards paths must judge this one.
func ResolvePath(dir, path string) string {
	// "@types/node" may be a real name.
	if rest, mention := strings.CutPrefix(path, "@"); mention {
		first, _, _ := strings.Cut(filepath.ToSlash(path), "/")
		if _, err := os.Lstat(filepath.Join(dir, first)); err != nil {
			path = rest
		}
	}
	if strings.HasPrefix(path, "file://") {
		if address, err := url.Parse(path); err == nil {
			path = address.Path
		}
	}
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

// withDrive converts "/c/dir", as Git Bash prints it, and "/C:/dir", as a URL has it.
func withDrive(path string) string {
	drive, rest, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	if drive = strings.TrimSuffix(drive, ":"); strings.HasPrefix(path, "/") && len(drive) == 1 {
		return drive + ":/" + rest
	}
	return path
}

func (s *Set) resolve(path string) string { return ResolvePath(s.opts.Dir, path) }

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
