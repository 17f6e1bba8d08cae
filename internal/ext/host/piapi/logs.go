package piapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/session"
)

// Logs are the stored sessions that one host process has handles on.
type Logs struct {
	conn *protocol.Conn

	mu    sync.Mutex
	owned map[string]*log // opened for JavaScript, by handle
}

func serveLogs(conn *protocol.Conn) *Logs {
	logs := &Logs{conn: conn, owned: map[string]*log{}}
	conn.Serve("logs", protocol.Object{ // protocol: logs
		"create":         protocol.Func(func(_ context.Context, p place) (string, error) { return logs.own(session.New(p.options())) }),
		"inMemory":       protocol.Func(logs.inMemory),
		"open":           protocol.Func(logs.open),
		"continueRecent": protocol.Func(logs.continueRecent),
		"forkFrom":       protocol.Func(logs.forkFrom),
		"forget":         protocol.Setter(logs.forget),
		"list":           protocol.Func(list),
		"defaultDir":     protocol.Pure(func(cwd string) string { return place{CWD: cwd}.dir() }),
	})
	context.AfterFunc(conn.Context(), func() { logs.release(func(*session.Session) bool { return true }) })
	return logs
}

// Lend returns a handle on a session that the caller keeps. If not nil, add appends to it.
func (l *Logs) Lend(store *session.Session, add func(session.Data) (*session.Entry, error)) (handle string, remove func()) {
	return l.conn.Expose((&log{logs: l, store: store, append: add}).object())
}

// Claim returns the session behind a handle that JavaScript made, open for writing.
func (l *Logs) Claim(handle string) (*session.Session, error) {
	l.mu.Lock()
	found := l.owned[handle]
	l.mu.Unlock()
	if found == nil {
		return nil, errors.New("that SessionManager belongs to a live session")
	}
	return found.writer()
}

// Release closes the handles on a file, so that the agent can take it over.
func (l *Logs) Release(path string) {
	l.release(func(store *session.Session) bool { return store.Path() == path })
}

func (l *Logs) release(matches func(*session.Session) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for handle, owned := range l.owned {
		if store := owned.reader(); matches(store) {
			_ = store.Close() // every append has already tried to save
			delete(l.owned, handle)
		}
	}
}

// forget closes a session whose SessionManager has been collected, since Pi's has no method to close it.
func (l *Logs) forget(handle string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if owned := l.owned[handle]; owned != nil {
		owned.withdraw()
		_ = owned.reader().Close() // every append has already tried to save
		delete(l.owned, handle)
	}
}

func (l *Logs) own(store *session.Session, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return l.keep(&log{logs: l, store: store}), nil
}

func (l *Logs) keep(owned *log) string {
	handle, withdraw := l.conn.Expose(owned.object())
	owned.withdraw = withdraw
	l.mu.Lock()
	defer l.mu.Unlock()
	l.owned[handle] = owned
	return handle
}

// place says where a session is, or is to be.
type place struct {
	CWD     string            `json:"cwd"`
	Dir     string            `json:"dir"`
	Path    string            `json:"path"`
	ID      string            `json:"id"`
	Parent  string            `json:"parentSession"`
	Entries []json.RawMessage `json:"entries"`
}

func (p place) dir() string {
	root := filepath.Join(config.AgentDir(), "sessions")
	if p.CWD == "" {
		return cmp.Or(p.Dir, root)
	}
	return cmp.Or(p.Dir, session.ProjectDir(root, p.CWD))
}

func (p place) options() session.Options {
	return session.Options{CWD: p.CWD, Dir: p.dir(), ID: p.ID, ParentSession: p.Parent}
}

func (l *Logs) inMemory(_ context.Context, p place) (string, error) {
	return l.own(inMemory(p.Entries, session.Options{CWD: p.CWD, ID: p.ID, ParentSession: p.Parent}))
}

func (l *Logs) open(_ context.Context, p place) (string, error) {
	view, err := session.View(p.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return l.own(session.New(session.Options{CWD: p.CWD, File: p.Path}))
	} else if err != nil {
		return "", err
	}
	path, err := filepath.Abs(p.Path)
	return l.keep(&log{logs: l, store: view, viewed: path}), err
}

func (l *Logs) continueRecent(ctx context.Context, p place) (_ string, err error) {
	if p.Path, err = session.Latest(p.dir(), p.CWD); err != nil {
		return "", err
	} else if p.Path == "" {
		return l.own(session.New(p.options()))
	}
	return l.open(ctx, p)
}

func (l *Logs) forkFrom(_ context.Context, p place) (string, error) {
	view, err := session.View(p.Path)
	if err != nil {
		return "", fmt.Errorf("cannot fork: %w", err)
	}
	defer view.Close()
	return l.own(view.Copy(p.options()))
}

type sessionInfo struct {
	Path         string `json:"path"`
	ID           string `json:"id"`
	CWD          string `json:"cwd"`
	Name         string `json:"name,omitzero"`
	Parent       string `json:"parentSessionPath,omitzero"`
	Created      int64  `json:"created"`
	Modified     int64  `json:"modified"`
	Messages     int    `json:"messageCount"`
	FirstMessage string `json:"firstMessage"`
	Text         string `json:"allMessagesText"`
}

func list(ctx context.Context, p place) (listed []sessionInfo, _ error) {
	infos, err := session.List(ctx, p.dir())
	for _, info := range infos {
		listed = append(listed, sessionInfo{
			info.Path, info.Header.ID, info.Header.CWD, info.Name, info.Header.ParentSession,
			info.Header.Created().UnixMilli(), info.Modified.UnixMilli(), info.Messages, info.FirstMessage, info.Text,
		})
	}
	return listed, err
}
