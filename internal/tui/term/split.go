package term

import (
	"bytes"
	"unicode/utf8"
)

const (
	esc        = 0x1b
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"

	// maxSequence bounds an escape sequence that is not a paste.
	maxSequence = 4096
)

// splitter cuts a stream of input into single keys, reports and pastes.
type splitter struct {
	pending  []byte
	searched int // how much of a pending paste is known not to hold its end
}

// write adds input, and emits every sequence that it completes.
func (s *splitter) write(data []byte, emit func(string)) {
	s.pending = append(s.pending, data...)
	for len(s.pending) > 0 {
		n := s.firstLen()
		if n == 0 {
			return
		}
		emit(string(s.pending[:n]))
		s.pending, s.searched = s.pending[n:], 0
	}
	s.pending = nil
}

// flush gives up waiting, and emits what is pending as it is.
func (s *splitter) flush(emit func(string)) {
	switch {
	case s.inPaste():
		emit(string(s.pending) + pasteEnd)
	case string(s.pending) == "\x1b\x1b":
		emit("\x1b")
		emit("\x1b")
	case len(s.pending) > 0:
		emit(string(s.pending))
	}
	*s = splitter{}
}

func (s *splitter) inPaste() bool { return bytes.HasPrefix(s.pending, []byte(pasteStart)) }

// firstLen returns the length of the first sequence, or 0 if it is unfinished.
func (s *splitter) firstLen() int {
	if !s.inPaste() {
		if n := sequenceLen(s.pending); n > 0 || len(s.pending) < maxSequence {
			return n
		}
		return len(s.pending)
	}
	if i := bytes.Index(s.pending[s.searched:], []byte(pasteEnd)); i >= 0 {
		return s.searched + i + len(pasteEnd)
	}
	s.searched = len(s.pending) - len(pasteEnd)
	return 0
}

func sequenceLen(b []byte) int {
	switch {
	case b[0] != esc:
		return runeLen(b)
	case len(b) == 1:
		return 0
	}
	switch b[1] {
	case esc:
		return doubleEscapeLen(b)
	case '[':
		return csiLen(b)
	case 'O':
		return fixedLen(b, 3)
	case ']', 'P', '_':
		return replyLen(b)
	}
	if n := runeLen(b[1:]); n > 0 {
		return 1 + n
	}
	return 0
}

func runeLen(b []byte) int {
	if !utf8.FullRune(b) {
		return 0
	}
	_, n := utf8.DecodeRune(b)
	return n
}

func fixedLen(b []byte, n int) int {
	if len(b) < n {
		return 0
	}
	return n
}

// doubleEscapeLen tells Alt with an arrow, as some terminals send it, from the
// Escape key followed by anything else.
func doubleEscapeLen(b []byte) int {
	if len(b) == 2 || b[2] == '[' && len(b) == 3 {
		return 0
	}
	if b[2] == '[' && b[3] >= 'A' && b[3] <= 'D' {
		return 4
	}
	return 1
}

func csiLen(b []byte) int {
	switch {
	case bytes.HasPrefix(b, []byte("\x1b[M")): // a mouse report from before SGR
		return fixedLen(b, 6)
	case bytes.HasPrefix(b, []byte("\x1b[[")): // a function key of the Linux console
		return fixedLen(b, 4)
	}
	for i := 2; i < len(b); i++ {
		switch c := b[i]; {
		case c < ' ' || c > '~':
			return i
		case c >= '@', c == '$' && i == 3: // rxvt ends shifted keys with $.
			return i + 1
		}
	}
	return 0
}

// replyLen measures an OSC, DCS or APC reply. The same two bytes are Alt with
// a key when no reply's first character follows.
func replyLen(b []byte) int {
	if len(b) > 2 && !bytes.ContainsAny(b[2:3], "0123456789>G") {
		return 2
	}
	for i := 2; i < len(b); i++ {
		switch {
		case b[i] == '\a':
			return i + 1
		case b[i] != esc || i+1 == len(b):
		case b[i+1] == '\\':
			return i + 2
		default:
			return i
		}
	}
	return 0
}
