package markdown

import (
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/tau/tau/internal/tui/theme"
)

// Diff colours a diff in the format of Pi's edit tool, where a line is "+",
// "-" or " ", a line number, a space and the text. Where one line replaced
// another, the words that changed are marked.
func Diff(diff string, t *theme.Theme) []string {
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	for start := 0; start < len(lines); {
		removed := leading(lines[start:], "-")
		added := leading(lines[start+len(removed):], "+")
		if len(removed)+len(added) == 0 {
			lines[start] = t.Fg(theme.ToolDiffContext, lines[start])
			start++
			continue
		}
		for i := range min(len(removed), len(added)) {
			removed[i], added[i] = markChanges(removed[i], added[i])
		}
		for i, line := range removed {
			removed[i] = t.Fg(theme.ToolDiffRemoved, line)
		}
		for i, line := range added {
			added[i] = t.Fg(theme.ToolDiffAdded, line)
		}
		start += len(removed) + len(added)
	}
	return lines
}

// DiffGutter returns the length of the sign, number and space that start a plain line of a diff.
func DiffGutter(line string) int {
	if line == "" {
		return 0
	}
	rest := strings.TrimLeft(strings.TrimLeft(line[1:], " "), "0123456789")
	return len(line) - len(strings.TrimPrefix(rest, " "))
}

func leading(lines []string, sign string) []string {
	count := 0
	for count < len(lines) && strings.HasPrefix(lines[count], sign) {
		count++
	}
	return lines[:count]
}

// markChanges inverts the words that differ, unless the lines have too little in common for that to help.
func markChanges(before, after string) (string, string) {
	oldGutter, oldWords := splitLine(before)
	newGutter, newWords := splitLine(after)
	var oldSpans, newSpans [][2]int
	kept := visibleLength(oldWords)
	for _, change := range lcs.DiffLines(oldWords, newWords) {
		kept -= visibleLength(oldWords[change.Start:change.End])
		oldSpans = append(oldSpans, [2]int{change.Start, change.End})
		newSpans = append(newSpans, [2]int{change.ReplStart, change.ReplEnd})
	}
	if 3*kept < min(visibleLength(oldWords), visibleLength(newWords)) {
		return before, after
	}
	return oldGutter + invert(oldWords, oldSpans), newGutter + invert(newWords, newSpans)
}

// splitLine cuts a line's text into words, runs of space, and single other characters.
func splitLine(line string) (gutter string, words []string) {
	const word, space, other = 1, 2, 3
	cut := DiffGutter(line)
	body, start, previous := line[cut:], 0, 0
	for i, r := range body {
		class := other
		if unicode.IsSpace(r) {
			class = space
		} else if r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !unicode.Is(unicode.Han, r) {
			class = word
		}
		if i > 0 && (class != previous || class == other) {
			words, start = append(words, body[start:i]), i
		}
		previous = class
	}
	return line[:cut], append(words, body[start:])
}

func visibleLength(words []string) (length int) {
	for _, word := range words {
		length += len(strings.TrimSpace(word))
	}
	return length
}

func invert(words []string, spans [][2]int) string {
	var out strings.Builder
	done := 0
	for _, span := range spans {
		out.WriteString(strings.Join(words[done:span[0]], ""))
		out.WriteString(theme.Inverse(strings.Join(words[span[0]:span[1]], "")))
		done = span[1]
	}
	return out.String() + strings.Join(words[done:], "")
}
