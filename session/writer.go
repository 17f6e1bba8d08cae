package session

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/scratch"
)

// writer keeps a session's file up to date with its entries.
type writer struct {
	session *Session
	path    string
	saved   int   // how many of the entries the file has
	size    int64 // what the file's size is unless someone else wrote
	tail    tail

	spoken   bool // the session has a conversation, so it deserves a file
	locked   bool
	outdated bool // the file is in an old format or lacks its header
	damaged  bool // the file has lines that writing it anew would drop
	failing  bool
	closed   bool

	unsynced bool // the disk may not have all that was written
	created  bool // nor the file's name
}

func isSpeech(e *Entry) bool { return e.role == "user" || e.role == "assistant" }

func (w *writer) appended(e *Entry) {
	if w.spoken = w.spoken || isSpeech(e); w.spoken {
		_ = w.flush() // which leaves a notice
	}
}

// flush saves what is not saved, and tells the user when that stops or starts to work.
func (w *writer) flush() error {
	if w.closed {
		return nil
	}
	err := w.save()
	if err != nil && !w.failing {
		w.session.notify("Cannot save the session: %v. It is kept in memory, and each new entry tries again.", err)
	} else if err == nil && w.failing {
		w.session.notify("The session is saved again, with nothing lost.")
	}
	if w.failing = err != nil; w.failing {
		return fmt.Errorf("save session: %w", err)
	}
	return nil
}

func (w *writer) save() error {
	s := w.session
	if s.file == nil {
		if _, err := os.Lstat(w.path); err == nil {
			return w.moveToFork("already exists")
		}
		return w.writeAll(w.path, s.header)
	}
	size, same := sizeAt(w.path, s.file)
	switch {
	case !same:
		return w.moveToFork("was moved, replaced or deleted")
	case !w.lock():
		return w.moveToFork("is open in another process")
	case size != w.size:
		return w.moveToFork("was changed by another process")
	case w.outdated:
		return w.upgrade()
	}
	return w.appendUnsaved()
}

// lock takes the file's lock if it can. It tries a few times, since [InUse] holds it for a moment.
func (w *writer) lock() bool {
	for try := 0; !w.locked && try < 5; try++ {
		time.Sleep(time.Duration(try) * time.Millisecond)
		w.locked = tryLock(w.session.file)
	}
	return w.locked
}

func (w *writer) appendUnsaved() error {
	out, err := os.OpenFile(w.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	for _, e := range w.session.entries[w.saved:] {
		if err = w.appendLine(out, e); err != nil {
			break
		}
	}
	return errors.Join(err, out.Close())
}

// appendLine writes an entry in one call, or leaves the file as it was.
func (w *writer) appendLine(out io.Writer, e *Entry) error {
	line := append(e.raw, '\n')
	lead := [...]string{tailClean: "", tailOpen: "\n", tailTorn: tornMark + "\n"}[w.tail]
	if lead != "" {
		line = append([]byte(lead), line...)
	}
	n, err := out.Write(line)
	if err != nil {
		if n > 0 && os.Truncate(w.path, w.size) != nil {
			w.size, w.tail = w.size+int64(n), tailTorn
		}
		return err
	}
	e.offset, e.size, e.raw = w.size+int64(len(lead)), int32(len(e.raw)), nil
	w.size, w.tail = w.size+int64(n), tailClean
	w.saved, w.unsynced = w.saved+1, true
	return nil
}

// moveToFork leaves the file to whoever else is using it, and goes on in a copy.
func (w *writer) moveToFork(reason string) error {
	from := w.path
	header := newHeader(Options{CWD: w.session.header.CWD, ParentSession: from})
	if err := w.writeAll(filepath.Join(filepath.Dir(from), header.fileName()), header); err != nil {
		return err
	}
	w.session.notify("%s %s, so this conversation continues in a fork: %s", from, reason, w.path)
	return nil
}

// rescue is the last resort for entries that are only in memory. The second place is
// often on another disk. They get a folder of their own, which no sweep removes.
func (w *writer) rescue(cause error) error {
	s := w.session
	s.relocate()
	write := func(out io.Writer) error {
		_, err := writeLines(out, s.header, s.entries)
		return err
	}
	for _, place := range scratch.Places() {
		path := filepath.Join(place, "rescued", rand.Text()+fileSuffix)
		if scratch.Secure(place) == nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil && createFile(path, false, write, func() {}) == nil {
			return fmt.Errorf("%w; all of it is in %s", cause, path)
		}
	}
	return cause
}

// upgrade writes the file anew in the current format.
func (w *writer) upgrade() error {
	if w.damaged {
		backup := w.path + ".damaged"
		if err := os.Link(w.path, backup); err != nil && !errors.Is(err, fs.ErrExist) {
			return w.moveToFork("is damaged and in an old format")
		}
		w.session.notify("The file as it was before its upgrade is kept as %s", backup)
		w.damaged = false
	}
	target, err := filepath.EvalSymlinks(w.path)
	if err != nil {
		return err
	}
	return w.writeAll(target, w.session.header)
}

// writeAll writes the whole session to path, and makes that the session's file.
func (w *writer) writeAll(path string, header Header) error {
	s := w.session
	s.relocate()
	var ends []int64
	replaces := s.file != nil && w.outdated
	err := createFile(path, replaces, func(out io.Writer) (err error) {
		ends, err = writeLines(out, header, s.entries)
		return err
	}, func() {
		if replaces { // Windows replaces no open file. The lines of an outdated one are all in memory.
			s.closeFile()
		}
	})
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	s.closeFile()
	s.file, s.header = file, header
	for i, e := range s.entries {
		e.offset, e.size, e.line, e.raw = ends[i], int32(ends[i+1]-ends[i]-1), int32(i+2), nil
	}
	w.path, w.saved, w.size, w.tail = path, len(s.entries), ends[len(s.entries)], tailClean
	w.outdated, w.locked = false, tryLock(file)
	w.unsynced, w.created = true, true
	return nil
}

// writeLines writes a header and entries, and returns the offset after each line.
func writeLines(w io.Writer, header Header, entries []*Entry) ([]int64, error) {
	out := bufio.NewWriterSize(w, 32<<10)
	ends := make([]int64, 0, len(entries)+1)
	var size int64
	put := func(line []byte) {
		_, _ = out.Write(line) // Flush returns the first error
		_ = out.WriteByte('\n')
		size += int64(len(line)) + 1
		ends = append(ends, size)
	}
	put(jsonx.Must(header))
	var buffer []byte
	for _, e := range entries {
		line, err := e.read(&buffer)
		if err != nil {
			return nil, err
		}
		put(line)
	}
	return ends, out.Flush()
}

// createFile makes a private file appear at path whole or not at all. If it
// replaces one, it first waits for the disk. It calls ready just before the end.
func createFile(path string, replaces bool, write func(io.Writer) error, ready func()) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".tau-*.tmp")
	if err != nil {
		return err
	}
	if err = write(temp); err == nil && replaces {
		err = temp.Sync()
	}
	if err = errors.Join(err, temp.Close()); err == nil {
		ready()
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // the first error is the one to report
	}
	return err
}
