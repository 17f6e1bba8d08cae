package config

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/base/jsonx"
)

// A Scope is one layer of settings. Later scopes override earlier ones.
type Scope int

// The scopes.
const (
	User    Scope = iota // settings.json in the agent folder
	Project              // .pi/settings.json, read only in a trusted project
	Run                  // overrides that end with the process
	scopeCount
)

// lockWait is short, because a person waits for a setting to be saved.
const lockWait = 5 * time.Second

// ErrUntrusted is the result of changing the settings of a project that is not trusted.
var ErrUntrusted = errors.New("the project is not trusted, so its settings cannot be changed")

// A Store holds the settings of all scopes. It is safe for concurrent use, and reading never waits.
type Store struct {
	mu      sync.Mutex // held while state is rebuilt
	sources [scopeCount]source
	state   atomic.Pointer[state]
}

type state struct {
	trusted bool
	layers  [scopeCount]layer
	merged  *Settings
}

// Open reads the user's settings. The project's count from [Store.SetTrusted]
// on. What cannot be read is left out and named by [Store.Problems].
func Open(agentDir, cwd string) *Store {
	s := &Store{}
	s.sources[User].path = filepath.Join(agentDir, "settings.json")
	s.sources[Project].path = filepath.Join(ProjectDir(cwd), "settings.json")
	s.refresh(state{}, User, Project, Run)
	return s
}

// InMemory returns a store that touches no file. userJSON, which may be empty,
// stands for the user's settings.json.
func InMemory(userJSON string) *Store {
	s := &Store{}
	s.sources[User].text = userJSON
	s.refresh(state{}, User, Project, Run)
	return s
}

// Get returns the settings in effect.
func (s *Store) Get() *Settings { return s.state.Load().merged }

// Scoped returns what one scope sets, without defaults.
func (s *Store) Scoped(scope Scope) *Settings { return s.state.Load().layers[scope].settings }

// Path returns the file of a scope, or "" if it has none.
func (s *Store) Path(scope Scope) string { return s.sources[scope].path }

// Raw returns the JSON under a dotted key, such as "tau.sandbox", merged over
// all scopes or those given, without defaults. The key "" gives everything.
// The result is nil if no scope sets it.
func (s *Store) Raw(key string, scopes ...Scope) []byte {
	if len(scopes) == 0 {
		scopes = []Scope{User, Project, Run}
	}
	layers := s.state.Load().layers
	var value any = map[string]any{}
	for _, scope := range scopes {
		var over any
		if jsonx.Unmarshal(layers[scope].valid, &over) == nil {
			value = jsonx.Merge(value, over)
		}
	}
	for name := range strings.FieldsFuncSeq(key, func(r rune) bool { return r == '.' }) {
		object, _ := value.(map[string]any)
		if value = object[name]; value == nil {
			return nil
		}
	}
	return jsonx.Must(value)
}

// Problems returns what is wrong with the files, each with its file and line.
func (s *Store) Problems() (problems []error) {
	for _, l := range s.state.Load().layers {
		problems = append(problems, l.problems...)
	}
	return problems
}

// Trusted reports whether the project's settings count.
func (s *Store) Trusted() bool { return s.state.Load().trusted }

// SetTrusted reads or drops the project's settings.
func (s *Store) SetTrusted(trusted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := *s.state.Load()
	next.trusted = trusted
	s.refresh(next, Project)
}

// Reload reads the files again.
func (s *Store) Reload() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refresh(*s.state.Load(), User, Project)
}

// Set saves a value under a dotted key, such as "compaction.enabled". Nil removes the key.
func (s *Store) Set(scope Scope, key string, value any) error {
	return s.SetAt(scope, strings.Split(key, "."), value)
}

// SetAt is Set for keys whose parts may hold dots, as model ids do.
func (s *Store) SetAt(scope Scope, keys []string, value any) error {
	if value == nil {
		return s.Update(scope, func(doc *jsonfile.Doc) error { doc.Delete(keys...); return nil })
	}
	trial := jsonfile.Empty("new setting")
	if err := trial.Set(keys, value); err != nil {
		return err
	}
	if problems := newLayer(trial, scope).problems; len(problems) > 0 {
		return errors.Join(problems...)
	}
	return s.Update(scope, func(doc *jsonfile.Doc) error { return doc.Set(keys, value) })
}

// Update lets change edit the latest content of a scope while its file is locked.
func (s *Store) Update(scope Scope, change func(*jsonfile.Doc) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if scope == Project && !s.Trusted() {
		return ErrUntrusted
	}
	if err := s.sources[scope].update(change); err != nil {
		return err
	}
	s.refresh(*s.state.Load(), scope)
	return nil
}

// refresh publishes next with the given scopes read again.
func (s *Store) refresh(next state, scopes ...Scope) {
	for _, scope := range scopes {
		if scope == Project && !next.trusted {
			next.layers[scope] = emptyLayer()
		} else if doc, err := s.sources[scope].load(); err != nil {
			next.layers[scope] = emptyLayer(err)
		} else {
			next.layers[scope] = newLayer(doc, scope)
		}
	}
	next.merged = merge(next.layers[:])
	s.state.Store(&next)
}

// A source is a scope's file or, without a path, its text.
type source struct{ path, text string }

func (s *source) load() (*jsonfile.Doc, error) {
	if s.path == "" {
		return jsonfile.Parse("settings", s.text)
	}
	return jsonfile.Load(s.path)
}

func (s *source) update(change func(*jsonfile.Doc) error) error {
	if s.path != "" {
		ctx, cancel := context.WithTimeout(context.Background(), lockWait)
		defer cancel()
		return jsonfile.Update(ctx, s.path, 0o644, change)
	}
	doc, err := s.load()
	if err != nil {
		return err
	}
	if err := change(doc); err != nil {
		return err
	}
	s.text = string(doc.JSON())
	return nil
}
