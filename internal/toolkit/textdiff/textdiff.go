// Package textdiff describes changes to a text in the forms that Pi's edit tool has.
package textdiff

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

const (
	// MaxSize bounds each form of a [Change], because sessions store them.
	MaxSize = 1 << 20
	// maxLine is the most characters of a line in a display diff.
	maxLine = 2000
)

// A Replacement puts Text in the place of the bytes from Start to End.
type Replacement struct {
	Start, End int
	Text       string
}

// Apply makes replacements, which must be sorted and disjoint.
func Apply(text string, replacements []Replacement) string {
	pieces, done := make([]string, 0, 2*len(replacements)+1), 0
	for _, r := range replacements {
		pieces, done = append(pieces, text[done:r.Start], r.Text), r.End
	}
	return strings.Join(append(pieces, text[done:]), "")
}

// Change has the form of Pi's EditToolDetails.
type Change struct {
	// Diff is for display: each line has a sign and a line number.
	Diff string `json:"diff"`
	// Patch is a unified diff, or empty if that is over MaxSize.
	Patch            string `json:"patch"`
	FirstChangedLine int    `json:"firstChangedLine,omitzero"`
}

// Describe compares two texts, and shows context lines around each difference.
func Describe(path, before, after string, context int) Change {
	return DescribeReplacements(path, before, []Replacement{{0, len(before), after}}, context)
}

// DescribeReplacements is [Describe] for sorted, disjoint replacements.
func DescribeReplacements(path, before string, replacements []Replacement, context int) Change {
	unified := udiff.UnifiedDiff{From: path, To: path, Hunks: toHunks(before, lineEdits(before, replacements), context)}
	if len(unified.Hunks) == 0 {
		return Change{}
	}
	oldLines := strings.Count(before, "\n")
	if before != "" && !strings.HasSuffix(before, "\n") {
		oldLines++
	}
	c := display(unified.Hunks, oldLines)
	if patch := unified.String(); len(patch) <= MaxSize {
		c.Patch = patch
	}
	return c
}

// toHunks gives the library only the lines near edits, because it would split the whole text.
func toHunks(text string, edits []udiff.Edit, context int) []*udiff.Hunk {
	var all []*udiff.Hunk
	counted, linesBefore, grown := 0, 0, 0
	for len(edits) > 0 {
		start, end := moveLines(text, edits[0].Start, -context), 0
		var near []udiff.Edit
		for len(edits) > 0 && (near == nil || moveLines(text, edits[0].Start, -context) <= end) {
			edit := edits[0]
			near, edits = append(near, udiff.Edit{Start: edit.Start - start, End: edit.End - start, New: edit.New}), edits[1:]
			end = moveLines(text, edit.End, context)
		}
		// The only errors are for edits that overlap or lie outside the text.
		part, _ := udiff.ToUnifiedDiff("", "", text[start:end], near, context)
		counted, linesBefore = start, linesBefore+strings.Count(text[counted:start], "\n")
		for _, hunk := range part.Hunks {
			hunk.FromLine += linesBefore
			hunk.ToLine = hunk.FromLine + grown
			all, grown = append(all, hunk), grown+growth(hunk)
		}
	}
	return all
}

// moveLines returns the start of the line that is count lines after, or before, the one that starts at offset.
func moveLines(text string, offset, count int) int {
	for ; count > 0 && offset < len(text); count-- {
		offset = endOfLine(text, offset)
	}
	for ; count < 0 && offset > 0; count++ {
		offset = strings.LastIndexByte(text[:offset-1], '\n') + 1
	}
	return offset
}

// lineEdits returns the lines that replacements really change. It compares
// only around them, so its time follows the change and not the file.
func lineEdits(text string, replacements []Replacement) []udiff.Edit {
	var edits []udiff.Edit
	for len(replacements) > 0 {
		start := strings.LastIndexByte(text[:replacements[0].Start], '\n') + 1
		end := start
		var group []Replacement
		for len(replacements) > 0 && (group == nil || replacements[0].Start < end) {
			r := replacements[0]
			group, replacements = append(group, Replacement{r.Start - start, r.End - start, r.Text}), replacements[1:]
			if r.End >= end {
				end = endOfLine(text, r.End)
			}
		}
		for _, edit := range udiff.Lines(text[start:end], Apply(text[start:end], group)) {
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
func display(hunks []*udiff.Hunk, oldLines int) Change {
	var c Change
	var out strings.Builder
	width := len(strconv.Itoa(oldLines + max(growth(hunks...), 0)))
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
			if out.Len() < MaxSize {
				fmt.Fprintf(&out, "%c%*d %.*s\n", sign, width, number, maxLine, strings.TrimRight(line.Content, "\r\n"))
			}
		}
	}
	if oldLine <= oldLines || out.Len() >= MaxSize {
		out.WriteString(gap)
	}
	c.Diff = strings.TrimSuffix(out.String(), "\n")
	return c
}

// growth returns by how many lines hunks make a text longer.
func growth(hunks ...*udiff.Hunk) int {
	kinds := map[udiff.OpKind]int{}
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			kinds[line.Kind]++
		}
	}
	return kinds[udiff.Insert] - kinds[udiff.Delete]
}
