// Package auth finds the credentials for a request, and signs users in and out.
//
// A provider's key is the first of: an override for this process, the entry in
// auth.json, the apiKey of its definition, and the environment. No error of
// this package holds a secret.
package auth

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/internal/config"
	"github.com/tau/tau/internal/jsonfile"
	"github.com/tau/tau/internal/oauth"
)

// The types of a [Credential].
const (
	TypeAPIKey = "api_key"
	TypeOAuth  = "oauth"
)

// A Credential is an entry of auth.json.
type Credential struct {
	Type string `json:"type"`

	Key string            `json:"key,omitempty"` // a key, text with $VARIABLES, or a !command
	Env map[string]string `json:"env,omitempty"` // overrides the environment for this provider

	Access  string  `json:"access,omitempty"`
	Refresh string  `json:"refresh,omitempty"`
	Expires float64 `json:"expires,omitzero"` // Unix milliseconds

	Extra map[string]json.RawMessage `json:",embed"`
}

// A Store holds a user's credentials. It is safe for concurrent use.
type Store struct {
	models   *catalog.Catalog
	settings *config.Store
	oauth    oauth.Client
	path     string // "" keeps everything in memory

	writing    sync.Mutex // orders this process's changes
	refreshing sync.WaitGroup

	mu             sync.Mutex
	saved          map[string]Credential
	problem        error
	serverProblems [len(servers)]error
	unsaved        map[string]rotation
	runtime        map[string]string
	accounts       map[string]Account
	outputs        map[string]string // of the commands in auth.json
}

// Open reads auth.json in agentDir. With an empty agentDir, no file is used.
func Open(agentDir string, models *catalog.Catalog, settings *config.Store) *Store {
	if agentDir == "" {
		return open("", models, settings)
	}
	return open(filepath.Join(agentDir, "auth.json"), models, settings)
}

// OpenTokens reads a file like auth.json whose entries belong to registered accounts and not to providers.
func OpenTokens(path string) *Store { return open(path, catalog.New(""), config.InMemory("")) }

func open(path string, models *catalog.Catalog, settings *config.Store) *Store {
	s := &Store{
		path:   path,
		models: models, settings: settings,
		saved:    map[string]Credential{},
		unsaved:  map[string]rotation{},
		runtime:  map[string]string{},
		accounts: map[string]Account{},
		outputs:  map[string]string{},
	}
	s.Reload()
	s.Rediscover()
	return s
}

// Reload reads the file again. If it cannot be parsed, what was read before stays.
func (s *Store) Reload() {
	if s.path == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	doc, err := jsonfile.Load(s.path)
	if s.problem = err; err == nil {
		s.saved, s.problem = decode(doc)
	}
}

func decode(doc *jsonfile.Doc) (map[string]Credential, error) {
	saved := map[string]Credential{}
	if len(doc.Keys()) == 0 {
		return saved, nil
	}
	problems := doc.Decode(&saved)
	for _, provider := range doc.Keys() {
		if kind := saved[provider].Type; kind != TypeAPIKey && kind != TypeOAuth {
			problems = append(problems, doc.Errorf([]string{provider}, `expected "type": %q or %q`, TypeAPIKey, TypeOAuth))
			delete(saved, provider)
		}
	}
	return saved, errors.Join(problems...)
}

// Problem returns what is wrong with auth.json and with the servers that were asked for their models, or nil.
func (s *Store) Problem() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return errors.Join(s.problem, errors.Join(s.serverProblems[:]...))
}

// Close waits until the tokens that are being refreshed are saved.
func (s *Store) Close() { s.refreshing.Wait() }

// SetRuntimeKey overrides a provider's key for this process. An empty key ends that.
func (s *Store) SetRuntimeKey(provider, key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.runtime[provider] = key
}

// Saved returns a provider's entry in auth.json, and whether there is one.
func (s *Store) Saved(provider string) (Credential, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	credential, ok := s.saved[provider]
	return credential, ok
}

// SavedProviders returns the providers that have an entry in auth.json, sorted.
func (s *Store) SavedProviders() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.saved))
}

// Available returns the models of the providers that have credentials.
func (s *Store) Available() []*ai.Model { return s.models.All(s.Has) }

// Save stores a provider's credential.
func (s *Store) Save(ctx context.Context, provider string, credential Credential) error {
	s.mu.Lock()
	delete(s.outputs, credential.Key)
	s.mu.Unlock()
	defer s.Rediscover()
	return s.modify(ctx, provider, func(*Credential) (*Credential, error) { return &credential, nil })
}

// Logout removes a provider's credential, if it has one. It revokes nothing.
func (s *Store) Logout(ctx context.Context, provider string) error {
	defer s.Rediscover()
	return s.modify(ctx, provider, func(*Credential) (*Credential, error) { return nil, nil })
}

// modify replaces a provider's latest entry by what change makes of it, while
// all other processes wait. Nil stands for no entry.
func (s *Store) modify(ctx context.Context, provider string, change func(*Credential) (*Credential, error)) error {
	if s.path == "" {
		return s.modifyInMemory(provider, change)
	}
	defer s.Reload()
	// A file that others can read must not gain a secret. A missing one is made private.
	_ = os.Chmod(s.path, 0o600)
	return jsonfile.Update(ctx, s.path, 0o600, func(doc *jsonfile.Doc) error {
		s.Reload()
		current := s.entry(provider)
		next, err := change(current)
		switch {
		case err != nil:
			return err
		case next == nil:
			doc.Delete(provider)
		case next != current:
			return doc.Set([]string{provider}, next)
		}
		return nil
	})
}

func (s *Store) modifyInMemory(provider string, change func(*Credential) (*Credential, error)) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	next, err := change(s.entry(provider))
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if delete(s.saved, provider); next != nil {
		s.saved[provider] = *next
	}
	return nil
}

func (s *Store) entry(provider string) *Credential {
	if credential, ok := s.Saved(provider); ok {
		return &credential
	}
	return nil
}
