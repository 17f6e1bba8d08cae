// Package text measures, cuts and wraps terminal text: strings that mix
// grapheme clusters with escape sequences. Widths are in terminal columns.
package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

const (
	esc = 0x1b
	bel = 0x07

	// Tab is how a tab character is measured and drawn.
	Tab = "   "
)

// Next returns the first unit of a non-empty string and its width. A unit is
// a grapheme cluster, a control character or a whole escape sequence.
func Next(s string) (unit string, width int) {
	switch c := s[0]; {
	case c == esc:
		return s[:escapeLen(s)], 0
	case c == '\t':
		return s[:1], len(Tab)
	case c < ' ' || c == 0x7f:
		return s[:1], 0
	case c < utf8.RuneSelf && (len(s) == 1 || s[1] < utf8.RuneSelf):
		return s[:1], 1
	}
	clusters := displaywidth.StringGraphemes(s)
	clusters.Next()
	return clusters.Value(), clusters.Width() + spacingWidth(clusters.Value())
}

// spacingWidth counts the vowel signs and joined letters of an Indic or Thai
// cluster, to each of which terminals give a column of its own.
func spacingWidth(cluster string) (width int) {
	_, size := utf8.DecodeRuneInString(cluster)
	for _, r := range cluster[size:] {
		if unicode.In(r, unicode.Mc, unicode.Letter) && !unicode.Is(unicode.Hangul, r) {
			width++
		}
	}
	return width
}

// Units yields each unit of s, as [Next] defines them, with its width.
func Units(s string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for rest := s; rest != ""; {
			unit, width := Next(rest)
			if !yield(unit, width) {
				return
			}
			rest = rest[len(unit):]
		}
	}
}

// escapeLen returns the length of the escape sequence that starts s. Of an
// unfinished one it takes only the introducer, so that no text is swallowed.
func escapeLen(s string) int {
	if len(s) < 2 {
		return 1
	}
	switch s[1] {
	case '[':
		return finalByte(s, 2, 0x3f, 2)
	case ']', '_', 'P', '^', 'X':
		return stringLen(s)
	}
	return finalByte(s, 1, 0x2f, 1)
}

// finalByte skips parameter bytes up to lastParam and returns the offset after
// the byte that ends the sequence, or unfinished if there is none.
func finalByte(s string, i int, lastParam byte, unfinished int) int {
	for i < len(s) && s[i] >= ' ' && s[i] <= lastParam {
		i++
	}
	if i < len(s) && s[i] > lastParam && s[i] < 0x7f {
		return i + 1
	}
	return unfinished
}

// stringLen measures a sequence that ends with BEL or ST, such as an OSC.
func stringLen(s string) int {
	for i := 2; i < len(s); i++ {
		switch s[i] {
		case bel:
			return i + 1
		case esc:
			if strings.HasPrefix(s[i:], "\x1b\\") {
				return i + 2
			}
			return 2
		case '\n':
			return 2
		}
	}
	return 2
}

// Width returns the number of columns that s takes on one line.
func Width(s string) int {
	total := 0
	for s != "" {
		// The last character of an ASCII run may start a cluster, so Next takes it.
		run := 0
		for run < len(s)-1 && s[run] >= ' ' && s[run] < 0x7f && s[run+1] < utf8.RuneSelf {
			run++
		}
		unit, width := Next(s[run:])
		total += run + width
		s = s[run+len(unit):]
	}
	return total
}
