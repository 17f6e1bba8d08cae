package session

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/tau/tau/internal/base/textfile"
)

// ErrReplaced means that a file no longer starts with what was read from it.
var ErrReplaced = errors.New("the session's file was replaced")

// scanBuffer is large enough to make few system calls and small enough to stay in the processor's cache.
const scanBuffer = 128 << 10

// Open opens a session file to continue it from its last entry. The file does
// not change until an entry is appended. If by then another process has the
// file open or has written to it, the session moves to a fork.
//
// An empty file is a new session of the current directory.
func Open(path string) (*Session, error) {
	s, err := index(path)
	if err != nil {
		return nil, err
	}
	s.context() // so that the notices cover what a model is about to miss
	x := s.index
	if x.tail == tailTorn {
		x.report(x.line+1, "left out the last line, which was cut short")
	}
	s.index = nil
	s.writer = &writer{
		session: s, path: s.file.Name(), saved: len(s.entries), size: x.size, tail: x.tail, spoken: true,
		outdated: x.inline || x.version == 0, damaged: x.damage > 0, locked: tryLock(s.file),
	}
	return s, nil
}

// View opens a session file without ever writing to it or getting in a
// writer's way. Entries that are appended to the view stay in memory. It
// decodes no message until one is asked for.
func View(path string) (*Session, error) { return index(path) }

func index(path string) (*Session, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	file, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	s, err := indexFile(file, false)
	if err == nil && s.index.missesEntries() {
		s, err = indexFile(file, true)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}

// openRegular refuses a pipe, which would block, and a device, which saving would replace.
func openRegular(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a session file: it is no regular file", path)
	}
	return os.Open(path)
}

func indexFile(file *os.File, wary bool) (*Session, error) {
	s := emptySession()
	s.file, s.index = file, newIndexer(s)
	s.index.wary = wary
	err := s.readFile()
	s.leaf = s.meantBy(s.index.last)
	return s, err
}

func (s *Session) readFile() error {
	x := s.index
	info, err := s.file.Stat()
	if err != nil {
		return err
	}
	x.size = info.Size()
	r, wide := decoded(s.file, x.size)
	x.inline, x.wide = wide, wide
	if err := x.scan(r, make([]byte, min(x.size+1, scanBuffer))); err != nil {
		return fmt.Errorf("read session %s: %w", s.file.Name(), err)
	}
	if x.version > 0 {
		return nil
	}
	if (x.damage > 0 || x.tail == tailTorn || x.last != nil) && !slices.ContainsFunc(s.entries, isSpeech) {
		return fmt.Errorf("%s is not a session file: its first line is no session header", s.file.Name())
	}
	cwd, err := syscall.Getwd() // not $PWD, which may hold links
	s.header = newHeader(Options{CWD: cwd})
	if x.last != nil {
		s.header.ID = cmp.Or(idInName(s.file.Name()), s.header.ID)
		x.report(1, "the header is missing, so the session goes on in the current directory")
	}
	return err
}

// decoded returns the start of a file as UTF-8, and whether an editor saved it as UTF-16.
func decoded(file *os.File, size int64) (r io.Reader, wide bool) {
	r = io.NewSectionReader(file, 0, size)
	var start [2]byte
	_, _ = file.ReadAt(start[:], 0) // reading r runs into the same error
	if !textfile.MarkOf(start[:]).Wide() {
		return r, false
	}
	return textfile.NewReader(r), true
}

// Refresh reads the entries that have been appended to the file of a [View],
// returns them, and moves the leaf to the last. After [ErrReplaced] it takes a
// new view to go on.
func (s *Session) Refresh() ([]*Entry, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	x := s.index
	if x == nil {
		return nil, errors.New("only a view of a session can be refreshed")
	}
	size, same := sizeAt(s.file.Name(), s.file)
	if same && size == x.size {
		return nil, nil
	}
	if !same || x.wide || size < x.offset {
		return nil, ErrReplaced
	}
	known := len(s.entries)
	x.size = size
	err := x.scan(io.NewSectionReader(s.file, x.offset, math.MaxInt64-x.offset), nil)
	for _, e := range s.entries[known:] {
		s.advance(e)
	}
	return slices.Clip(s.entries[known:]), err
}

// sizeAt returns the size of the file at path, and whether that is still the open file.
func sizeAt(path string, file *os.File) (size int64, same bool) {
	named, err := os.Stat(path)
	if err != nil {
		return 0, false
	}
	open, err := file.Stat()
	return named.Size(), err == nil && os.SameFile(named, open)
}

// fileName names the session in notices.
func (s *Session) fileName() string {
	if s.file == nil {
		return "session"
	}
	return s.file.Name()
}

// InUse reports whether a [Session] of any process has the file open for
// writing. Pi takes no lock, so a session that Pi has open does not count.
func InUse(path string) bool {
	file, err := openRegular(path)
	if err != nil {
		return false
	}
	defer file.Close()
	defer unlock(file)
	return !tryLock(file)
}
