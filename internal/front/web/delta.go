package web

import (
	"strings"
	"unicode/utf8"

	"github.com/tau/tau/internal/base/textfile"
)

const (
	// anchorSize is how many bytes of old text must recur for the new text to be cut there.
	anchorSize = 64
	// anchorSlack is how far before its old place an anchor is looked for first. In
	// text that repeats itself, the very first occurrence would be the wrong one.
	anchorSlack = 256
	// maxCuts bounds the depth of the search, which reads both texts once at each level.
	maxCuts = 4
)

// delta describes next as a list of pieces. Each is a string, or the start and
// the end in bytes of a part of old. A streaming reply changes in a few places,
// such as its end and the summary of its thinking, and only those become strings.
func delta(old, next string) []any { return appendDelta(nil, old, 0, next, maxCuts) }

// appendDelta is delta for the part of the old text that starts at offset.
func appendDelta(pieces []any, old string, offset int, next string, cuts int) []any {
	head, tail := sharedEnds(old, next)
	if head > 0 {
		pieces = append(pieces, [2]int{offset, offset + head})
	}
	old, next, offset = old[head:len(old)-tail], next[head:len(next)-tail], offset+head
	if inOld, inNext, found := anchor(old, next); found && cuts > 0 {
		pieces = appendDelta(pieces, old[:inOld], offset, next[:inNext], cuts-1)
		pieces = appendDelta(pieces, old[inOld:], offset+inOld, next[inNext:], cuts-1)
	} else if next != "" {
		pieces = append(pieces, next)
	}
	if end := offset + len(old); tail > 0 {
		pieces = append(pieces, [2]int{end, end + tail})
	}
	return pieces
}

// sharedEnds returns how many bytes, of whole characters, two texts share at their start and then at their end.
func sharedEnds(a, b string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	head = textfile.RuneStart(a, head)
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(a[len(a)-tail]) {
		tail--
	}
	return head, tail
}

// anchor finds the middle of old in next.
func anchor(old, next string) (inOld, inNext int, found bool) {
	if len(old) < 2*anchorSize {
		return 0, 0, false
	}
	inOld = textfile.RuneStart(old, len(old)/2)
	for _, from := range []int{min(max(0, inOld-anchorSlack), len(next)), 0} {
		if i := strings.Index(next[from:], old[inOld:inOld+anchorSize]); i >= 0 {
			return inOld, from + i, true
		}
	}
	return 0, 0, false
}
