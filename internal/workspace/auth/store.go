// Package auth finds the credentials for a request, and signs users in and out.
//
// A provider's key is the first of: an override for this process, the entry in
// auth.json, the apiKey of its definition, and the environment. A sign-in that
// cannot be used gives way to the next of these. No error of this package holds a secret.
package auth

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/oauth"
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
	env      *environ.Env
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
	refused        map[string]refusal
	announced      map[string]string // the latest notice about each provider
	tell           func(string)
}

// Open reads auth.json in agentDir. With an empty agentDir, no file is used.
func Open(agentDir string, models *catalog.Catalog, settings *config.Store, env *environ.Env) *Store {
	if agentDir == "" {
		return open("", models, settings, env)
	}
	return open(filepath.Join(agentDir, "auth.json"), models, settings, env)
}

// OpenTokens reads a file like auth.json whose entries belong to registered accounts and not to providers.
func OpenTokens(path string) *Store { return open(path, catalog.New(""), config.InMemory(""), nil) }

func open(path string, models *catalog.Catalog, settings *config.Store, env *environ.Env) *Store {
	s := &Store{
		path:   path,
		models: models, settings: settings, env: env,
		saved:     map[string]Credential{},
		unsaved:   map[string]rotation{},
		runtime:   map[string]string{},
		accounts:  map[string]Account{},
		outputs:   map[string]string{},
		refused:   map[string]refusal{},
		announced: map[string]string{},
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

// besidePrefix begins the name of an entry that Tau uses in place of a provider's
// own. An entry holds one credential, and Pi rewrites it at each renewal. So a
// sign-in that Pi may need stays in the provider's entry, and what would have replaced it goes here.
const besidePrefix = "tau:"

// entryName returns the name of the entry that counts for a provider. It needs s.mu.
func (s *Store) entryName(provider string) string {
	if _, ok := s.saved[besidePrefix+provider]; ok && s.saved[provider].Type != TypeAPIKey {
		return besidePrefix + provider
	}
	return provider
}

// Saved returns the entry of auth.json that counts for a provider, and whether there is one.
func (s *Store) Saved(provider string) (Credential, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	credential, ok := s.saved[s.entryName(provider)]
	return credential, ok
}

// SavedProviders returns the providers that have an entry in auth.json, sorted.
func (s *Store) SavedProviders() (providers []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name := range s.saved {
		providers = append(providers, strings.TrimPrefix(name, besidePrefix))
	}
	slices.Sort(providers)
	return slices.Compact(providers)
}

// Available returns the models of the providers that have credentials.
func (s *Store) Available() []*ai.Model { return s.models.All(s.Has) }

// Save stores a provider's credential. It replaces a sign-in only by another
// that the same programs can use, and otherwise keeps both.
func (s *Store) Save(ctx context.Context, provider string, credential Credential) error {
	s.mu.Lock()
	delete(s.outputs, credential.Key)
	s.mu.Unlock()
	defer s.Rediscover()
	account, _ := s.account(provider)
	return s.modify(ctx, func() (edits, error) {
		old := s.entry(provider)
		if old != nil && old.Type == TypeOAuth && (credential.Type != TypeOAuth || account.isForeign(*old) && !account.isForeign(credential)) {
			return edits{besidePrefix + provider: &credential}, nil
		}
		return edits{provider: &credential, besidePrefix + provider: nil}, nil
	})
}

// Logout removes all that is stored for a provider. It revokes nothing.
func (s *Store) Logout(ctx context.Context, provider string) error {
	defer s.Rediscover()
	return s.modify(ctx, func() (edits, error) { return edits{provider: nil, besidePrefix + provider: nil}, nil })
}

// edits holds new entries by name. Nil removes one.
type edits map[string]*Credential

// modify applies the edits that change returns. All other processes wait
// meanwhile, and the store holds the latest entries when change is called.
func (s *Store) modify(ctx context.Context, change func() (edits, error)) error {
	if s.path == "" {
		return s.modifyInMemory(change)
	}
	defer s.Reload()
	// A file that others can read must not gain a secret. A missing one is made private.
	_ = os.Chmod(s.path, 0o600)
	return jsonfile.Update(ctx, s.path, 0o600, func(doc *jsonfile.Doc) error {
		s.Reload()
		changes, err := change()
		for name, next := range changes {
			if next == nil {
				doc.Delete(name)
			} else {
				err = errors.Join(err, doc.Set([]string{name}, next))
			}
		}
		return err
	})
}

func (s *Store) modifyInMemory(change func() (edits, error)) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	changes, err := change()
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, next := range changes {
		if delete(s.saved, name); next != nil {
			s.saved[name] = *next
		}
	}
	return err
}

// entry returns the entry with exactly this name, or nil.
func (s *Store) entry(name string) *Credential {
	s.mu.Lock()
	defer s.mu.Unlock()
	if credential, ok := s.saved[name]; ok {
		return &credential
	}
	return nil
}
