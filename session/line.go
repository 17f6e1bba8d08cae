package session

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/internal/base/jsonx"
)

// maxLine is above the longest string that JavaScript can hold, so Pi writes no longer line.
const maxLine = 1 << 30

// tornMark ends a line that a crash cut short, once the user has been told.
// The fragment stays in the file, and readers know not to report it again.
const tornMark = "\t(cut short)"

const byteOrderMark = "\ufeff"

// scanLines returns a scanner of lines with their line feeds, which starts with buffer.
func scanLines(r io.Reader, buffer []byte) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(buffer, maxLine)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if i := bytes.IndexByte(data, '\n'); i >= 0 {
			return i + 1, data[:i+1], nil
		}
		if atEOF && len(data) > 0 {
			return len(data), data, nil
		}
		return 0, nil, nil
	})
	return lines
}

// trimLine cuts off what editors and crashes leave around a line, and returns how much was before it.
func trimLine(line []byte) (text []byte, indent int) {
	text = bytes.TrimLeft(bytes.TrimPrefix(line, []byte(byteOrderMark)), " \t\x00")
	return bytes.TrimRight(text, " \t\r\n\x00"), len(line) - len(text)
}

// head is the part of a line that the index needs. Its slices point into the line.
type head struct {
	kind, id, parent, timestamp, role []byte
}

// parseHead reads the head of a line. It takes a line with the usual start and
// end on trust, and checks all of any other.
func parseHead(line []byte) (head, bool) {
	if h, ok := leadingHead(line); ok && line[len(line)-1] == '}' {
		return h, true
	}
	var wire struct {
		Type      string          `json:"type"`
		ID        string          `json:"id"`
		ParentID  string          `json:"parentId"`
		Timestamp json.RawMessage `json:"timestamp"`
		Message   json.RawMessage `json:"message"`
	}
	if err := jsonx.Unmarshal(line, &wire); err != nil || wire.Type == "" {
		return head{}, false
	}
	h := head{kind: []byte(wire.Type), id: []byte(wire.ID), parent: []byte(wire.ParentID), timestamp: bytes.Trim(wire.Timestamp, `"`)}
	if Type(wire.Type) == TypeMessage {
		role, _ := jsonx.Tag(wire.Message, "role") // decoding reports a message without one
		h.role = []byte(role)
	}
	return h, true
}

// leadingHead reads a head whose members are compact and in the usual order.
// When it fails it still returns those that it got to.
func leadingHead(line []byte) (h head, ok bool) {
	c := cursor{rest: line, ok: true}
	h.kind = c.text(`{"type":"`)
	h.id = c.text(`,"id":"`)
	if rest, isRoot := bytes.CutPrefix(c.rest, []byte(`,"parentId":null`)); isRoot {
		c.rest = rest
	} else {
		h.parent = c.text(`,"parentId":"`)
	}
	h.timestamp = c.text(`,"timestamp":"`)
	if Type(h.kind) == TypeMessage {
		h.role = c.text(`,"message":{"role":"`)
	}
	return h, c.ok && len(h.kind) > 0
}

type cursor struct {
	rest []byte
	ok   bool
}

// text reads lead and then the rest of a valid string without escapes.
func (c *cursor) text(lead string) []byte {
	rest, found := bytes.CutPrefix(c.rest, []byte(lead))
	end := slices.IndexFunc(rest, func(b byte) bool { return b == '"' || b == '\\' || b < ' ' })
	if !c.ok || !found || end < 0 || rest[end] != '"' {
		c.ok = false
		return nil
	}
	c.rest = rest[end+1:]
	return rest[:end]
}

func (h head) time() int64 {
	var t time.Time
	if t.UnmarshalText(h.timestamp) != nil {
		return 0
	}
	return t.UnixMilli()
}

// intern returns b as a string, without an allocation for the words that fill a session.
func intern(b []byte) string {
	for _, word := range [...]string{"message", "assistant", "toolResult", "user"} {
		if string(b) == word {
			return word
		}
	}
	return string(b)
}

func validJSON(line []byte) bool { return jsontext.Value(line).IsValid(jsonx.Options()) }

// gluedEntry returns the offset of a whole entry that was appended to a line
// without its line feed, or 0 if there is none.
func gluedEntry(line []byte) int {
	for end := len(line); ; {
		start := bytes.LastIndex(line[:end], []byte(`{"type":"`))
		if start <= 0 {
			return 0
		}
		if _, ok := leadingHead(line[start:]); ok {
			if validJSON(line[start:]) {
				return start
			}
			return 0
		}
		end = start
	}
}
