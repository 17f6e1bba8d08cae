package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/oauth"
)

const copilotProblem = "GitHub issued the Copilot sign-in to an editor, and Tau does not pose as one"

// copilot follows the route that GitHub documents for other programs: the user
// authorizes an OAuth app, and its token goes to Copilot as it is.
// https://docs.github.com/en/copilot/how-tos/copilot-sdk/setup/github-oauth
//
// That token does not expire, and is kept as Refresh. Pi keeps its own there
// too, and as Access a short-lived one that works only with an editor's headers.
// Tau neither sends nor renews that one.
func (s *Store) copilot() Account {
	return Account{
		Name: "GitHub Copilot", Login: s.loginCopilot, Grant: copilotGrant, lasting: true,
		foreign: func(c Credential) bool { return c.Access != c.Refresh }, foreignProblem: copilotProblem,
	}
}

func (s *Store) loginCopilot(ctx context.Context, ui UI) (Credential, error) {
	id, unset := s.clientID("github-copilot")
	if unset != nil {
		var err error
		if id, err = askForGitHubApp(ctx, ui); err != nil {
			return Credential{}, err
		}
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
	if err == nil && unset != nil { // only an id that has worked is kept
		err = s.settings.SetAt(config.User, []string{"tau", "oauthClientIds", "github-copilot"}, id)
	}
	token.Refresh = token.Access
	return credential.withToken(token), err
}

func askForGitHubApp(ctx context.Context, ui UI) (string, error) {
	ui.Show(Notice{Type: NoticeInfo, Message: "GitHub lets other programs use Copilot through an OAuth app, and Tau ships none. " +
		`Make your own at https://github.com/settings/applications/new: any name and addresses will do, and "Enable Device Flow" must be on.`})
	id, err := ui.Ask(ctx, Prompt{Type: PromptText, Message: "Client id of your OAuth app"})
	if id = strings.TrimSpace(id); err == nil && id == "" {
		err = errors.New("no client id was entered")
	}
	return id, err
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
	grant := Grant{APIKey: cmp.Or(c.Refresh, c.Access)}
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
