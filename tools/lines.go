package tools

import (
	"strings"

	"github.com/tau/tau/internal/toolkit/textdiff"
)

// A passage is a part of a file that a model replaces. What the model typed for
// it may differ from the file in what a model cannot see: line ends, blanks
// before them, kinds of quote and space, and bytes that are not UTF-8.
type passage struct {
	actual string // as the file has it
	typed  string // with as many lines, which end in "\n"
	// blanks and end follow actual in the file, if nothing else does in that line. They are replaced too.
	blanks, end string
	// lineEnd is for new lines that have no neighbour to take theirs from.
	lineEnd string
}

// A line is a line of a passage. Only the last can have no end.
type line struct{ body, end string }

// passageAt returns the passage from start to end of text, and where it ends
// with the rest of its line. It reaches no further than limit.
func passageAt(text string, start, end, limit int, typed string) (passage, int) {
	p := passage{actual: text[start:end], typed: typed, lineEnd: "\n"}
	if !strings.HasSuffix(typed, "\n") {
		rest := strings.TrimLeft(text[end:limit], " \t")
		for _, lineEnd := range []string{"\n", "\r\n"} {
			if strings.HasPrefix(rest, lineEnd) {
				p.blanks, p.end = text[end:limit-len(rest)], lineEnd
			}
		}
	}
	return p, end + len(p.blanks) + len(p.end)
}

// rewrite returns what to put in the passage's place. A line of replacement
// that the model only repeats from typed gets the bytes that the file has.
func (p passage) rewrite(replacement string) string {
	old := p.lines()
	wanted := strings.Split(replacement, "\n")
	origins := textdiff.Origins(strings.Split(p.typed, "\n"), wanted)
	last, lastIsKept := len(old)-1, false
	var out strings.Builder
	lineEnd := p.lineEnd
	for i, body := range wanted {
		origin, isLast := origins[i], i == len(wanted)-1
		if origin.Line >= 0 && old[origin.Line].end != "" {
			lineEnd = old[origin.Line].end
		}
		// A line that now runs on into the rest of the file is not the same line.
		same := origin.Same && (!isLast || origin.Line == last || p.end != "")
		switch {
		case same && origin.Line == last:
			body, lastIsKept = old[last].body+p.blanks, true
		case same:
			body = old[origin.Line].body
		case isLast && !lastIsKept:
			body += p.blanks
		}
		out.WriteString(body)
		if !isLast || same && p.end != "" {
			out.WriteString(lineEnd)
		} else {
			out.WriteString(p.end)
		}
	}
	return out.String()
}

func (p passage) lines() []line {
	bodies := strings.Split(p.actual, "\n")
	lines := make([]line, len(bodies))
	for i, body := range bodies {
		if i == len(bodies)-1 {
			lines[i] = line{body, p.end}
		} else if body, crlf := strings.CutSuffix(body, "\r"); crlf {
			lines[i] = line{body, "\r\n"}
		} else {
			lines[i] = line{body, "\n"}
		}
	}
	return lines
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
