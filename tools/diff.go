package tools

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

const (
	diffContext = 4
	// maxDiffSize bounds the diffs in a result's details, which the session stores.
	maxDiffSize = 1 << 20
	maxDiffLine = 2000
)

// change is the details of a result that changed a file, in the form of Pi's EditToolDetails.
type change struct {
	// Diff is for display: each line has a sign and a line number.
	Diff string `json:"diff"`
	// Patch is a unified diff, or empty if that is over maxDiffSize.
	Patch            string `json:"patch"`
	FirstChangedLine int    `json:"firstChangedLine,omitzero"`
}

func describe(path, before string, replacements []replacement) change {
	// The edits are sorted and disjoint, which is all that can be wrong with them.
	unified, _ := udiff.ToUnifiedDiff(path, path, before, lineEdits(before, replacements), diffContext)
	c := display(unified.Hunks, lineOf(before, max(len(before)-1, 0)))
	if patch := unified.String(); len(patch) <= maxDiffSize {
		c.Patch = patch
	}
	return c
}

// lineEdits returns the lines that replacements really change. It compares
// only around them, so its time follows the change and not the file.
func lineEdits(text string, replacements []replacement) []udiff.Edit {
	var edits []udiff.Edit
	for len(replacements) > 0 {
		start := strings.LastIndexByte(text[:replacements[0].start], '\n') + 1
		end := start
		var group []replacement
		for len(replacements) > 0 && (group == nil || replacements[0].start < end) {
			r := replacements[0]
			group, replacements = append(group, replacement{r.start - start, r.end - start, r.text}), replacements[1:]
			if r.end >= end {
				end = endOfLine(text, r.end)
			}
		}
		for _, edit := range udiff.Lines(text[start:end], apply(text[start:end], group)) {
			edits = append(edits, udiff.Edit{Start: start + edit.Start, End: start + edit.End, New: edit.New})
		}
	}
	return edits
}

// endOfLine returns the offset after the next newline from offset on.
func endOfLine(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(text)
}

// display numbers added lines as in the new text, and the others as in the old
// one, which has oldLines lines.
func display(hunks []*udiff.Hunk, oldLines int) change {
	var c change
	var out strings.Builder
	width := len(strconv.Itoa(oldLines + growth(hunks)))
	gap := strings.Repeat(" ", width+2) + "...\n"
	oldLine, grown := 1, 0
	for _, hunk := range hunks {
		if hunk.FromLine > oldLine {
			out.WriteString(gap)
		}
		oldLine = hunk.FromLine
		for _, line := range hunk.Lines {
			if line.Kind != udiff.Equal && c.FirstChangedLine == 0 {
				c.FirstChangedLine = oldLine
			}
			sign, number := ' ', oldLine
			switch line.Kind {
			case udiff.Insert:
				sign, number, grown = '+', oldLine+grown, grown+1
			case udiff.Delete:
				sign, oldLine, grown = '-', oldLine+1, grown-1
			default:
				oldLine++
			}
			if out.Len() < maxDiffSize {
				fmt.Fprintf(&out, "%c%*d %s\n", sign, width, number, clip(strings.TrimRight(line.Content, "\r\n"), maxDiffLine))
			}
		}
	}
	if oldLine <= oldLines && oldLine > 1 || out.Len() >= maxDiffSize {
		out.WriteString(gap)
	}
	c.Diff = strings.TrimSuffix(out.String(), "\n")
	return c
}

// growth returns by how many lines hunks make a text longer, or 0.
func growth(hunks []*udiff.Hunk) int {
	kinds := map[udiff.OpKind]int{}
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			kinds[line.Kind]++
		}
	}
	return max(kinds[udiff.Insert]-kinds[udiff.Delete], 0)
}
