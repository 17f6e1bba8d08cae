package toolview

import (
	"math"
	"slices"
	"strings"

	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/markdown"
	"github.com/tau/tau/internal/tui/text"
)

// Unlimited is the limit on rows that shows everything.
const Unlimited = math.MaxInt

// Head shows at most limit rows from the start of output, and says how much follows.
func Head(l *look.Look, output string, limit, width int, style tui.Style) []string {
	lines, total := firstLines(output, limit)
	return clip(l, len(lines), total, limit, width, func(i int) []string { return text.Wrap(style.Apply(lines[i]), width) })
}

// Tail shows at most limit rows from the end of output, and says how much came before.
func Tail(l *look.Look, output string, limit, width int, style tui.Style) []string {
	rest := strings.TrimRight(output, "\r\n")
	var rows []string // last first
	hidden := 0
	for rest != "" && len(rows) < limit {
		start := strings.LastIndexByte(rest, '\n')
		wrapped := text.Wrap(style.Apply(clean(rest[start+1:])), width)
		slices.Reverse(wrapped)
		rows, rest = append(rows, wrapped...), rest[:max(start, 0)]
	}
	if len(rows) > limit {
		rows, hidden = rows[:limit], 1
	}
	if rest != "" {
		hidden += strings.Count(rest, "\n") + 1
	}
	slices.Reverse(rows)
	if hidden == 0 {
		return rows
	}
	return append(text.Wrap(l.More(look.Count(hidden, "earlier line")), width), rows...)
}

// code is [Head] with the colours of a file's language.
func (b base) code(content, path string, limit, width int) []string {
	lines, total := firstLines(content, limit)
	if total == 0 {
		return nil
	}
	styled := markdown.Highlight(strings.Join(lines, "\n"), markdown.LanguageOf(path), b.Theme)
	return clip(b.Look, len(styled), total, limit, width, func(i int) []string { return text.Wrap(styled[i], width) })
}

// diff shows the result's diff, with long lines wrapped clear of the line numbers.
func (b base) diff(width int) []string {
	if b.call.Result == nil {
		return nil
	}
	details := decode[struct {
		Diff string `json:"diff"`
	}](b.call.Result.Details)
	limit := b.limit(diffRows)
	lines, total := firstLines(details.Diff, limit)
	if total == 0 {
		return nil
	}
	styled := markdown.Diff(strings.Join(lines, "\n"), b.Theme)
	return clip(b.Look, len(styled), total, limit, width, func(i int) []string {
		gutter := markdown.DiffGutter(lines[i])
		return look.Hanging(text.Slice(styled[i], 0, gutter), text.Slice(styled[i], gutter, text.Width(styled[i])), width)
	})
}

// firstLines returns at most limit safe lines, and how many there are in all.
func firstLines(output string, limit int) (lines []string, total int) {
	output = strings.TrimRight(output, "\r\n")
	if output == "" {
		return nil, 0
	}
	for line := range strings.SplitSeq(output, "\n") {
		if len(lines) == limit {
			break
		}
		lines = append(lines, text.Sanitize(line))
	}
	return lines, strings.Count(output, "\n") + 1
}

// clip takes the rows of the first count lines, up to the limit, and says how many of all the lines are left.
func clip(l *look.Look, count, total, limit, width int, rowsOf func(line int) []string) (rows []string) {
	shown := 0
	for ; shown < count && len(rows) < limit; shown++ {
		rows = append(rows, rowsOf(shown)...)
	}
	if len(rows) > limit {
		rows, shown = rows[:limit], shown-1
	}
	if shown == total {
		return rows
	}
	return append(rows, text.Wrap(l.More(look.Count(total-shown, "more line")), width)...)
}

// clean makes a line of a command's output safe. Of a progress bar that redraws itself it keeps the last state.
func clean(line string) string {
	line = strings.TrimRight(line, "\r")
	return text.Sanitize(line[strings.LastIndexByte(line, '\r')+1:])
}
