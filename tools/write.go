package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/internal/jsonx"
	"github.com/tau/tau/internal/textdiff"
	"github.com/tau/tau/internal/textfile"
)

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

var errChanged = errors.New("it has changed since you last read it, and writing would discard that change. " +
	"Nothing was written. Read it again and keep what is new, or repeat this call to overwrite it anyway")

// Write returns the tool that creates or replaces a file. It refuses once to
// replace a file that has changed since the model last saw it.
func (s *Set) Write() agent.Tool {
	return s.onFile(newTool("write", func(ctx context.Context, args writeArgs, _ agent.Call) (agent.Result, error) {
		result, err := s.write(ctx, args)
		if err != nil {
			return result, failure("write", args.Path, err)
		}
		return result, nil
	}))
}

func (s *Set) write(ctx context.Context, args writeArgs) (agent.Result, error) {
	if strings.HasSuffix(args.Path, "/") { // a file of that name would be in the way of the folder that is meant
		return agent.Result{}, errors.New("the path names a folder; writing a file makes its folders")
	}
	end, err := s.beginChange(ctx)
	if err != nil {
		return agent.Result{}, err
	}
	defer end()

	path := s.resolve(args.Path)
	file := s.identity(path)
	// If the old file cannot be read for a reason that matters, writing fails too.
	old, sum, exists := s.readOld(ctx, path)
	if exists && s.changedUnseen(ctx, path, file, sum) {
		s.seen.record(file, sum)
		return agent.Result{}, errChanged
	}
	if err := ctx.Err(); err != nil {
		return agent.Result{}, err
	}
	content := []byte(args.Content)
	if err := s.opts.Files.WriteFile(ctx, path, content); err != nil {
		return agent.Result{}, err
	}
	s.seen.record(file, s.seen.sum(content))

	result := agent.TextResult(fmt.Sprintf("Wrote %s to %s.", plural(len(content), "byte"), args.Path))
	if exists && len(old) <= textdiff.MaxSize && len(content) <= textdiff.MaxSize {
		if before, after := textfile.Decode(old), textfile.Decode(content); before != after && !strings.ContainsRune(before, 0) {
			result.Details = jsonx.Must(textdiff.Describe(args.Path, before, after, diffContext))
		}
	}
	return result, nil
}

// readOld returns the start of a file, more than textdiff.MaxSize if there is more, and the hash of all of it.
func (s *Set) readOld(ctx context.Context, path string) (start []byte, sum uint64, ok bool) {
	file, err := s.open(ctx, path)
	if err != nil {
		return nil, 0, false
	}
	defer file.Close()
	hash := s.seen.newHash()
	if start, err = io.ReadAll(io.TeeReader(io.LimitReader(file, textdiff.MaxSize+1), hash)); err == nil {
		_, err = io.Copy(hash, file)
	}
	return start, hash.Sum64(), err == nil
}

// changedUnseen reports whether a file has changed since the model last saw it.
func (s *Set) changedUnseen(ctx context.Context, path, file string, sum uint64) bool {
	if differs, known := s.seen.differs(file, sum); known {
		return differs
	}
	used, found := s.earlierUses()[file]
	if !found {
		return false
	}
	info, err := s.opts.Files.Stat(ctx, path)
	return err == nil && info.ModTime().After(used)
}
