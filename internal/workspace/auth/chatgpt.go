package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/oauth"
)

// Sign in with ChatGPT for open-source programs, in which the first sign-in
// registers a client: https://developers.openai.com/siwc/token-sharing-open-source
const (
	chatGPTIssuer   = "https://auth.openai.com"
	chatGPTToken    = chatGPTIssuer + "/api/accounts/oauth/token"
	chatGPTResource = "https://api.openai.com/v1"
	chatGPTRegister = "dynamic_agent_client"
	chatGPTPlan     = "chatgpt.tokens.use.direct"
	// chatGPTCompat leaves out what requests on a plan must not have.
	chatGPTCompat = `{"chatgptPlan":true,"supportsMaxOutputTokens":false,"supportsLongCacheRetention":false}`
)

func (s *Store) chatGPT() Account {
	return Account{
		Name:  "Sign in with ChatGPT",
		Login: s.loginChatGPT,
		Refresh: func(ctx context.Context, old Credential) (Credential, error) {
			token, err := s.oauth.Refresh(ctx, chatGPTToken, old.Refresh, url.Values{"client_id": {old.text("clientId")}, "resource": {chatGPTResource}})
			return old.withToken(token), err
		},
		renewable: func(c Credential) bool { return c.text("clientId") != "" },
		Grant: func(_ context.Context, c Credential) (Grant, error) {
			return Grant{APIKey: c.Access, Compat: []byte(chatGPTCompat)}, nil
		},
	}
}

func (s *Store) loginChatGPT(ctx context.Context, ui UI) (Credential, error) {
	host, err := s.hostID()
	if err != nil {
		return Credential{}, err
	}
	nonce := rand.Text()
	params := url.Values{"client_id": {chatGPTRegister}, "agent_name_hint": {"Tau"}}
	if old := s.entry("openai"); old != nil && old.text("hostId") == host {
		params = url.Values{"client_id": {old.text("clientId")}}
	}
	code, err := codeFlow{
		authorize: chatGPTIssuer + "/api/accounts/authorize",
		redirect:  "http://127.0.0.1:1455/auth/callback",
		params: url.Values{
			"scope":    {"openid profile email offline_access resource.invoke " + chatGPTPlan},
			"resource": {chatGPTResource}, "ext_agent_host_id": {host}, "nonce": {nonce},
		},
	}.consent(ctx, ui, params)
	if err != nil {
		return Credential{}, err
	}
	client := cmp.Or(code.Reply.Get("client_id"), params.Get("client_id"))
	if client == chatGPTRegister {
		return Credential{}, errors.New("the answer has no client id; paste the whole address, not the code alone")
	}
	token, err := s.oauth.Token(ctx, chatGPTToken, oauth.Join(code.Form, url.Values{"client_id": {client}, "resource": {chatGPTResource}}))
	if err != nil {
		return Credential{}, err
	}
	if err := checkIDToken(token.IDToken, client, nonce); err != nil {
		return Credential{}, err
	}
	scopes := strings.Fields(cmp.Or(token.Scope, code.Reply.Get("scope")))
	if !slices.Contains(scopes, chatGPTPlan) {
		return Credential{}, errors.New("the sign-in does not allow using the ChatGPT plan; sign in again and allow it")
	}
	return Credential{}.withToken(token).with("clientId", client).with("scopes", scopes).with("hostId", host), nil
}

func checkIDToken(jwt, client, nonce string) error {
	var claims struct {
		Issuer   string `json:"iss"`
		Audience any    `json:"aud"` // one string or a list
		Nonce    string `json:"nonce"`
	}
	if err := oauth.Claims(jwt, &claims); err != nil {
		return err
	}
	audiences, _ := claims.Audience.([]any)
	forClient := claims.Audience == client || slices.Contains(audiences, any(client))
	if strings.TrimSuffix(claims.Issuer, "/") != chatGPTIssuer || !forClient || claims.Nonce != nonce {
		return errors.New("the identity token belongs to another sign-in")
	}
	return nil
}

// hostID returns the random, lasting name of this installation that OpenAI requires.
func (s *Store) hostID() (string, error) {
	if id := s.settings.Scoped(config.User).Tau.HostID; id != "" {
		return id, nil
	}
	id := uuid.New().URN()
	return id, s.settings.Set(config.User, "tau.hostId", id)
}
