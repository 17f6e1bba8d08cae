package dialog

import (
	"strings"

	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

// HeadingOf returns the heading for an extension's title. If that ends in a diff
// of git's, only its first paragraph is a title, and the diff gets its colours.
func HeadingOf(l *look.Look, title string) Heading {
	if !strings.Contains(title, "\ndiff --git ") {
		return Heading{Title: title}
	}
	title, rest, _ := strings.Cut(text.Sanitize(title), "\n\n")
	var lines []string
	inHeader, inHunk := false, false
	for line := range strings.SplitSeq(rest, "\n") {
		switch {
		case strings.HasPrefix(line, "diff --git "):
			inHeader, inHunk = true, false
			lines = append(lines, l.Title(changedFile(line)))
		case strings.HasPrefix(line, "@@"):
			inHeader, inHunk = false, true
			lines = append(lines, l.Muted(line))
		case inHeader && (strings.HasPrefix(line, "index ") || strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")):
		case inHunk && strings.HasPrefix(line, "+"):
			lines = append(lines, l.Fg(theme.ToolDiffAdded, line))
		case inHunk && strings.HasPrefix(line, "-"):
			lines = append(lines, l.Fg(theme.ToolDiffRemoved, line))
		default:
			lines = append(lines, l.Fg(theme.ToolDiffContext, line))
		}
	}
	return Heading{Title: title, Intro: strings.Join(lines, "\n")}
}

// changedFile returns the one name in "diff --git a/NAME b/NAME", or both if they differ.
func changedFile(line string) string {
	names := strings.TrimPrefix(line, "diff --git ")
	if before, _, _ := strings.Cut(strings.TrimPrefix(names, "a/"), " b/"); names == "a/"+before+" b/"+before {
		return before
	}
	return names
}
