package session

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

// Entry is one node of a session's tree. It never changes. [Entry.JSON],
// [Entry.Data] and [Entry.Message] may read the file, so they need the session
// to be open; the other methods cost nothing.
type Entry struct {
	session *Session
	parent  *Entry
	id      string
	kind    Type
	role    string
	time    int64 // Unix milliseconds

	// The session's lock guards the rest.
	offset int64  // where the line is in the file
	size   int32  // its length there
	line   int32  // its number, for notices
	raw    []byte // the line, if the file does not have it in this form
	data   Data   // kept while the entry is in the context
}

// ID returns the id, which is unique in the session. A nil entry has the id "".
func (e *Entry) ID() string {
	if e == nil {
		return ""
	}
	return e.id
}

// Parent returns the entry that this one follows, or nil for a root.
func (e *Entry) Parent() *Entry { return e.parent }

// Type returns what the entry records.
func (e *Entry) Type() Type { return e.kind }

// Role returns the role of the message in an entry of [TypeMessage], or else "".
func (e *Entry) Role() string { return e.role }

// Time returns when the entry was appended.
func (e *Entry) Time() time.Time { return time.UnixMilli(e.time) }

// Path returns the entries from the root down to e. A nil entry has none.
func (e *Entry) Path() []*Entry {
	var path []*Entry
	for ; e != nil; e = e.parent {
		path = append(path, e)
	}
	slices.Reverse(path)
	return path
}

// JSON returns the entry's line, with any members that [Data] does not have.
// The caller must not change it.
func (e *Entry) JSON() ([]byte, error) {
	e.session.mu.Lock()
	defer e.session.mu.Unlock()
	return e.read(nil)
}

// MarshalJSON implements [json.Marshaler]. An entry whose line turns out to be
// damaged keeps its place in the tree as a custom entry typed "tau.damaged".
func (e *Entry) MarshalJSON() ([]byte, error) {
	line, err := e.JSON()
	if err != nil || validJSON(line) {
		return line, err
	}
	return e.encode(damaged())
}

// damaged stands in for what an entry recorded, when that is lost.
func damaged() Data { return &Custom{CustomType: "tau.damaged"} }

// Data returns what the entry records. The caller must not change it.
func (e *Entry) Data() (Data, error) {
	e.session.mu.Lock()
	snapshot := Entry{session: e.session, kind: e.kind, time: e.time, data: e.data}
	var err error
	if e.data == nil {
		snapshot.raw, err = e.read(nil)
	}
	e.session.mu.Unlock()
	if err != nil {
		return nil, err
	}
	return snapshot.decode() // without the lock, so that readers hold up neither each other nor a writer
}

// Message returns the message that the entry adds to a conversation, before
// any [ContextEdit]. It returns nil if there is none or it cannot be read.
func (e *Entry) Message() ai.Message {
	if !e.hasMessage() {
		return nil
	}
	data, _ := e.Data()
	return e.message(data)
}

func (e *Entry) hasMessage() bool {
	return e.kind == TypeMessage || e.kind == TypeCustomMessage || e.kind == TypeCompaction || e.kind == TypeBranchSummary
}

func (e *Entry) message(data Data) ai.Message {
	switch d := data.(type) {
	case *Message:
		return d.Message
	case *Compaction:
		return &ai.CompactionSummaryMessage{Summary: d.Summary, TokensBefore: d.TokensBefore, Timestamp: e.time}
	case *BranchSummary:
		if d.Summary != "" {
			return &ai.BranchSummaryMessage{Summary: d.Summary, FromID: d.FromID, Timestamp: e.time}
		}
	}
	return nil
}

// read returns the line, in *buffer if one is given and the file has to be read.
func (e *Entry) read(buffer *[]byte) ([]byte, error) {
	if e.raw != nil {
		return e.raw, nil
	}
	if buffer == nil {
		buffer = new([]byte)
	}
	*buffer = slices.Grow((*buffer)[:0], int(e.size))[:e.size]
	if _, err := e.session.file.ReadAt(*buffer, e.offset); err != nil {
		return nil, fmt.Errorf("read entry %s: %w", e.id, err)
	}
	return *buffer, nil
}

func (e *Entry) decode() (Data, error) {
	if e.data != nil {
		return e.data, nil
	}
	line, err := e.read(nil)
	if err != nil {
		return nil, err
	}
	data, err := decodeData(e, line)
	if err != nil {
		if mended, ok := mendValues(line); ok {
			return decodeData(e, mended)
		}
	}
	return data, err
}

// encode returns the line that records data at e's place in the tree. Its
// members come in the order that the index reads fastest.
func (e *Entry) encode(data Data) ([]byte, error) {
	body, err := encodeData(data)
	if err != nil {
		return nil, err
	}
	line := make([]byte, 0, len(body)+128)
	line = fmt.Appendf(line, `{"type":%s,"id":%s,"parentId":%s,"timestamp":"%s"`,
		jsonx.Must(data.entryType()), jsonx.Must(e.id), e.parentJSON(), formatTime(e.Time()))
	if !bytes.Equal(body, []byte("{}")) {
		line = append(line, ',')
	}
	return append(line, body[1:]...), nil
}

func (e *Entry) parentJSON() []byte {
	if e.parent == nil {
		return []byte("null")
	}
	return jsonx.Must(e.parent.id)
}
