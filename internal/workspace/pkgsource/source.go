// Package pkgsource parses the strings that name packages, and says where each is installed.
//
// No part of a parsed npm or git source can be taken for an option of a
// program, or lead out of the folder for packages.
package pkgsource

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/internal/workspace/config"
)

// Kind is where a package comes from.
type Kind string

// The kinds. Those of npm and git name the folders that hold such packages.
const (
	Local Kind = "local"
	NPM   Kind = "npm"
	Git   Kind = "git"
)

// Source is a parsed package source.
type Source struct {
	Kind Kind
	// Name is an npm package's name, a repository's "host/path", or an absolute local path.
	Name string
	// Version is an npm version, range or tag, or a git ref. It may be empty.
	Version string
	// URL is what git clones.
	URL string
}

// Parse reads a source. A relative local path starts at base.
func Parse(text, base string) (Source, error) {
	source, err := parse(strings.TrimSpace(text), base)
	if err != nil {
		return Source{}, fmt.Errorf("%q is not a package source: %w", text, err)
	}
	return source, nil
}

func parse(text, base string) (Source, error) {
	scheme, _, isURL := strings.Cut(text, "://")
	switch {
	case text == "" || strings.ContainsFunc(text, unicode.IsControl):
		return Source{}, errors.New("use npm:NAME, git:HOST/PATH, a URL or a path")
	case strings.HasPrefix(text, "npm:"):
		return parseNPM(strings.TrimSpace(text[len("npm:"):]))
	case isURL && scheme == "file":
		address, err := url.Parse(text)
		if err != nil {
			return Source{}, err
		}
		return Source{Kind: Local, Name: config.ResolvePath(base, address.Path)}, nil
	case isURL && scheme == "git":
		return parseGit(text)
	case isURL || strings.HasPrefix(text, "git:"):
		return parseGit(strings.TrimSpace(strings.TrimPrefix(text, "git:")))
	}
	return Source{Kind: Local, Name: config.ResolvePath(base, text)}, nil
}

func parseNPM(spec string) (Source, error) {
	unscoped, scoped := strings.CutPrefix(spec, "@")
	name, version, _ := strings.Cut(unscoped, "@")
	parts := strings.Split(name, "/")
	if scoped != (len(parts) == 2) || len(parts) > 2 || !allSegments(parts) || name[0] == '.' {
		return Source{}, errors.New("an npm name looks like NAME or @SCOPE/NAME")
	}
	// npm would take anything with a colon or a slash, or a leading dot, for a URL or a path.
	if !only(version, ".-+_^~<>=*| ") || strings.HasPrefix(version, ".") {
		return Source{}, errors.New("what follows the @ must be a version, a range or a tag")
	}
	if scoped {
		name = "@" + name
	}
	return Source{Kind: NPM, Name: name, Version: version}, nil
}

// parseGit reads SCHEME://HOST/PATH, USER@HOST:PATH or HOST/PATH, each with an optional @REF or #REF.
func parseGit(spec string) (Source, error) {
	prefix, authority, path, err := splitGit(spec)
	if err != nil {
		return Source{}, err
	}
	var ref string
	if i := strings.IndexAny(path, "@#"); i >= 0 {
		path, ref = path[:i], path[i+1:]
		if ref == "" || ref[0] == '-' || ref[0] == '+' || strings.Contains(ref, "..") || strings.ContainsAny(ref, ` ~^:?*[\`) {
			return Source{}, fmt.Errorf("%q cannot be a branch, tag or commit", ref)
		}
	}
	path = strings.TrimRight(path, "/")
	host, _, _ := strings.Cut(authority[strings.LastIndexByte(authority, '@')+1:], ":")
	name := strings.ToLower(host) + "/" + strings.TrimSuffix(strings.TrimPrefix(path, "/"), ".git")
	if strings.HasPrefix(authority, "-") || !allSegments(strings.Split(name, "/")) {
		return Source{}, errors.New("a repository looks like HOST/OWNER/NAME")
	}
	return Source{Kind: Git, Name: name, Version: ref, URL: prefix + path}, nil
}

// splitGit returns the start of the clone URL up to the path, the [USER@]HOST[:PORT] in it, and the rest.
func splitGit(spec string) (prefix, authority, path string, err error) {
	if scheme, rest, isURL := strings.Cut(spec, "://"); isURL {
		if scheme = strings.TrimPrefix(strings.ToLower(scheme), "git+"); !slices.Contains([]string{"https", "http", "ssh", "git"}, scheme) {
			return "", "", "", errors.New("a repository's URL must use https, http, ssh or git")
		}
		authority, path, _ = strings.Cut(rest, "/")
		return scheme + "://" + authority + "/", authority, path, nil
	}
	if authority, path, ok := strings.Cut(spec, ":"); ok && strings.Contains(authority, "@") && !strings.Contains(authority, "/") {
		return authority + ":", authority, path, nil
	}
	for short, host := range map[string]string{"github:": "github.com/", "gitlab:": "gitlab.com/", "bitbucket:": "bitbucket.org/"} {
		if rest, ok := strings.CutPrefix(spec, short); ok {
			spec = host + rest
		}
	}
	authority, path, _ = strings.Cut(spec, "/")
	if !strings.ContainsAny(authority, ".:") && authority != "localhost" {
		authority, path = "github.com", spec
	}
	return "https://" + authority + "/", authority, path, nil
}

// allSegments reports whether each part is safe as the name of a folder and as an argument.
func allSegments(parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool {
		return strings.Trim(part, ".") == "" || part[0] == '-' || strings.EqualFold(part, ".git") || !only(part, ".-_~+")
	})
}

// only reports whether text has nothing but letters, digits and the given marks.
func only(text, marks string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(marks, r)
	})
}

// Same reports whether two sources name one package, whatever the version or protocol.
func (s Source) Same(other Source) bool { return s.Kind == other.Kind && s.Name == other.Name }

// ExactVersion returns the one version that an npm source allows, or "".
func (s Source) ExactVersion() string {
	version := strings.TrimLeft(s.Version, "=v")
	core, _, _ := strings.Cut(strings.ReplaceAll(version, "+", "-"), "-")
	if s.Kind != NPM || strings.Count(core, ".") != 2 || strings.Trim(core, "0123456789.") != "" || !only(version, ".-+") || strings.ContainsAny(core, "xX") {
		return ""
	}
	return version
}

// Dir returns the folder of a package whose scope keeps its files in root. The layout is Pi's.
func (s Source) Dir(root string) string {
	switch s.Kind {
	case NPM:
		return filepath.Join(root, string(NPM), "node_modules", s.Name)
	case Git:
		return filepath.Join(root, string(Git), s.Name)
	}
	return s.Name
}

// TrialRoot returns the root for a package that is used with -e and not installed.
func (s Source) TrialRoot() string {
	sum := sha256.Sum256([]byte(s.Name + "@" + s.Version))
	root := filepath.Join(config.CacheDir(), "packages", hex.EncodeToString(sum[:8]))
	if _, err := os.Stat(root); err == nil || s.Kind == Local {
		return root
	}
	return filepath.Join(scratch.Or(filepath.Dir(root)), filepath.Base(root))
}
