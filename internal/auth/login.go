package auth

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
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

	lacksClientID bool
}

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

// A Method is one way to sign in to one provider: a row of the /login list.
type Method struct {
	Provider string
	Type     string // TypeOAuth or TypeAPIKey
	Name     string
}

// Methods returns every way to sign in, with the likeliest first and those
// that lack a client id last.
func (s *Store) Methods() []Method {
	var accounts, common, own, keys, unusable []Method
	for _, p := range s.models.Providers() {
		account, hasAccount := s.account(p.ID)
		if account.lacksClientID {
			unusable = append(unusable, Method{p.ID, TypeOAuth, account.Name + " (needs your own client id)"})
		} else if hasAccount {
			accounts = append(accounts, Method{p.ID, TypeOAuth, account.Name})
		}
		switch key := (Method{p.ID, TypeAPIKey, p.Name}); {
		case slices.Contains([]string{"anthropic", "openai", "google", "openrouter"}, p.ID):
			common = append(common, key)
		case IsServer(p.ID):
			own = append(own, key)
		case !hasAccount || p.KeyVariable != "" || p.APIKey != "":
			keys = append(keys, key)
		}
	}
	return slices.Concat(accounts, common, own, keys, unusable)
}

// Login signs in to a provider by one of its [Store.Methods], and saves the result.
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
	credential.Type = methodType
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
	for name := missingVariable(provider, credential.Env); name != ""; name = missingVariable(provider, credential.Env) {
		value, err := ui.Ask(ctx, Prompt{Type: PromptText, Message: "Value of " + name})
		if err != nil {
			return Credential{}, err
		}
		credential.Env = overlay(credential.Env, map[string]string{name: strings.TrimSpace(value)})
	}
	return credential, nil
}
