package proc

import (
	"strings"
	"unicode"
)

// escapeState is a place in the grammar of ECMA-48. A reader keeps it, because a write may end inside a sequence.
type escapeState int

const (
	outside    escapeState = iota
	inEscape               // after ESC
	inSequence             // after ESC [
	inString               // after ESC ] and the like, until BEL or ESC \
)

func (s escapeState) after(r rune) escapeState {
	switch {
	case r == '\x1b':
		return inEscape
	case r == '\n': // binary output must not swallow all that follows
		return outside
	case s == inEscape && r == '[':
		return inSequence
	case s == inEscape && strings.ContainsRune("]PX^_", r):
		return inString
	case s == inEscape && r < '0', s == inSequence && r < '@', s == inString && r != '\a':
		return s
	}
	return outside
}

// A PlainWriter passes on the text in terminal output, given as whole UTF-8
// characters, for a reader that cannot take anything back.
type PlainWriter struct {
	Emit  func(string)
	state escapeState
}

func (w *PlainWriter) Write(p []byte) (int, error) {
	text := strings.Map(func(r rune) rune {
		inText := w.state == outside
		if w.state = w.state.after(r); r == '\n' || inText && (r == '\t' || !unicode.IsControl(r)) {
			return r
		}
		return -1
	}, string(p))
	if text != "" {
		w.Emit(text)
	}
	return len(p), nil
}
