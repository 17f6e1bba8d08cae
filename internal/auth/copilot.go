package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tau/tau/internal/oauth"
)

// A Copilot credential keeps GitHub's lasting token as Refresh, as Pi's does.
func (s *Store) copilot() Account {
	return Account{Name: "GitHub Copilot", Login: s.loginCopilot, Refresh: s.refreshCopilot, Grant: copilotGrant}
}

func (s *Store) loginCopilot(ctx context.Context, ui UI) (Credential, error) {
	id, err := s.clientID("github-copilot")
	if err != nil {
		return Credential{}, err
	}
	answer, err := ui.Ask(ctx, Prompt{Type: PromptText, Message: "GitHub Enterprise domain (empty for github.com)", Placeholder: "company.ghe.com"})
	if err != nil {
		return Credential{}, err
	}
	var credential Credential
	if answer = strings.TrimSpace(answer); answer != "" {
		credential = credential.with("enterpriseUrl", answer)
	}
	domain, err := gitHubDomain(credential)
	if err != nil {
		return Credential{}, err
	}
	token, err := s.oauth.Device(ctx, oauth.Device{
		ClientID: id, Scope: "read:user",
		CodeURL: "https://" + domain + "/login/device/code", TokenURL: "https://" + domain + "/login/oauth/access_token",
		Show: func(code, address string) {
			ui.Show(Notice{Type: NoticeDeviceCode, UserCode: code, VerificationURI: address})
		},
	})
	if err != nil {
		return Credential{}, err
	}
	credential.Refresh = token.Access
	return s.refreshCopilot(ctx, credential)
}

// refreshCopilot trades GitHub's token for a short-lived one. GitHub does that
// only for some clients; the tokens of the others go to Copilot as they are.
func (s *Store) refreshCopilot(ctx context.Context, c Credential) (Credential, error) {
	domain, err := gitHubDomain(c)
	if err != nil {
		return Credential{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://api."+domain+"/copilot_internal/v2/token", nil)
	if err != nil {
		return Credential{}, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Refresh)
	var session struct {
		Token     string  `json:"token"`
		ExpiresAt float64 `json:"expires_at"`
	}
	err = s.oauth.Do(request, &session)
	c.Access, c.Expires = session.Token, session.ExpiresAt*1000
	if refusal, ok := errors.AsType[*oauth.Error](err); ok && (refusal.Status == http.StatusNotFound || refusal.Status == http.StatusForbidden) {
		c.Access, c.Expires, err = c.Refresh, float64(time.Now().Add(time.Hour).UnixMilli()), nil
	}
	return c, err
}

func gitHubDomain(c Credential) (string, error) {
	typed := cmp.Or(c.text("enterpriseUrl"), "github.com")
	u, err := url.Parse("https://" + strings.TrimPrefix(typed, "https://"))
	if err != nil || !strings.Contains(u.Hostname(), ".") {
		return "", fmt.Errorf("%q is not a domain", typed)
	}
	return u.Host, nil
}

// copilotGrant finds the account's own endpoint, which a short-lived token names as "proxy-ep=HOST".
func copilotGrant(_ context.Context, c Credential) (Grant, error) {
	grant := Grant{APIKey: c.Access}
	domain, err := gitHubDomain(c)
	if domain != "github.com" {
		grant.BaseURL = "https://copilot-api." + domain
	}
	for field := range strings.SplitSeq(c.Access, ";") {
		if host, ok := strings.CutPrefix(field, "proxy-ep=proxy."); ok {
			grant.BaseURL = "https://api." + host
		}
	}
	return grant, err
}
