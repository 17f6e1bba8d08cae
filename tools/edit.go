package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/internal/jsonx"
	"github.com/tau/tau/internal/textdiff"
)

const (
	// maxEditSize is the largest file that edit loads.
	maxEditSize = 256 << 20
	diffContext = 4 // lines
)

type editArgs struct {
	Path  string `json:"path"`
	Edits []edit `json:"edits"`
}

type edit struct {
	Old string `json:"oldText"`
	New string `json:"newText"`
}

// Edit returns the tool that replaces pieces of a file. It changes the matched
// bytes and no others, whatever the file's encoding and line ends.
func (s *Set) Edit() agent.Tool {
	return s.onFile(newTool("edit", func(ctx context.Context, args editArgs, _ agent.Call) (agent.Result, error) {
		result, err := s.edit(ctx, args)
		if err != nil {
			return result, failure("edit", args.Path, err)
		}
		return result, nil
	}))
}

func (s *Set) edit(ctx context.Context, args editArgs) (agent.Result, error) {
	end, err := s.beginChange(ctx)
	if err != nil {
		return agent.Result{}, err
	}
	defer end()

	path := s.resolve(args.Path)
	data, err := s.readFile(ctx, path, maxEditSize)
	if err != nil {
		return agent.Result{}, err
	}
	file := s.identity(path)
	stale := s.changedUnseen(ctx, path, file, s.seen.sum(data))
	before, format, err := decode(data)
	if err != nil {
		return agent.Result{}, err
	}
	replacements, err := plan(ctx, before, format, args.Edits)
	if err != nil {
		return agent.Result{}, err
	}
	after := textdiff.Apply(before, replacements)
	if after == before {
		return agent.Result{}, errors.New("the edits change nothing")
	}
	data = format.encode(after)
	if err := s.opts.Files.WriteFile(ctx, path, data); err != nil {
		return agent.Result{}, err
	}
	if stale {
		// An edit does not show the model what others changed, so a later write must still be refused.
		s.seen.record(file, ^s.seen.sum(data))
	} else {
		s.seen.record(file, s.seen.sum(data))
	}
	result := agent.TextResult(fmt.Sprintf("Made %s in %s.", plural(len(replacements), "edit"), args.Path))
	result.Details = jsonx.Must(textdiff.DescribeReplacements(args.Path, before, replacements, diffContext))
	return result, nil
}

// plan finds the place of every edit, and returns the replacements in the order of the text.
func plan(ctx context.Context, text string, format format, edits []edit) ([]textdiff.Replacement, error) {
	if len(edits) == 0 {
		return nil, errors.New("edits is empty")
	}
	matcher := newMatcher(text, len(edits))
	replacements := make([]textdiff.Replacement, len(edits))
	for i, edit := range edits {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		edit = edit.normalized(format)
		start, end, err := matcher.find(edit.Old)
		if err != nil {
			return nil, fmt.Errorf("nothing was changed, because edits[%d].oldText %w", i, err)
		}
		if strings.Contains(edit.New, "\n") {
			edit.New = strings.ReplaceAll(edit.New, "\n", lineEndAt(text, start))
		}
		replacements[i] = textdiff.Replacement{Start: start, End: end, Text: edit.New}
	}
	sorted := slices.SortedFunc(slices.Values(replacements), func(a, b textdiff.Replacement) int { return cmp.Compare(a.Start, b.Start) })
	for i := 1; i < len(sorted); i++ {
		if at := sorted[i].Start; at < sorted[i-1].End {
			return nil, fmt.Errorf("nothing was changed, because two edits overlap at line %d. Merge them into one", lineOf(text, at))
		}
	}
	return sorted, nil
}

// normalized returns the edit with the line ends that matching uses.
func (e edit) normalized(format format) edit {
	e = edit{format.normalize(e.Old), format.normalize(e.New)}
	// A model that copies a whole line of a file with CRLF takes half of the line end along.
	if old, half := strings.CutSuffix(e.Old, "\r"); half && old != "" && strings.HasSuffix(e.New, "\r") {
		return edit{old, strings.TrimSuffix(e.New, "\r")}
	}
	return e
}

// lineEndAt returns the end of the line at offset or, if that has none, of the line before.
func lineEndAt(text string, offset int) string {
	newline := strings.IndexByte(text[offset:], '\n')
	if newline >= 0 {
		newline += offset
	} else {
		newline = strings.LastIndexByte(text, '\n')
	}
	if newline > 0 && text[newline-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func lineOf(text string, offset int) int { return strings.Count(text[:offset], "\n") + 1 }
