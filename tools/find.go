package tools

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/internal/base/walk"
)

type findArgs struct {
	Pattern string  `json:"pattern"`
	Path    string  `json:"path"`
	Limit   float64 `json:"limit"`
}

// Find returns the tool that lists the paths that match a glob.
func (s *Set) Find() agent.Tool { return s.readingFiles(newTool("find", s.find)) }

func (s *Set) find(ctx context.Context, args findArgs, _ agent.Call) (agent.Result, error) {
	root, limit := s.resolve(args.Path), count(args.Limit, 1000)
	matches, err := compileGlob(root, args.Pattern)
	if err != nil {
		return agent.Result{}, err
	}
	var out listing
	err = walk.Walk(ctx, walkable{ctx, s}, root, func(path string, entry fs.DirEntry) error {
		if !matches(path) {
			return nil
		}
		if out.lines == limit {
			out.details.ResultLimitReached = limit
			out.note("Stopped at %d results. Raise limit, or narrow the pattern.", limit)
			return fs.SkipAll
		}
		if entry.IsDir() {
			path += "/"
		}
		if !out.add(path) {
			return fs.SkipAll
		}
		return nil
	})
	if err != nil {
		return agent.Result{}, failure("search", cmp.Or(args.Path, "."), err)
	}
	return out.result("No matching files"), nil
}

// compileGlob returns a test for paths relative to root. The glob may match
// from any folder down, unless it starts with "./" or with root. One without
// capitals ignores case.
func compileGlob(root, glob string) (func(path string) bool, error) {
	pattern, anchored := strings.CutPrefix(cmp.Or(glob, "*"), filepath.ToSlash(root)+"/")
	if !anchored {
		pattern, anchored = strings.CutPrefix(pattern, "./")
	}
	if pattern = strings.Trim(pattern, "/"); !anchored {
		pattern = "**/" + pattern
	}
	if !doublestar.ValidatePattern(pattern) {
		return nil, fmt.Errorf("%q is not a valid glob", glob)
	}
	ignoreCase := pattern == strings.ToLower(pattern)
	return func(path string) bool {
		if ignoreCase {
			path = strings.ToLower(path)
		}
		return doublestar.MatchUnvalidated(pattern, path)
	}, nil
}
