package tools

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/agent"
)

type lsArgs struct {
	Path  string  `json:"path"`
	Limit float64 `json:"limit"`
}

// Ls returns the tool that lists a folder.
func (s *Set) Ls() agent.Tool { return s.readingFiles(newTool("ls", s.ls)) }

func (s *Set) ls(ctx context.Context, args lsArgs, _ agent.Call) (agent.Result, error) {
	dir, limit := s.resolve(args.Path), count(args.Limit, 500)
	entries, err := s.opts.Files.ReadDir(ctx, dir)
	if err != nil {
		return agent.Result{}, failure("list", cmp.Or(args.Path, "."), err)
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int {
		return strings.Compare(strings.ToLower(a.Name()), strings.ToLower(b.Name()))
	})
	var out listing
	for _, entry := range entries {
		if out.lines == limit {
			out.details.EntryLimitReached = limit
			out.note("The first %d of %d entries. Raise limit for more.", limit, len(entries))
			break
		}
		name := entry.Name()
		if entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && s.isDir(ctx, filepath.Join(dir, name)) {
			name += "/"
		}
		if !out.add(name) {
			break
		}
	}
	return out.result("(empty directory)"), nil
}

func (s *Set) isDir(ctx context.Context, path string) bool {
	info, err := s.opts.Files.Stat(ctx, path)
	return err == nil && info.IsDir()
}
