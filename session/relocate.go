package session

import (
	"cmp"
	"io"
	"math"
)

// relocate finds the entries again if something rewrote the file in place, as
// some editors do, so that a copy is not made of the wrong bytes. An entry that
// is gone from the file is written from memory, if it is in the context.
func (s *Session) relocate() {
	if s.file == nil || s.writer == nil {
		return
	}
	if info, err := s.file.Stat(); err != nil || info.Size() == s.writer.size {
		return
	}
	moved := s.movedEntries()
	lines := scanLines(io.NewSectionReader(s.file, 0, math.MaxInt64), nil)
	for offset := int64(0); len(moved) > 0 && lines.Scan(); offset += int64(len(lines.Bytes())) {
		text, indent := trimLine(lines.Bytes())
		if h, ok := parseHead(text); ok && moved[string(h.id)] != nil {
			e := moved[string(h.id)]
			e.offset, e.size = offset+int64(indent), int32(len(text))
			delete(moved, e.id)
		}
	}
	for _, e := range moved {
		e.raw, _ = e.encode(cmp.Or(e.data, damaged())) // it was decoded, or has been encoded before
	}
}

// movedEntries returns, by id, the entries whose lines are not where they were.
func (s *Session) movedEntries() map[string]*Entry {
	moved := map[string]*Entry{}
	var buffer []byte
	for _, e := range s.entries {
		if e.raw != nil {
			continue
		}
		line, _ := e.read(&buffer) // a line past the end is empty
		if h, ok := parseHead(line); !ok || string(h.id) != e.id || !validJSON(line) {
			moved[e.id] = e
		}
	}
	return moved
}
