package editor

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A paste larger than either limit is shown as a marker.
const (
	maxPasteLines = 10
	maxPasteChars = 1000

	markerPrefix = "[paste #"
)

// pastes holds each marker followed by the text that it stands for.
type pastes []string

// add returns what to insert for pasted text: itself, or a new marker.
func (p *pastes) add(pasted string) string {
	var size string
	if lines := strings.Count(pasted, "\n") + 1; lines > maxPasteLines {
		size = fmt.Sprintf("+%d lines", lines)
	} else if chars := utf8.RuneCountInString(pasted); chars > maxPasteChars {
		size = fmt.Sprintf("%d chars", chars)
	} else {
		return pasted
	}
	marker := fmt.Sprintf("%s%d %s]", markerPrefix, len(*p)/2+1, size)
	*p = append(*p, marker, pasted)
	return marker
}

// expand replaces the markers in s by their text.
func (p pastes) expand(s string) string {
	if len(p) == 0 {
		return s
	}
	return strings.NewReplacer(p...).Replace(s)
}

// markerLen returns the length of the marker for which has(s, marker) holds, or 0.
func (p pastes) markerLen(s string, has func(s, marker string) bool) int {
	for i := 0; i < len(p); i += 2 {
		if has(s, p[i]) {
			return len(p[i])
		}
	}
	return 0
}
