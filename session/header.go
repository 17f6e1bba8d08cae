package session

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/tau/tau/internal/base/jsonx"
)

// Version is the session format that this package writes. It reads the earlier ones too.
const Version = 3

// timeLayout is what JavaScript's toISOString writes.
const timeLayout = "2006-01-02T15:04:05.000Z"

const fileSuffix = ".jsonl"

// Header is the first line of a session file.
type Header struct {
	Version   int    `json:"version"`
	ID        string `json:"id"`
	Timestamp string `json:"timestamp"` // ISO 8601
	CWD       string `json:"cwd"`
	// ParentSession is the file of the session that this one was forked from.
	ParentSession string `json:"parentSession,omitempty"`
}

// MarshalJSON implements [json.Marshaler].
func (h Header) MarshalJSON() ([]byte, error) {
	type fields Header
	return jsonx.Tagged("type", "session", fields(h))
}

// Created returns Timestamp as a time, or the zero time if it is malformed.
func (h Header) Created() time.Time {
	created, _ := time.Parse(time.RFC3339, h.Timestamp)
	return created
}

func newHeader(opts Options) Header {
	if opts.ID == "" {
		opts.ID = uuid.Must(uuid.NewV7()).String() // Version 7 sorts by time. It fails only if crypto/rand does, which never happens.
	}
	return Header{Version: Version, ID: opts.ID, Timestamp: formatTime(time.Now()), CWD: opts.CWD, ParentSession: opts.ParentSession}
}

func parseHeader(line []byte) (Header, bool) {
	if kind, _ := jsonx.Tag(line, "type"); kind != "session" {
		return Header{}, false
	}
	header := Header{Version: 1} // which had no such member
	err := jsonx.Unmarshal(line, &header)
	return header, err == nil
}

// headerSearch tells a session file by its first lines, as opening it would:
// by its header or, if that is lost, by a message.
type headerSearch struct {
	path   string
	header Header
	found  bool
	lines  int
}

// next takes a line, and reports whether the search needs another.
func (s *headerSearch) next(line []byte) (more bool) {
	const maxLines = 50 // extensions' entries may come before the first message
	if s.header, s.found = parseHeader(line); s.found {
		return false
	}
	h, _ := parseHead(line)
	if s.found = h.isSpeech() && len(h.id) > 0 && Type(h.kind) == TypeMessage; s.found {
		s.header = Header{Version: Version, ID: idInName(s.path)}
	}
	s.lines++
	return !s.found && s.lines < maxLines
}

func (h Header) fileName() string {
	return strings.NewReplacer(":", "-", ".", "-").Replace(h.Timestamp) + "_" + h.ID + fileSuffix
}

// idInName returns the session id that the name of a file holds.
func idInName(path string) string {
	_, id, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), fileSuffix), "_")
	return id
}

func formatTime(t time.Time) string { return t.UTC().Format(timeLayout) }

// checkID refuses ids that are unfit for the name of a file.
func checkID(id string) error {
	const marks = "-_."
	foreign := func(r rune) bool {
		return (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && !strings.ContainsRune(marks, r)
	}
	if strings.ContainsFunc(id, foreign) || strings.Trim(id, marks) != id {
		return fmt.Errorf("invalid session id %q: use letters and digits, with '-', '_' or '.' only between them", id)
	}
	return nil
}
