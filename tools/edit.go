package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/toolkit/mask"
	"github.com/tau/tau/internal/toolkit/textdiff"
)

const (
	// maxEditSize is the largest file that edit and write load.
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

// Edit returns the tool that replaces pieces of a file. It changes no byte
// outside the lines that really differ, whatever the file's encoding and line ends.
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
	path := s.resolve(args.Path)
	file := s.identity(path)
	end, err := s.beginChange(ctx, file)
	if err != nil {
		return agent.Result{}, err
	}
	defer end()

	data, err := s.readFile(ctx, path, maxEditSize)
	if err != nil {
		return agent.Result{}, err
	}
	sum := s.seen.sum(data)
	stale := s.changedUnseen(ctx, path, file, sum)
	before, format, err := decode(data)
	if err != nil {
		return agent.Result{}, err
	}
	replacements, err := plan(ctx, before, format, args.Edits, s.opts.masker())
	if err != nil {
		return agent.Result{}, err
	}
	after := textdiff.Apply(before, replacements)
	if after == before {
		return agent.Result{}, errors.New("the edits change nothing")
	}
	if err := checkCharacterSet(before, after); err != nil {
		return agent.Result{}, err
	}
	data = format.encode(after)
	if err := s.opts.Files.WriteFile(ctx, path, data); err != nil {
		return agent.Result{}, err
	}
	if stale {
		// An edit does not show the model what others changed, so a later write must still be refused.
		s.seen.record(file, ^s.seen.sum(data), false)
	} else {
		s.seen.record(file, s.seen.sum(data), s.seen.whole(file, sum))
	}
	result := agent.TextResult(fmt.Sprintf("Made %s in %s.", plural(len(replacements), "edit"), args.Path))
	result.Details = jsonx.Must(textdiff.DescribeReplacements(args.Path, before, replacements, diffContext))
	return result, nil
}

// A placedEdit is an edit with the range of the text that its Old stands for.
type placedEdit struct {
	edit
	start, end int
}

// plan returns the replacements that the edits come to, in the order of the text.
func plan(ctx context.Context, text string, format format, edits []edit, masker mask.Masker) ([]textdiff.Replacement, error) {
	placed, err := place(ctx, text, format, edits, masker)
	if err != nil {
		return nil, err
	}
	replacements := make([]textdiff.Replacement, len(placed))
	for i, e := range placed {
		limit := len(text)
		if i+1 < len(placed) {
			limit = placed[i+1].start
		}
		if limit < e.end {
			return nil, fmt.Errorf("nothing was changed, because two edits overlap at line %d. Merge them into one", lineOf(text, limit))
		}
		passage, end := passageAt(text, e.start, e.end, limit, e.Old)
		if strings.Contains(e.New, "\n") {
			passage.lineEnd = lineEndAt(text, e.start)
		}
		replacements[i] = textdiff.Replacement{Start: e.start, End: end, Text: passage.rewrite(e.New)}
	}
	return replacements, nil
}

// place finds every edit in the text, and sorts them.
func place(ctx context.Context, text string, format format, edits []edit, masker mask.Masker) ([]placedEdit, error) {
	if len(edits) == 0 {
		return nil, errors.New("edits is empty")
	}
	matcher := newMatcher(text, len(edits), masker)
	placed := make([]placedEdit, len(edits))
	for i, e := range edits {
		e, err := e.normalized(format).unmasked(masker, text)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		start, end, err := matcher.find(e.Old)
		if err != nil {
			return nil, fmt.Errorf("nothing was changed, because edits[%d].oldText %w", i, err)
		}
		placed[i] = placedEdit{e, start, end}
	}
	slices.SortFunc(placed, func(a, b placedEdit) int { return cmp.Compare(a.start, b.start) })
	return placed, nil
}

// unmasked returns the edit with the credentials of text in the place of their masks.
func (e edit) unmasked(masker mask.Masker, text string) (edit, error) {
	old, oldErr := masker.Restore(e.Old, text)
	replacement, err := masker.Restore(e.New, text)
	return edit{old, replacement}, cmp.Or(oldErr, err)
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
