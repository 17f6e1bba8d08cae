package proc

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

const (
	// screenSize is how far back, in bytes, a program can at least go to draw again.
	screenSize = 8 << 10
	// maxMove bounds one move of the cursor, which could otherwise turn a few bytes into gigabytes of blanks.
	maxMove = 500
)

// A screen turns output into the text that a terminal would be left with.
// Colours are dropped, and what a progress bar draws over is gone. Lines never
// wrap, and clearing the whole screen erases nothing, as with scrollback.
type screen struct {
	text   []byte // can still be drawn over
	cursor int    // an offset in text

	state    escapeState
	argument int // of the sequence that is being read
}

// draw takes output, and passes to scrolled the text that can no longer change.
func (s *screen) draw(p []byte, scrolled func([]byte)) {
	for len(p) > 0 {
		if n := s.textLength(p); n > 0 {
			s.put(p[:n])
			p = p[n:]
		} else {
			s.control(p[0])
			p = p[1:]
		}
		if len(s.text) > 2*screenSize {
			gone := len(s.text) - screenSize
			scrolled(s.text[:gone])
			s.text, s.cursor = slices.Delete(s.text, 0, gone), max(s.cursor-gone, 0)
		}
	}
}

// textLength returns how much at the start of p is text. At the end of the screen, line ends are text too.
func (s *screen) textLength(p []byte) int {
	if s.state != outside {
		return 0
	}
	atEnd := s.cursor == len(s.text)
	for i, b := range p {
		if b < ' ' && b != '\t' && (b != '\n' || !atEnd) || b == '\x7f' {
			return i
		}
	}
	return len(p)
}

// put writes text over as many characters of the line. It counts their first
// bytes, so it does no harm if a write ends inside a character.
func (s *screen) put(text []byte) {
	end := s.cursor
	for i := 0; i < len(text) && !s.endsLine(end); i++ {
		if utf8.RuneStart(text[i]) {
			end = s.next(end)
		}
	}
	s.text = slices.Replace(s.text, s.cursor, end, text...)
	s.cursor += len(text)
}

func (s *screen) control(b byte) {
	before := s.state
	switch s.state = before.after(rune(b)); {
	case b == '\n':
		if s.cursor = s.lineEnd(); s.cursor == len(s.text) {
			s.text = append(s.text, '\n')
		}
		s.cursor++
	case b == '\x1b':
		s.argument = 0
	case before == inSequence && s.state == outside:
		s.perform(b)
	case before == inSequence && '0' <= b && b <= '9':
		s.argument = min(s.argument*10+int(b-'0'), maxMove)
	case before == outside && b == '\r':
		s.cursor = s.lineStart()
	case before == outside && b == '\b':
		s.left(1)
	}
}

// perform carries out the sequences that progress bars use, each known by its last byte.
func (s *screen) perform(final byte) {
	count := max(s.argument, 1)
	switch final {
	case 'A', 'B':
		column := s.column()
		s.changeLine(count, final == 'A')
		s.right(column)
	case 'E', 'F':
		s.changeLine(count, final == 'F')
	case 'C':
		s.right(count)
	case 'D':
		s.left(count)
	case 'G':
		s.cursor = s.lineStart()
		s.right(count - 1)
	case 'H':
		s.cursor = len(s.text) // what is drawn on a fresh screen follows what there was
	case 'J':
		if s.argument == 0 {
			s.text = s.text[:s.cursor]
		}
	case 'K':
		s.eraseInLine()
	}
}

func (s *screen) eraseInLine() {
	if s.argument != 1 {
		s.text = slices.Delete(s.text, s.cursor, s.lineEnd())
	}
	if s.argument != 0 {
		// No blanks are left before the cursor, or a program that erases and prints would seem to indent.
		start := s.lineStart()
		s.text, s.cursor = slices.Delete(s.text, start, s.cursor), start
	}
}

// changeLine moves to the start of another line, as far as there are lines.
func (s *screen) changeLine(count int, up bool) {
	for s.cursor = s.lineStart(); count > 0; count-- {
		if up && s.cursor > 0 {
			s.cursor--
			s.cursor = s.lineStart()
		} else if end := s.lineEnd(); !up && end < len(s.text) {
			s.cursor = end + 1
		} else {
			return
		}
	}
}

func (s *screen) left(count int) {
	for ; count > 0 && s.cursor > 0 && s.text[s.cursor-1] != '\n'; count-- {
		_, size := utf8.DecodeLastRune(s.text[:s.cursor])
		s.cursor -= size
	}
}

func (s *screen) right(count int) {
	for ; count > 0 && !s.endsLine(s.cursor); count-- {
		s.cursor = s.next(s.cursor)
	}
	s.put(bytes.Repeat([]byte{' '}, min(count, maxMove)))
}

func (s *screen) next(offset int) int {
	_, size := utf8.DecodeRune(s.text[offset:])
	return offset + size
}

func (s *screen) endsLine(offset int) bool { return offset == len(s.text) || s.text[offset] == '\n' }

func (s *screen) column() int { return utf8.RuneCount(s.text[s.lineStart():s.cursor]) }

func (s *screen) lineStart() int { return bytes.LastIndexByte(s.text[:s.cursor], '\n') + 1 }

func (s *screen) lineEnd() int {
	if i := bytes.IndexByte(s.text[s.cursor:], '\n'); i >= 0 {
		return s.cursor + i
	}
	return len(s.text)
}
