package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tau/tau/ai"
)

// A UI is how a sign-in talks to its user. The JSON of [Prompt] and [Notice]
// is that of Pi's AuthPrompt and AuthEvent.
type UI interface {
	// Ask returns the answer, or the chosen option's ID. When ctx ends it must
	// take the prompt away and return: the browser may answer first.
	Ask(ctx context.Context, prompt Prompt) (string, error)
	// Show must not wait for the user. A notice stays visible during later prompts.
	Show(notice Notice)
}

// The types of a [Prompt].
const (
	PromptText   = "text"
	PromptSecret = "secret" // not echoed
	PromptSelect = "select"
	PromptCode   = "manual_code" // a code or address pasted from the browser
)

// A Prompt is a question.
type Prompt struct {
	Type        string   `json:"type"`
	Message     string   `json:"message"`
	Placeholder string   `json:"placeholder,omitempty"`
	Options     []Option `json:"options,omitempty"`
}

// An Option is an answer to a [PromptSelect].
type Option struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

// The types of a [Notice].
const (
	NoticeInfo       = "info"        // Message
	NoticeProgress   = "progress"    // Message
	NoticeURL        = "auth_url"    // URL, to open in a browser, and Instructions
	NoticeDeviceCode = "device_code" // UserCode, to enter at VerificationURI
)

// A Notice is something that the user should see.
type Notice struct {
	Type            string `json:"type"`
	Message         string `json:"message,omitempty"`
	URL             string `json:"url,omitempty"`
	Instructions    string `json:"instructions,omitempty"`
	UserCode        string `json:"userCode,omitempty"`
	VerificationURI string `json:"verificationUri,omitempty"`
}

// An Account is a way to sign in to a provider with OAuth.
type Account struct {
	Name  string
	Login func(ctx context.Context, ui UI) (Credential, error)
	// Refresh renews a credential. It runs while other processes wait, and may be nil.
	Refresh func(ctx context.Context, old Credential) (Credential, error)
	// Grant turns a credential into what a request needs. Nil means its access token as the key.
	Grant func(ctx context.Context, credential Credential) (Grant, error)

	// The rest is known only of the accounts that are built in.
	lacksClientID bool
	lasting       bool                  // its token never ends, whatever the entry says
	renewable     func(Credential) bool // whether Refresh has what it needs; nil means that it has
	foreign       func(Credential) bool // whether the token was issued to another program's client
	// foreignProblem is set if the vendor is known to refuse such a token from Tau.
	foreignProblem string
}

// hasEnded reports whether a token is past its time. One that names no end has not ended.
func (a Account) hasEnded(c Credential) bool { return !a.lasting && c.Expires != 0 && c.Expired() }

func (a Account) canRenew(c Credential) bool {
	return a.Refresh != nil && (a.renewable == nil || c.Refresh != "" && a.renewable(c))
}

func (a Account) isForeign(c Credential) bool { return a.foreign != nil && a.foreign(c) }

// RegisterAccount adds a way to sign in, in place of any that is built in.
func (s *Store) RegisterAccount(provider string, account Account) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.accounts[provider] = account
}

// UnregisterAccount undoes [Store.RegisterAccount].
func (s *Store) UnregisterAccount(provider string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.accounts, provider)
}

func (s *Store) account(provider string) (Account, bool) {
	s.mu.Lock()
	account, ok := s.accounts[provider]
	s.mu.Unlock()
	if ok {
		return account, true
	}
	return s.builtinAccount(provider)
}

// A Connection is what a sign-in has made usable.
type Connection struct {
	Provider, Name string
	Model          string // the id that the user chose on the way, if any
}

// Connect carries out one of [Store.Methods].
func (s *Store) Connect(ctx context.Context, id, methodType string, ui UI) (Connection, error) {
	provider, defined := s.models.Provider(id)
	if id == NewServer && !defined {
		return s.addServer(ctx, ui)
	}
	err := s.Login(ctx, id, methodType, ui)
	if err == nil && IsServer(id) {
		err = s.settleContextSize(ctx, id, ui)
	}
	return Connection{Provider: id, Name: cmp.Or(provider.Name, id)}, err
}

// ModelAfter returns the model to go on with after a sign-in, or nil if the
// current one stays: it works, and the user chose no other on the way.
func (s *Store) ModelAfter(c Connection, current *ai.Model) (*ai.Model, error) {
	model := s.models.Find(c.Provider, c.Model)
	if model == nil && current != nil && s.Status(current.Provider).Ready {
		return nil, nil
	}
	if model = cmp.Or(model, s.models.Default(func(provider string) bool { return provider == c.Provider })); model == nil {
		return nil, errors.New(c.Name + " offers no model yet")
	}
	return model, nil
}

// Login signs in to a provider with an account or a key, and saves the result.
func (s *Store) Login(ctx context.Context, provider, methodType string, ui UI) error {
	login := func(ctx context.Context, ui UI) (Credential, error) { return s.askForKey(ctx, provider, ui) }
	if methodType == TypeOAuth {
		account, ok := s.account(provider)
		if !ok {
			return fmt.Errorf("%s has no sign-in with an account", provider)
		}
		login = account.Login
	}
	credential, err := login(ctx, ui)
	if err != nil {
		return err
	}
	if credential.Type != TypeAPIKey { // a sign-in with an account may end with a key
		credential.Type = methodType
	}
	return s.Save(ctx, provider, credential)
}

func (s *Store) askForKey(ctx context.Context, id string, ui UI) (Credential, error) {
	provider, known := s.models.Provider(id)
	if !known {
		return Credential{}, fmt.Errorf("unknown provider %q", id)
	}
	if server, ok := serverOf(id); ok {
		return s.askForServer(ctx, server, ui)
	}
	key, err := ui.Ask(ctx, Prompt{Type: PromptSecret, Message: "API key for " + provider.Name})
	if key = strings.TrimSpace(key); err == nil && key == "" {
		err = errors.New("no key was entered")
	}
	if err != nil {
		return Credential{}, err
	}
	old, _ := s.Saved(id)
	credential := Credential{Key: key, Env: overlay(old.Env, nil)}
	missing := func() string { return missingVariable(provider, withSaved(s.env, credential.Env)) }
	for name := missing(); name != ""; name = missing() {
		value, err := ui.Ask(ctx, Prompt{Type: PromptText, Message: "Value of " + name})
		if err != nil {
			return Credential{}, err
		}
		credential.Env = overlay(credential.Env, map[string]string{name: strings.TrimSpace(value)})
	}
	return credential, nil
}
