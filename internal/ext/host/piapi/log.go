package piapi

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"sync"

	"github.com/tau/tau/internal/export"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/session"
)

// A log is the stored session behind one SessionManager.
type log struct {
	logs     *Logs
	withdraw func() // for one that JavaScript owns
	// append, if set, takes the place of the store's own, so that a live session's subscribers know.
	append func(session.Data) (*session.Entry, error)

	mu    sync.Mutex
	store *session.Session
	// viewed is the path of a file that is not yet claimed. Most extensions only read,
	// and a claim would make whoever resumes the session a second writer.
	viewed string
}

func (l *log) reader() *session.Session {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.store
}

func (l *log) writer() (*session.Session, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.viewed == "" {
		return l.store, nil
	}
	opened, err := session.Open(l.viewed)
	if err != nil {
		return nil, err
	}
	_ = opened.SetLeaf(l.store.Leaf().ID()) // if the file lost that entry, its last one has to do
	_ = l.store.Close()                     // a view has nothing to save
	l.store, l.viewed = opened, ""
	return opened, nil
}

func (l *log) object() protocol.Object {
	return protocol.Object{ // protocol: <log>
		"state": protocol.Getter(l.state),
		"label": protocol.Pure(func(id string) string { return l.reader().Label(id) }),
		"entry": protocol.Pure(func(id string) *session.Entry { return l.reader().Entry(id) }),
		"entriesFrom": protocol.Pure(func(known int) []*session.Entry {
			entries := l.reader().Entries()
			return entries[min(known, len(entries)):]
		}),
		"context":    protocol.Getter(func() Projection { return summarize(l.reader().Context()) }),
		"projection": protocol.Getter(func() Projection { return Project(l.reader().Context()) }),
		"setLeaf":    protocol.Action(func(_ context.Context, id string) error { return l.reader().SetLeaf(id) }),
		"append":     protocol.Func(l.appendDraft),
		"fork":       protocol.Func(l.fork),
		"export":     protocol.Func(l.export),
	}
}

type logState struct {
	Header session.Header `json:"header"`
	File   string         `json:"file"`
	Dir    string         `json:"dir"`
	Name   string         `json:"name"`
	LeafID string         `json:"leafId"`
}

func (l *log) state() logState {
	store := l.reader()
	return logState{store.Header(), l.path(), l.dir(), store.Name(), store.Leaf().ID()}
}

// path returns the session's file, or "" if it is in memory only.
func (l *log) path() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return cmp.Or(l.viewed, l.store.Path())
}

func (l *log) dir() string {
	if l.path() == "" {
		return ""
	}
	return filepath.Dir(l.path())
}

func (l *log) appendDraft(_ context.Context, draft json.RawMessage) (string, error) {
	data, err := DecodeData(draft)
	if err != nil {
		return "", err
	}
	add := l.append
	if add == nil {
		store, err := l.writer()
		if err != nil {
			return "", err
		}
		add = store.Append
	}
	entry, err := add(data)
	return entry.ID(), err
}

func (l *log) fork(_ context.Context, leaf string) (string, error) {
	store := l.reader()
	return l.logs.own(store.Fork(leaf, session.Options{Dir: l.dir()}))
}

type exporting struct {
	Path string `json:"path"`
	HTML bool   `json:"html"`
}

func (l *log) export(_ context.Context, e exporting) (string, error) {
	if e.HTML {
		return export.HTMLFile(l.reader(), e.Path)
	}
	return export.JSONLFile(l.reader(), e.Path)
}
