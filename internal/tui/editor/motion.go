package editor

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tau/tau/internal/tui/text"
)

// next returns the offset after the character, or the paste marker, at offset.
func (b *buffer) next(offset int) int {
	if offset == len(b.Text) {
		return offset
	}
	if n := b.pastes.markerLen(b.Text[offset:], strings.HasPrefix); n > 0 {
		return offset + n
	}
	unit, _ := text.Next(b.Text[offset:])
	return offset + len(unit)
}

// previous returns the offset of the character, or the paste marker, before offset.
func (b *buffer) previous(offset int) int {
	if n := b.pastes.markerLen(b.Text[:offset], strings.HasSuffix); n > 0 {
		return offset - n
	}
	// Clusters can only be found forwards, from a place where one surely starts.
	start := max(offset-1, 0)
	for start > 0 && b.Text[start] >= utf8.RuneSelf {
		start--
	}
	for unit := range text.Units(b.Text[start:offset]) {
		if start+len(unit) < offset {
			start += len(unit)
		}
	}
	return start
}

func (b *buffer) lineStart() int { return strings.LastIndexByte(b.before(), '\n') + 1 }

func (b *buffer) lineEnd() int {
	line, _, _ := strings.Cut(b.after(), "\n")
	return b.Cursor + len(line)
}

// A word is a run of characters of one class.
type class int

const (
	space class = iota
	letter
	punctuation
	alone // a line break or a paste marker, which is a word by itself
)

func classOf(unit string) class {
	switch r, _ := utf8.DecodeRuneInString(unit); {
	case r == '\n' || strings.HasPrefix(unit, markerPrefix):
		return alone
	case unicode.IsSpace(r):
		return space
	case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
		return letter
	}
	return punctuation
}

func (b *buffer) wordStart() int { return b.skipWord(b.previous) }
func (b *buffer) wordEnd() int   { return b.skipWord(b.next) }

// skipWord steps from the cursor over any spaces and then one word.
func (b *buffer) skipWord(step func(int) int) int {
	offset, word := b.Cursor, space
	for word != alone {
		to := step(offset)
		c := classOf(b.Text[min(offset, to):max(offset, to)])
		if to == offset || word != space && c != word {
			break
		}
		if offset != b.Cursor && b.Text[min(offset, to)] == '\n' {
			break
		}
		offset, word = to, c
	}
	return offset
}

// jump moves to the next or previous occurrence of s, if there is one.
func (b *buffer) jump(s string, forward bool) {
	if from := b.next(b.Cursor); forward {
		if i := strings.Index(b.Text[from:], s); i >= 0 {
			b.moveTo(from + i)
		}
	} else if i := strings.LastIndex(b.before(), s); i >= 0 {
		b.moveTo(i)
	}
}
