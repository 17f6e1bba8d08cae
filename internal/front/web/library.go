package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/session"
)

// keyOf names a file or folder in addresses. So no link can reach a session that
// the server did not find by itself, or a folder that the user has not opened.
func keyOf(path string) string {
	sum := sha256.Sum256([]byte(path))
	return hex.EncodeToString(sum[:8])
}

func sessionURL(path string) string { return "/s/" + keyOf(path) + "/" }

// place is a project's folder.
type place string

func (p place) Name() string { return filepath.Base(string(p)) }
func (p place) URL() string  { return "/p/" + keyOf(string(p)) + "/" }

// library knows the stored sessions and the projects.
type library struct {
	root string
	home place
	pool *live.Pool
	live *directory

	paths  sync.Map // key → session file
	places sync.Map // key → place

	mu    sync.Mutex
	infos []session.Info
}

func newLibrary(root, home string, pool *live.Pool) *library {
	l := &library{root: root, pool: pool}
	l.home = l.admit(home)
	return l
}

// admit makes a folder a project that pages can show. For "" it returns the server's own.
func (l *library) admit(dir string) place {
	if dir == "" {
		return l.home
	}
	l.places.LoadOrStore(keyOf(dir), place(dir))
	return place(dir)
}

// opened returns every folder that is a project, by name.
func (l *library) opened() (places []place) {
	for _, p := range l.places.Range {
		places = append(places, p.(place))
	}
	slices.Sort(places)
	return places
}

// placeOf returns the project of a session. The oldest files name none.
func (l *library) placeOf(info session.Info) place { return cmp.Or(place(info.Header.CWD), l.home) }

// list returns every session, latest first. It reads only the files that changed.
func (l *library) list(ctx context.Context) ([]session.Info, error) {
	if l.root == "" { // The server in a session's process knows no other.
		return nil, nil
	}
	infos, err := l.stored(ctx)
	return l.live.addUnlisted(ctx, infos), err
}

func (l *library) stored(ctx context.Context) ([]session.Info, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	infos, err := session.List(ctx, l.root, l.infos...)
	if err != nil {
		return nil, err
	}
	l.infos = infos
	return infos, nil
}

// titleOf returns the title of a session that was listed, or "" for any other file.
func (l *library) titleOf(path string) string {
	if path == "" {
		return ""
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.IndexFunc(l.infos, func(info session.Info) bool { return info.Path == path }); i >= 0 {
		return listedTitle(l.infos[i])
	}
	return ""
}

// path returns the session file that a key names.
func (l *library) path(ctx context.Context, key string) (string, error) {
	for _, sess := range l.pool.Sessions() {
		if path := sess.Path(); keyOf(path) == key {
			return path, nil
		}
	}
	return lookUp[string](ctx, l, &l.paths, key, "this session")
}

// place returns the project that a key names, or for "" the server's own.
func (l *library) place(ctx context.Context, key string) (place, error) {
	if key == "" {
		return l.home, nil
	}
	return lookUp[place](ctx, l, &l.places, key, "this project")
}

// lookUp finds a key in one of the library's maps, which it fills from the stored sessions if it must.
func lookUp[T any](ctx context.Context, l *library, known *sync.Map, key, what string) (found T, err error) {
	if _, ok := known.Load(key); !ok {
		infos, err := l.list(ctx)
		if err != nil {
			return found, err
		}
		for _, info := range infos {
			l.paths.Store(keyOf(info.Path), info.Path)
			l.admit(info.Header.CWD)
		}
	}
	if value, ok := known.Load(key); ok {
		return value.(T), nil
	}
	return found, fmt.Errorf("%s was %w", what, session.ErrNotFound)
}
