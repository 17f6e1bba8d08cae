package session

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tau/tau/ai"
)

// ErrNotFound is wrapped by the errors for an id that names no entry or no session.
var ErrNotFound = errors.New("not found")

// Options describe a new session.
type Options struct {
	CWD string // the working directory
	// Dir is the folder for the session's file; see [ProjectDir]. Without
	// Dir or File the session lives in memory.
	Dir           string
	File          string // the exact path of the file, in place of a name in Dir
	ID            string // by default a new UUID
	ParentSession string // the file of the session that this one comes from
}

// Session is a tree of entries with a current leaf. It is safe for concurrent use.
type Session struct {
	mu      sync.Mutex
	header  Header
	entries []*Entry // in the order of the file
	byID    map[string]*Entry
	heirs   map[string]*Entry // by the id of a lost entry, its first child
	leaf    *Entry
	labels  map[string]mark
	name    string
	notices []string

	projection *projection // nil until the context is first asked for
	stats      Stats
	counted    int // how many entries stats covers

	file   *os.File // holds the lines of entries without raw; nil until there is one
	index  *indexer // set in a view, which can go on reading
	writer *writer  // nil if nothing is saved
}

// mark is a label and the time when it was set.
type mark struct {
	label string
	time  time.Time
}

// New returns an empty session. Its file is made with the first user or
// assistant message, so a session that nobody spoke in leaves none.
func New(opts Options) (*Session, error) {
	if err := checkID(opts.ID); err != nil {
		return nil, err
	}
	s := emptySession()
	s.header = newHeader(opts)
	if opts.File == "" && opts.Dir == "" {
		return s, nil
	}
	if opts.File == "" {
		opts.File = filepath.Join(opts.Dir, s.header.fileName())
	}
	path, err := filepath.Abs(opts.File)
	s.writer = &writer{session: s, path: path}
	return s, err
}

func emptySession() *Session {
	return &Session{byID: map[string]*Entry{}, heirs: map[string]*Entry{}, labels: map[string]mark{}}
}

// Header returns the session's id, working directory and origin. The id
// changes if a second writer moves the session to a fork.
func (s *Session) Header() Header {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.header
}

// Path returns the file that the session is or will be saved in, or "" if it
// is not saved. It changes if a second writer moves the session to a fork.
func (s *Session) Path() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.writer == nil {
		return ""
	}
	return s.writer.path
}

// Source returns the file that the session's entries are read from, which a
// [View] has too, or "" if there is none.
func (s *Session) Source() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil {
		return ""
	}
	return s.file.Name()
}

// Notices returns what the user has not yet been told: damage that was found,
// a write that failed, a move to a fork. Ask after opening and after appending.
func (s *Session) Notices() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	notices := s.notices
	s.notices = nil
	return notices
}

func (s *Session) notify(format string, args ...any) {
	s.notices = append(s.notices, fmt.Sprintf(format, args...))
}

// Append adds data as a child of the leaf, makes that the leaf, and writes it
// to the file. An error means that data is invalid. A write that fails is no
// error: it is undone, reported in [Session.Notices], and tried again by the
// next Append, [Session.Flush] or [Session.Close].
func (s *Session) Append(data Data) (*Entry, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := &Entry{session: s, parent: s.leaf, id: s.newEntryID(), kind: data.entryType(), time: ai.Now()}
	var err error
	if e.data, err = s.complete(e, data); err != nil {
		return nil, err
	}
	if e.raw, err = e.encode(e.data); err != nil {
		return nil, fmt.Errorf("encode %s entry: %w", e.kind, err)
	}
	if m, ok := data.(*Message); ok && e.kind == TypeMessage {
		e.role = m.Message.Role()
	}
	s.add(e)
	s.advance(e)
	if s.writer != nil {
		s.writer.appended(e)
	}
	return e, nil
}

// AppendMessage is [Session.Append] for a message.
func (s *Session) AppendMessage(message ai.Message) (*Entry, error) {
	return s.Append(&Message{message})
}

// complete checks data and fills in what follows from e's place in the tree.
func (s *Session) complete(e *Entry, data Data) (Data, error) {
	switch d := data.(type) {
	case *Label:
		_, err := s.find(d.TargetID)
		return d, err
	case *Name:
		return &Name{oneLine(d.Name)}, nil
	case *ContextEdit:
		return d, s.checkEditable(d.TargetID)
	case *Compaction:
		filled := *d
		if filled.FirstKeptEntryID == "" {
			filled.FirstKeptEntryID = e.id
		}
		if filled.SystemMessage == nil {
			filled.SystemMessage = s.checkpoint(e.time)
		}
		return &filled, nil
	}
	return data, nil
}

func oneLine(text string) string {
	return strings.TrimSpace(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }), " "))
}

func (s *Session) newEntryID() string {
	for {
		if id := fmt.Sprintf("%08x", rand.Uint32()); s.byID[id] == nil {
			return id
		}
	}
}

// add puts e in the index.
func (s *Session) add(e *Entry) {
	s.entries = append(s.entries, e)
	s.byID[e.id] = e
	if e.kind != TypeLabel && e.kind != TypeName {
		return
	}
	switch d := s.load(e).(type) {
	case *Label:
		s.labels[d.TargetID] = mark{d.Label, e.Time()}
	case *Name:
		s.name = oneLine(d.Name)
	}
}

func (s *Session) find(id string) (*Entry, error) {
	if e := s.byID[id]; e != nil {
		return e, nil
	}
	return nil, fmt.Errorf("entry %q: %w", id, ErrNotFound)
}

// findOrRoot is find, but gives nil, the place before every entry, for "".
func (s *Session) findOrRoot(id string) (*Entry, error) {
	if id == "" {
		return nil, nil
	}
	return s.find(id)
}

// Entry returns the entry with an id, or nil.
func (s *Session) Entry(id string) *Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byID[id]
}

// Entries returns the entries of all branches in the order of their arrival.
// The caller must not change the slice's elements.
func (s *Session) Entries() []*Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clip(s.entries)
}

// Name returns the name that the latest [Name] entry gave, or "".
func (s *Session) Name() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.name
}

// Label returns the label on an entry, or "".
func (s *Session) Label(id string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.labels[id].label
}

// Flush writes the entries that an earlier write failed to save, and waits until the disk has all of them.
func (s *Session) Flush() error {
	s.mu.Lock()
	err := s.flush()
	s.mu.Unlock()
	return errors.Join(err, s.sync())
}

func (s *Session) flush() error {
	if s.writer == nil || !s.writer.failing {
		return nil
	}
	return s.writer.flush()
}

// Close flushes the session and lets go of its file. Entries that are appended
// later are not saved. If the file still cannot be written, the error names a
// copy of the session in the system's temporary folder, if that could be made.
func (s *Session) Close() error { return errors.Join(s.close(), s.sync()) }

func (s *Session) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.flush()
	if err != nil {
		err = s.writer.rescue(err)
	}
	if s.writer != nil {
		s.writer.closed = true
	}
	s.closeFile()
	return err
}

func (s *Session) closeFile() {
	if s.file != nil {
		// A child process shares the lock between fork and exec, so closing is not enough.
		unlock(s.file)
		_ = s.file.Close() // writes are not buffered, so there is nothing left to fail
	}
}
