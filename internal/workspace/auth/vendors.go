package auth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/oauth"
)

// ErrNoClientID is wrapped by the error for a sign-in that needs the user's own client id.
var ErrNoClientID = errors.New("the vendor offers no client id that Tau may ship, and Tau does not pose as another program")

const (
	claudePlanPrefix  = "sk-ant-oat"
	claudePlanProblem = "Anthropic accepts the sign-in of a Claude plan only from its own programs"
)

// builtinAccount returns the sign-in that Tau has for a provider. Only OpenAI
// and OpenRouter are open to any program. For the others the user supplies a
// client id, because borrowing that of the vendor's program would be posing as it.
func (s *Store) builtinAccount(provider string) (Account, bool) {
	var account Account
	switch provider {
	case "openai":
		return s.chatGPT(), true
	case "openai-codex":
		account = s.withOwnClient(provider, codeFlow{
			name:      "ChatGPT (Codex)",
			authorize: "https://auth.openai.com/oauth/authorize",
			token:     "https://auth.openai.com/oauth/token",
			redirect:  "http://localhost:1455/auth/callback",
			params:    url.Values{"scope": {"openid profile email offline_access"}, "id_token_add_organizations": {"true"}, "originator": {"tau"}},
		})
	case "anthropic":
		account = s.withOwnClient(provider, codeFlow{
			name:        "Claude Pro/Max",
			authorize:   "https://claude.ai/oauth/authorize",
			token:       "https://platform.claude.com/v1/oauth/token",
			redirect:    "http://localhost/callback",
			params:      url.Values{"scope": {"user:profile user:inference"}},
			echoesState: true,
		})
		account.foreignProblem = claudePlanProblem
	case "github-copilot":
		return s.copilot(), true
	case "openrouter":
		return Account{Name: "Sign in with OpenRouter", Login: s.loginOpenRouter}, true
	default:
		return Account{}, false
	}
	_, err := s.clientID(provider)
	account.lacksClientID = err != nil
	return account, true
}

// clientID ignores a project's settings: whose client signs in is the user's choice.
func (s *Store) clientID(provider string) (string, error) {
	if id := s.settings.Scoped(config.User).Tau.OAuthClientIDs[provider]; id != "" {
		return id, nil
	}
	return "", fmt.Errorf(`%w; put one that was issued to you in settings.json as "tau": {"oauthClientIds": {%q: "ID"}}`, ErrNoClientID, provider)
}

// A codeFlow is a vendor's variant of the code flow with PKCE.
type codeFlow struct {
	name                       string
	authorize, token, redirect string
	params                     url.Values
	echoesState                bool // the token endpoint wants the state too
}

func (s *Store) withOwnClient(provider string, flow codeFlow) Account {
	login := func(ctx context.Context, ui UI) (Credential, error) {
		id, err := s.clientID(provider)
		if err != nil {
			return Credential{}, err
		}
		client := url.Values{"client_id": {id}}
		code, err := flow.consent(ctx, ui, client)
		if err != nil {
			return Credential{}, err
		}
		if flow.echoesState {
			client.Set("state", code.Reply.Get("state"))
		}
		token, err := s.oauth.Token(ctx, flow.token, oauth.Join(code.Form, client))
		return Credential{}.withToken(token).with("clientId", id), err
	}
	refresh := func(ctx context.Context, old Credential) (Credential, error) {
		id, _ := s.clientID(provider) // one of the two is there, or the credential is not renewable
		token, err := s.oauth.Refresh(ctx, flow.token, old.Refresh, url.Values{"client_id": {cmp.Or(old.text("clientId"), id)}})
		return old.withToken(token), err
	}
	foreign := func(c Credential) bool { return c.text("clientId") == "" }
	renewable := func(c Credential) bool {
		_, err := s.clientID(provider)
		return err == nil || !foreign(c)
	}
	return Account{Name: flow.name, Login: login, Refresh: refresh, renewable: renewable, foreign: foreign}
}

func (flow codeFlow) consent(ctx context.Context, ui UI, params url.Values) (oauth.Code, error) {
	redirect, err := oauth.Listen(flow.redirect)
	if err != nil {
		return oauth.Code{}, err
	}
	defer redirect.Close()
	return redirect.Authorize(ctx, flow.authorize, oauth.Join(flow.params, params), Browser(ui))
}

// Browser adapts a UI to the code flow.
func Browser(ui UI) oauth.Browser {
	return oauth.Browser{
		Open: func(address string) {
			ui.Show(Notice{Type: NoticeURL, URL: address, Instructions: "Sign in with your browser."})
		},
		Paste: func(ctx context.Context) (string, error) {
			return ui.Ask(ctx, Prompt{Type: PromptCode, Message: "Waiting for the browser. Should it fail to reach Tau, paste the address of its last page"})
		},
	}
}

func (c Credential) withToken(token oauth.Token) Credential {
	c.Access, c.Refresh, c.Expires = token.Access, token.Refresh, token.Expires()
	return c
}

// with returns c with one more member in Extra.
func (c Credential) with(name string, value any) Credential {
	extra := map[string]json.RawMessage{}
	maps.Copy(extra, c.Extra)
	extra[name] = jsonx.Must(value)
	c.Extra = extra
	return c
}

// text returns a member of Extra, or "" if it is missing or no string.
func (c Credential) text(name string) (value string) {
	_ = jsonx.Unmarshal(c.Extra[name], &value)
	return value
}
