package tools

import (
	"fmt"
	"strings"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/textfile"
)

// The most that one result gives a model.
const (
	maxLines = 2000
	maxBytes = 50 << 10
)

// truncation describes a cut result, in the form of Pi's TruncationResult.
type truncation struct {
	Content               string `json:"content"`
	Truncated             bool   `json:"truncated"`
	TruncatedBy           string `json:"truncatedBy"`
	TotalLines            int    `json:"totalLines"`
	TotalBytes            int    `json:"totalBytes"`
	OutputLines           int    `json:"outputLines"`
	OutputBytes           int    `json:"outputBytes"`
	LastLinePartial       bool   `json:"lastLinePartial"`
	FirstLineExceedsLimit bool   `json:"firstLineExceedsLimit"`
	MaxLines              int    `json:"maxLines"`
	MaxBytes              int    `json:"maxBytes"`
}

func newTruncation(content string, lines, totalLines, totalBytes int) *truncation {
	by := "bytes"
	if lines == maxLines {
		by = "lines"
	}
	return &truncation{
		Content: content, Truncated: true, TruncatedBy: by, TotalLines: totalLines, TotalBytes: totalBytes,
		OutputLines: lines, OutputBytes: len(content), MaxLines: maxLines, MaxBytes: maxBytes,
	}
}

// details is what results tell a display about limits that were reached.
type details struct {
	Truncation         *truncation `json:"truncation,omitzero"`
	FullOutputPath     string      `json:"fullOutputPath,omitzero"`
	FullOutputError    string      `json:"fullOutputError,omitzero"`
	MatchLimitReached  int         `json:"matchLimitReached,omitzero"`
	ResultLimitReached int         `json:"resultLimitReached,omitzero"`
	EntryLimitReached  int         `json:"entryLimitReached,omitzero"`
	LinesTruncated     bool        `json:"linesTruncated,omitzero"`
}

func (d details) result(text string) agent.Result {
	result := agent.TextResult(text)
	if d != (details{}) {
		result.Details = jsonx.Must(d)
	}
	return result
}

// A listing collects the lines of a grep, find or ls result, up to maxBytes.
type listing struct {
	text    strings.Builder
	lines   int
	notes   []string
	details details
}

// add appends a line, or reports that the listing is full.
func (l *listing) add(line string) (fits bool) {
	if l.details.Truncation != nil {
		return false
	}
	if size := l.text.Len() + 1 + len(line); size > maxBytes {
		l.details.Truncation = newTruncation(l.text.String(), l.lines, l.lines+1, size)
		l.details.Truncation.TruncatedBy = "bytes"
		l.note("Stopped at %dKB. Narrow the search.", maxBytes>>10)
		return false
	}
	if l.lines++; l.lines > 1 {
		l.text.WriteByte('\n')
	}
	l.text.WriteString(strings.ToValidUTF8(line, "\uFFFD"))
	return true
}

func (l *listing) note(format string, args ...any) {
	l.notes = append(l.notes, fmt.Sprintf(format, args...))
}

func (l *listing) result(ifEmpty string) agent.Result {
	text := l.text.String()
	if l.lines == 0 {
		text = ifEmpty
	}
	if len(l.notes) > 0 {
		text += "\n\n[" + strings.Join(l.notes, " ") + "]"
	}
	return l.details.result(text)
}

// clip returns the start of text, at most limit bytes long, without splitting a character.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:textfile.RuneStart(text, limit)]
}

// plural returns a number with its noun.
func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
