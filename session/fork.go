package session

import (
	"bytes"
	"cmp"
	"io"
	"slices"
)

// Fork returns a new session that holds the branch from the root to an entry,
// with its labels. With the id "" it is empty. The working directory and the
// parent session are those of s unless opts has others.
func (s *Session) Fork(id string, opts Options) (*Session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	leaf, err := s.findOrRoot(id)
	if err != nil {
		return nil, err
	}
	return s.copyOf(s.labelled(leaf.Path()), opts)
}

// Copy is like [Session.Fork], but the new session holds every branch.
func (s *Session) Copy(opts Options) (*Session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.copyOf(s.entries, opts)
}

// WriteBranch writes the branch up to the leaf as a session file of its own.
func (s *Session) WriteBranch(w io.Writer) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.relocate()
	_, err := writeLines(w, s.header, s.labelled(s.leaf.Path()))
	return err
}

// labelled adds entries to a path for the labels on it that were set or removed on other branches.
func (s *Session) labelled(path []*Entry) []*Entry {
	onPath := map[string]string{}
	for _, e := range path {
		if e.kind != TypeLabel {
			continue
		}
		if label, ok := s.load(e).(*Label); ok {
			onPath[label.TargetID] = label.Label
		}
	}
	for _, target := range path {
		if m := s.labels[target.id]; m.label != onPath[target.id] {
			e := &Entry{session: s, parent: path[len(path)-1], id: s.newEntryID(), kind: TypeLabel, time: m.time.UnixMilli()}
			e.raw, _ = e.encode(&Label{TargetID: target.id, Label: m.label}) // two strings always encode
			path = append(path, e)
		}
	}
	return path
}

func (s *Session) copyOf(entries []*Entry, opts Options) (*Session, error) {
	opts.CWD = cmp.Or(opts.CWD, s.header.CWD)
	if s.file != nil {
		opts.ParentSession = cmp.Or(opts.ParentSession, s.file.Name())
	}
	fork, err := New(opts)
	if err != nil {
		return nil, err
	}
	s.relocate()
	write := func(w io.Writer) error {
		_, err := writeLines(w, fork.header, entries)
		return err
	}
	if fork.writer != nil && slices.ContainsFunc(entries, isSpeech) {
		if err := createFile(fork.writer.path, false, write, func() {}); err != nil {
			return nil, err
		}
		if fork, err = Open(fork.writer.path); err == nil {
			fork.writer.unsynced, fork.writer.created = true, true
		}
		return fork, err
	}
	var lines bytes.Buffer
	if err := write(&lines); err != nil {
		return nil, err
	}
	x := newIndexer(fork)
	x.inline = true
	err = x.scan(&lines, nil)
	fork.leaf = fork.meantBy(x.last)
	return fork, err
}
