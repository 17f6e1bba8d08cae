package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/workspace/auth"
	"github.com/tau/tau/internal/workspace/oauth"
)

// An account is the OAuth sign-in to one server. A nil account has no token.
type account struct {
	env       *environ.Env
	entry     *Entry
	key       string // in mcp-auth.json, apart from Pi's entries, which belong to Pi's client
	tokens    *auth.Store
	oauth     oauth.Client
	challenge atomic.Pointer[map[string]string] // of the server's latest refusal
}

// A client is what a refresh needs besides the token.
type client struct {
	ID            string `json:"id"`
	Secret        string `json:"secret,omitempty"` // one that a registration issued
	TokenEndpoint string `json:"tokenEndpoint"`
	Resource      string `json:"resource"`
	Scope         string `json:"scope,omitempty"`
}

func newAccount(entry *Entry, agentDir string, env *environ.Env) *account {
	if entry.URL == "" || entry.Auth.Provider != "" {
		return nil
	}
	for name := range entry.Headers {
		if strings.EqualFold(name, "Authorization") {
			return nil
		}
	}
	a := &account{entry: entry, env: env, key: "tau " + entry.Name + " " + entry.URL, tokens: auth.OpenTokens(filepath.Join(agentDir, "mcp-auth.json"))}
	a.tokens.RegisterAccount(a.key, auth.Account{Login: a.login, Refresh: a.refresh})
	return a
}

var errNoOAuth = errors.New("only a server on HTTP without its own Authorization has a sign-in")

// SignIn signs in with OAuth, and connects again.
func (s *Server) SignIn(ctx context.Context, ui auth.UI) error {
	if s.account == nil {
		return errNoOAuth
	}
	s.Wait(ctx) // a refusal says where to sign in
	if err := s.account.tokens.Login(ctx, s.account.key, auth.TypeOAuth, ui); err != nil {
		return err
	}
	s.Reconnect()
	return nil
}

// SignOut deletes the server's tokens, and connects again.
func (s *Server) SignOut(ctx context.Context) error {
	if s.account == nil {
		return errNoOAuth
	}
	defer s.Reconnect()
	return s.account.tokens.Logout(ctx, s.account.key)
}

// HasSignIn reports whether the server is one that [Server.SignIn] applies to.
func (s *Server) HasSignIn() bool { return s.account != nil }

func (a *account) close() {
	if a != nil {
		a.tokens.Close()
	}
}

// token returns "" if there is none to be had. The server's refusal then asks for a sign-in.
func (a *account) token(ctx context.Context) string {
	if a == nil {
		return ""
	}
	token, _ := a.tokens.BearerToken(ctx, a.key, 0)
	return token
}

func (a *account) renew(ctx context.Context, rejected string) (string, error) {
	return a.tokens.Renew(ctx, a.key, rejected)
}

func (a *account) remember(refusal http.Header) { a.challenge.Store(new(bearerChallenge(refusal))) }

func bearerChallenge(header http.Header) map[string]string {
	challenges, _ := oauthex.ParseWWWAuthenticate(header.Values("WWW-Authenticate")) // discovery works without
	for _, challenge := range challenges {
		if strings.EqualFold(challenge.Scheme, "bearer") {
			return challenge.Params
		}
	}
	return nil
}

func (a *account) refresh(ctx context.Context, old auth.Credential) (auth.Credential, error) {
	c := clientOf(old)
	form, err := a.identify(ctx, c)
	if err != nil {
		return auth.Credential{}, err
	}
	token, err := a.oauth.Refresh(ctx, c.TokenEndpoint, old.Refresh, form)
	return credential(token, c), err
}

// identify returns the members that every token request has.
func (a *account) identify(ctx context.Context, c client) (url.Values, error) {
	var err error
	if c.Secret == "" {
		c.Secret, err = auth.Value(ctx, a.entry.OAuth.ClientSecret, a.env)
	}
	return url.Values{"client_id": {c.ID}, "client_secret": {c.Secret}, "resource": {c.Resource}}, err
}

func credential(token oauth.Token, c client) auth.Credential {
	return auth.Credential{Access: token.Access, Refresh: token.Refresh, Expires: token.Expires(), Extra: map[string]json.RawMessage{"client": jsonx.Must(c)}}
}

func clientOf(saved auth.Credential) (c client) {
	_ = jsonx.Unmarshal(saved.Extra["client"], &c) // without one, the refresh fails and a sign-in follows
	return c
}
