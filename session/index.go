package session

import (
	"bytes"
	"io"
	"strconv"
)

// maxDamageNotices keeps a ruined file from flooding the screen.
const maxDamageNotices = 10

// indexer turns the lines of a file into the entries of a session, and mends
// the tree where lines are damaged.
type indexer struct {
	session *Session
	wary    bool  // check each line in full, and take none on trust
	inline  bool  // keep the lines in memory, since the file does not have them as they should be
	version int   // of the file; 0 until its header is read
	wide    bool  // the file is UTF-16, so offsets do not apply to it
	size    int64 // of the file when it was last read
	offset  int64 // of the next line
	line    int32 // the number of the latest line
	tail    tail
	damage  int

	last     *Entry            // the latest entry
	byLine   []*Entry          // version 1 names entries by their place among the lines
	renamed  map[string]*Entry // by a repeated id, the latest entry that had it
	lost     map[string]string // by the id on a damaged line, the parent's id on it
	orphans  []orphan
	afterGap bool // the line before this one was damaged
}

// tail is how a file ends.
type tail int

const (
	tailClean tail = iota
	tailOpen       // with a whole entry but no line feed
	tailTorn       // in the middle of an entry
)

// orphan is an entry whose parent was not among the lines before it.
type orphan struct {
	entry    *Entry
	parentID string
	previous *Entry
	afterGap bool
}

func newIndexer(s *Session) *indexer {
	return &indexer{session: s, renamed: map[string]*Entry{}, lost: map[string]string{}}
}

// scan indexes r, which starts at x.offset. It leaves a torn last line unread.
func (x *indexer) scan(r io.Reader, buffer []byte) error {
	lines := scanLines(r, buffer)
	for lines.Scan() {
		line := lines.Bytes()
		text, indent := trimLine(line)
		continues := x.tail == tailOpen // this is the rest of the line before
		if x.tail = tailOf(line, text); x.tail == tailTorn {
			break
		}
		if !continues {
			x.line++
		}
		x.add(text, x.offset+int64(indent))
		x.offset += int64(len(line))
	}
	x.adoptOrphans()
	return lines.Err()
}

func tailOf(line, text []byte) tail {
	switch {
	case line[len(line)-1] == '\n':
		return tailClean
	case len(text) == 0 || validJSON(text):
		return tailOpen
	}
	return tailTorn
}

func (x *indexer) add(text []byte, offset int64) {
	if len(text) == 0 || bytes.HasSuffix(text, []byte(tornMark)) {
		return
	}
	if x.version == 0 && x.last == nil {
		if header, ok := parseHeader(text); ok {
			x.setHeader(header)
			return
		}
	}
	h, ok := parseHead(text)
	if !ok || x.wary && !validJSON(text) || (len(h.id) == 0 && x.version != 1) || string(h.kind) == "session" {
		x.addDamaged(text, offset)
		return
	}
	e := &Entry{
		session: x.session, id: string(h.id), kind: Type(intern(h.kind)), role: intern(h.role), time: h.time(),
		offset: offset, size: int32(len(text)), line: x.line,
	}
	if x.inline || x.version == 0 {
		e.raw = bytes.Clone(text)
	}
	x.place(e, h.parent)
	x.session.add(e)
	x.last, x.afterGap = e, false
}

func (x *indexer) setHeader(header Header) {
	x.version = max(header.Version, 1)
	x.inline = x.inline || x.version < Version
	x.byLine = []*Entry{nil}
	header.Version = max(header.Version, Version)
	x.session.header = header
}

func (x *indexer) addDamaged(text []byte, offset int64) {
	if start := gluedEntry(text); start > 0 {
		x.add(text[:start], offset)
		x.add(text[start:], offset+int64(start))
		return
	}
	x.report(x.line, "left out a damaged line")
	if h, _ := leadingHead(text); len(h.id) > 0 && len(h.parent) > 0 {
		x.lost[string(h.id)] = string(h.parent)
	}
	x.afterGap = true
}

// missesEntries reports whether a line that was taken on trust may hold a
// second entry, as one does when Pi appends to a file without a last line feed.
func (x *indexer) missesEntries() bool {
	if x.last == nil {
		return false
	}
	line, _ := x.last.read(nil) // an error comes up again when the entry is decoded
	return len(x.session.heirs) > 0 || gluedEntry(line) > 0
}

// place gives e its parent and a unique id.
func (x *indexer) place(e *Entry, parentID []byte) {
	if x.version == 1 {
		x.upgradeLinear(e)
	} else if len(parentID) > 0 {
		if e.parent = x.lookUp(parentID); e.parent == nil {
			x.orphans = append(x.orphans, orphan{e, string(parentID), x.last, x.afterGap})
		}
	}
	if x.session.byID[e.id] != nil {
		x.report(e.line, "the id "+strconv.Quote(e.id)+" is used twice")
		x.renamed[e.id] = e
		for x.session.byID[e.id] != nil {
			e.id += "-" + strconv.Itoa(int(e.line))
		}
		e.rewrite(nil)
	} else if e.parent != nil && x.version != 1 && e.parent.id != string(parentID) {
		e.rewrite(nil)
	}
	if e.role == "hookMessage" {
		upgradeHookMessage(e)
	}
}

func (x *indexer) lookUp(id []byte) *Entry {
	if e := x.renamed[string(id)]; e != nil {
		return e
	}
	return x.session.byID[string(id)]
}

// adoptOrphans finds parents for the entries that have none yet, once all lines are known.
func (x *indexer) adoptOrphans() {
	tops := topFinder{}
	for _, o := range x.orphans {
		tops[o.entry] = o.entry
	}
	for _, o := range x.orphans {
		parent := x.session.byID[o.parentID]
		if parent == nil {
			parent = x.bridge(o)
		}
		if parent != nil && tops.of(parent) == o.entry {
			x.report(o.entry.line, "the entry is its own ancestor; it now starts the conversation")
			parent = nil
		}
		if o.entry.parent = parent; parent != nil {
			tops[o.entry] = parent
		}
		if parent.ID() != o.parentID {
			o.entry.rewrite(nil)
		}
	}
	x.orphans = nil
}

// bridge returns the entry to follow in place of a parent that is gone: the
// grandparent if the damaged line still names it, or else the entry before.
func (x *indexer) bridge(o orphan) *Entry {
	if x.session.heirs[o.parentID] == nil {
		x.session.heirs[o.parentID] = o.entry
	}
	grandparent, wasDamaged := x.lost[o.parentID]
	if !wasDamaged && !o.afterGap {
		x.report(o.entry.line, "the entry's parent "+strconv.Quote(o.parentID)+" is missing; it now follows the entry before it")
	}
	if e := x.session.byID[grandparent]; e != nil {
		return e
	}
	return o.previous
}

// topFinder finds the topmost ancestor of entries while orphans are being
// linked. It remembers shortcuts, so that many searches take linear time in all.
type topFinder map[*Entry]*Entry

func (t topFinder) of(e *Entry) *Entry {
	var passed []*Entry
	for e.parent != nil {
		passed = append(passed, e)
		if shortcut := t[e]; shortcut != nil {
			e = shortcut
		} else {
			e = e.parent
		}
	}
	for _, below := range passed {
		t[below] = e
	}
	return e
}

func (x *indexer) report(line int32, problem string) {
	switch x.damage++; {
	case x.damage <= maxDamageNotices:
		x.session.notify("%s:%d: %s", x.session.fileName(), line, problem)
	case x.damage == maxDamageNotices+1:
		x.session.notify("%s:%d: more damage follows", x.session.fileName(), line)
	}
}
