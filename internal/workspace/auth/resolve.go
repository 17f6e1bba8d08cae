package auth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"
	"unicode"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/workspace/localmodels"
)

// ErrNoCredentials is wrapped by the error for a provider that has none.
var ErrNoCredentials = errors.New("no API key")

// A Grant is what a request needs in order to be accepted.
type Grant struct {
	APIKey  string            `json:"apiKey,omitempty"` // empty for cloud credentials and open servers
	Headers map[string]string `json:"headers,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	BaseURL string            `json:"baseUrl,omitempty"` // if not empty, in place of the model's
	Compat  json.RawMessage   `json:"-"`                 // laid over the model's
}

// Authorize resolves the credentials for req.Model into req. A key, header or
// variable that req already has stays. req.Model may be replaced by a copy.
func (s *Store) Authorize(ctx context.Context, req *ai.Request) error {
	grant, err := s.resolve(ctx, req.Model, req.APIKey)
	if err != nil {
		return err
	}
	req.APIKey, req.Headers, req.Env = grant.APIKey, overlay(grant.Headers, req.Headers), overlay(grant.Env, req.Env)
	if grant.BaseURL != "" || grant.Compat != nil {
		model := *req.Model
		model.BaseURL, model.Compat = cmp.Or(grant.BaseURL, model.BaseURL), jsonx.MergeObjects(model.Compat, grant.Compat)
		req.Model = &model
	}
	return nil
}

// Resolve returns the credentials for a model. It may run commands and refresh
// a token. For a provider as such, pass a model with only Provider set.
func (s *Store) Resolve(ctx context.Context, model *ai.Model) (Grant, error) {
	return s.resolve(ctx, model, "")
}

func (s *Store) resolve(ctx context.Context, model *ai.Model, key string) (Grant, error) {
	s.Reload() // another process may have signed in or refreshed
	src := s.source(model.Provider)
	if key != "" {
		src = s.sourceWith(model.Provider, src.saved, key)
	}
	grant, err := s.resolveFrom(ctx, model, src)
	if errors.Is(err, errExpired) && s.giveWay(model.Provider, "the sign-in to "+model.Provider+" has expired, and its renewal was refused") {
		src = s.source(model.Provider)
		grant, err = s.resolveFrom(ctx, model, src)
	}
	if err == nil {
		s.announce(src)
	}
	return grant, err
}

// providerAsSuch stands for a provider where no model of it is meant.
func providerAsSuch(id string) *ai.Model { return &ai.Model{Provider: id} }

func (s *Store) resolveFrom(ctx context.Context, model *ai.Model, src source) (Grant, error) {
	grant, err := s.grant(ctx, src, refreshMargin)
	if err != nil {
		return Grant{}, err
	}
	grant.Env = overlay(src.saved.Env, grant.Env)
	if known, isServer := serverOf(model.Provider); isServer && model.BaseURL == "" { // one that it did not list
		address, _ := src.serverURL()
		grant.BaseURL = localmodels.Root(address, known.port) + "/v1"
	}
	if grant.APIKey != "" && (src.provider.AuthHeader || src.bearer) {
		grant.Headers = overlay(grant.Headers, map[string]string{"Authorization": "Bearer " + grant.APIKey})
	}
	if src.bearer {
		grant.Headers["x-api-key"] = ""
	}
	headers := s.models.Headers(model)
	for name, text := range headers {
		if headers[name], err = Value(ctx, text, withSaved(s.env, grant.Env)); err != nil {
			return Grant{}, fmt.Errorf("header %s of %s: %w", name, model.Provider, err)
		}
	}
	grant.Headers = overlay(grant.Headers, headers)
	return grant, nil
}

func (s *Store) grant(ctx context.Context, src source, validFor time.Duration) (Grant, error) {
	switch {
	case src.Origin == "":
		return Grant{}, s.noCredentials(src)
	case src.OAuth:
		return s.oauthGrant(ctx, src.provider.ID, src.saved, validFor)
	}
	key, err := s.key(ctx, src)
	if key = strings.TrimSpace(key); err == nil && strings.ContainsFunc(key, unicode.IsControl) {
		err = errors.New("it has a line break or another control character")
	}
	if err != nil {
		return Grant{}, fmt.Errorf("the API key of %s (%s): %w", src.provider.ID, src.Label, err)
	}
	return Grant{APIKey: key}, nil
}

// key runs a command from auth.json once a process, since it may ask the user
// to unlock something. One from a definition runs each time: its token may be short-lived.
func (s *Store) key(ctx context.Context, src source) (string, error) {
	if src.template == "" {
		return src.literal, nil
	}
	if src.Origin != FromSaved || !strings.HasPrefix(src.template, "!") {
		return Value(ctx, src.template, src.env)
	}
	s.mu.Lock()
	key, known := s.outputs[src.template]
	s.mu.Unlock()
	if known {
		return key, nil
	}
	key, err := Value(ctx, src.template, s.env)
	if err == nil {
		s.mu.Lock()
		s.outputs[src.template] = key
		s.mu.Unlock()
	}
	return key, err
}

func (s *Store) noCredentials(src source) error {
	advice := "use /login or `tau auth login " + src.provider.ID + "`"
	if known, isServer := serverOf(src.provider.ID); isServer {
		return fmt.Errorf("no address for %s: %s, or set %s", known.provider, advice, known.urlVariable)
	}
	if variable := src.provider.KeyVariable; variable != "" {
		advice += ", or set " + variable
	} else if _, hasAccount := s.account(src.provider.ID); !hasAccount {
		advice += `, or give it an "apiKey" in models.json (any text will do for a server that needs none)`
	}
	return errors.Join(fmt.Errorf("%w for %s: %s", ErrNoCredentials, src.provider.ID, advice), s.Problem())
}

// overlay returns a new map. A name in over replaces one in base that differs only in case.
func overlay(base, over map[string]string) map[string]string {
	if len(base)+len(over) == 0 {
		return nil
	}
	merged := map[string]string{}
	maps.Copy(merged, base)
	for name := range over {
		maps.DeleteFunc(merged, func(other, _ string) bool { return strings.EqualFold(name, other) })
	}
	maps.Copy(merged, over)
	return merged
}
