package tools

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/internal/base/walk"
	"github.com/tau/tau/internal/toolkit/mask"
)

const (
	maxGrepLine    = 500      // bytes of a line that are shown
	maxScannedLine = 64 << 20 // bytes of a line that can be searched
	maxGrepContext = 1000
)

type grepArgs struct {
	Pattern    string  `json:"pattern"`
	Path       string  `json:"path"`
	Glob       string  `json:"glob"`
	IgnoreCase bool    `json:"ignoreCase"`
	Literal    bool    `json:"literal"`
	Context    float64 `json:"context"`
	Limit      float64 `json:"limit"`
}

// Grep returns the tool that searches the content of files.
func (s *Set) Grep() agent.Tool { return s.readingFiles(newTool("grep", s.grep)) }

func (s *Set) grep(ctx context.Context, args grepArgs, _ agent.Call) (agent.Result, error) {
	search, err := newSearch(s, args)
	if err != nil {
		return agent.Result{}, err
	}
	if root := s.resolve(args.Path); s.isDir(ctx, root) {
		err = search.tree(ctx, root, args.Glob)
	} else {
		err = search.file(ctx, root, filepath.Base(root))
	}
	if err != nil && !errors.Is(err, fs.SkipAll) {
		return agent.Result{}, failure("search", cmp.Or(args.Path, "."), err)
	}
	if search.out.details.LinesTruncated {
		search.out.note("Long lines are cut; read shows them whole.")
	}
	if search.unread > 0 {
		search.out.note("%s could not be searched.", plural(search.unread, "file"))
	}
	return search.out.result("No matches"), nil
}

// A search is one call of grep. Its methods return [fs.SkipAll] when the result is full.
type search struct {
	set            *Set
	masker         mask.Masker
	pattern        *regexp.Regexp
	context, limit int

	out             listing
	matches, unread int
	// One file after another uses these.
	reader *bufio.Reader
	buffer []byte
}

func newSearch(set *Set, args grepArgs) (*search, error) {
	expression := args.Pattern
	if args.Literal {
		expression = regexp.QuoteMeta(expression)
	}
	if args.IgnoreCase {
		expression = "(?i)" + expression
	}
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return nil, fmt.Errorf("%w. To search for plain text, set literal", err)
	}
	return &search{
		set: set, masker: set.opts.masker(), pattern: pattern, context: min(count(args.Context, 0), maxGrepContext), limit: count(args.Limit, 100),
		reader: bufio.NewReaderSize(nil, sniffSize), buffer: make([]byte, 64<<10),
	}, nil
}

func (s *search) tree(ctx context.Context, root, glob string) error {
	glob, exclude := strings.CutPrefix(glob, "!")
	matches, err := compileGlob(root, glob)
	if err != nil {
		return err
	}
	return walk.Walk(ctx, walkable{ctx, s.set}, root, func(path string, entry fs.DirEntry) error {
		if entry.IsDir() && exclude && matches(path) {
			return fs.SkipDir
		}
		if !entry.Type().IsRegular() || matches(path) == exclude {
			return nil
		}
		err := s.file(ctx, filepath.Join(root, path), path)
		if errors.Is(err, fs.SkipAll) {
			return err
		}
		if err != nil && !errors.Is(err, errBinary) {
			s.unread++
		}
		return ctx.Err()
	})
}

func (s *search) file(ctx context.Context, path, name string) error {
	file, err := s.set.open(ctx, path)
	if err != nil {
		return err
	}
	defer file.Close()
	s.reader.Reset(file)
	text, err := asText(s.reader)
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(s.buffer, maxScannedLine)
	return cmp.Or(s.scan(lines, name), lines.Err())
}

func (s *search) scan(lines *bufio.Scanner, name string) error {
	var before []string // the lines just before this one that are not shown yet
	after := 0          // how many more lines the last match shows
	for number := 1; lines.Scan() && s.out.details.Truncation == nil; number++ {
		line := lines.Bytes()
		match := s.pattern.FindIndex(line)
		switch {
		case match != nil && s.matches == s.limit:
			s.out.details.MatchLimitReached = s.limit
			s.out.note("Stopped at %d matches. Raise limit, or narrow the pattern.", s.limit)
			return fs.SkipAll
		case match != nil:
			for i, earlier := range before {
				s.show(name, '-', number-len(before)+i, earlier, 0)
			}
			s.show(name, ':', number, string(line), match[0])
			s.matches, before, after = s.matches+1, nil, s.context
		case after > 0:
			s.show(name, '-', number, string(line), 0)
			after--
		case s.context > 0:
			text := s.masker.Text(string(line))
			before = append(before, strings.Clone(text[:min(len(text), maxGrepLine+1)]))
			before = before[max(len(before)-s.context, 0):]
		}
	}
	if s.out.details.Truncation != nil {
		return fs.SkipAll
	}
	return nil
}

// show adds a line to the result. Of a long one, it shows the part around the offset focus.
func (s *search) show(name string, mark rune, number int, line string, focus int) {
	// Half of a credential would not be masked later.
	line, focus = s.masker.Text(line), len(s.masker.Text(line[:focus]))
	if len(line) > maxGrepLine {
		focus = min(focus, len(line))
		s.out.details.LinesTruncated = true
		if focus > maxGrepLine/2 {
			line = "…" + line[textfile.RuneStart(line, focus-maxGrepLine/4):]
		}
		if len(line) > maxGrepLine {
			line = clip(line, maxGrepLine) + "…"
		}
	}
	s.out.add(fmt.Sprintf("%s%c%d%c %s", name, mark, number, mark, line))
}
