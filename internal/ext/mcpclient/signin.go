package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	sdkauth "github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/tau/tau/internal/workspace/auth"
	"github.com/tau/tau/internal/workspace/oauth"
)

// login follows the authorization chapter of the MCP specification.
func (a *account) login(ctx context.Context, ui auth.UI) (auth.Credential, error) {
	challenge := *cmp.Or(a.challenge.Load(), new(map[string]string))
	resource, err := a.findResource(ctx, challenge["resource_metadata"])
	if err != nil {
		return auth.Credential{}, err
	}
	issuer, err := a.findIssuer(ctx, resource.AuthorizationServers[0])
	if err != nil {
		return auth.Credential{}, err
	}
	redirect, err := oauth.Listen(a.entry.OAuth.redirect())
	if err != nil {
		return auth.Credential{}, err
	}
	defer redirect.Close()
	c := client{ID: a.entry.OAuth.ClientID, TokenEndpoint: issuer.TokenEndpoint, Resource: resource.Resource, Scope: a.scope(challenge["scope"], resource)}
	if c.ID == "" {
		if err := a.register(ctx, &c, issuer, redirect.URL()); err != nil {
			return auth.Credential{}, err
		}
	}
	form, err := a.identify(ctx, c)
	if err != nil {
		return auth.Credential{}, fmt.Errorf("oauth.clientSecret: %w", err)
	}
	code, err := redirect.Authorize(ctx, issuer.AuthorizationEndpoint, url.Values{"client_id": {c.ID}, "scope": {c.Scope}, "resource": {c.Resource}}, auth.Browser(ui))
	if err != nil {
		return auth.Credential{}, err
	}
	// RFC 9207: a code from one server must not be redeemed at another.
	if from := code.Reply.Get("iss"); (from != "" || issuer.AuthorizationResponseIssParameterSupported) && from != issuer.Issuer {
		return auth.Credential{}, errors.New("the answer does not come from the server that was asked")
	}
	token, err := a.oauth.Token(ctx, c.TokenEndpoint, oauth.Join(code.Form, form))
	return credential(token, c), err
}

// scope keeps what was granted before, so that a server's request for more does not take it away.
func (a *account) scope(asked string, resource *oauthex.ProtectedResourceMetadata) string {
	saved, _ := a.tokens.Saved(a.key)
	scopes := strings.Fields(a.entry.OAuth.Scope + " " + asked + " " + clientOf(saved).Scope)
	if len(scopes) == 0 {
		scopes = resource.ScopesSupported
	}
	slices.Sort(scopes)
	return strings.Join(slices.Compact(scopes), " ")
}

func (o OAuthConfig) redirect() string {
	address := cmp.Or(o.CallbackURL, "http://127.0.0.1/callback")
	u, err := url.Parse(address)
	if err != nil || u.Port() != "" || o.CallbackPort == 0 {
		return address
	}
	u.Host = net.JoinHostPort(u.Hostname(), strconv.Itoa(o.CallbackPort))
	return u.String()
}

// findResource reads the server's metadata (RFC 9728). A server without any is its own issuer.
func (a *account) findResource(ctx context.Context, hinted string) (*oauthex.ProtectedResourceMetadata, error) {
	u, err := url.Parse(a.entry.URL)
	if err != nil || !oauth.IsWebAddress(a.entry.URL) {
		return nil, errors.New("a sign-in needs a server with HTTPS, or one on this machine")
	}
	origin := u.Scheme + "://" + u.Host
	wellKnown := origin + "/.well-known/oauth-protected-resource"
	for _, address := range []string{hinted, wellKnown + strings.TrimSuffix(u.Path, "/"), wellKnown} {
		var found oauthex.ProtectedResourceMetadata
		if a.get(ctx, address, &found) != nil || len(found.AuthorizationServers) == 0 {
			continue
		}
		// A server must not obtain tokens that are meant for another.
		if covered, _, _ := strings.Cut(found.Resource, "?"); !strings.HasPrefix(origin+u.Path+"/", strings.TrimSuffix(covered, "/")+"/") {
			return nil, fmt.Errorf("the server asks for a token for %q, which is not its own address", found.Resource)
		}
		return &found, nil
	}
	return &oauthex.ProtectedResourceMetadata{Resource: origin + u.Path, AuthorizationServers: []string{origin}}, context.Cause(ctx)
}

func (a *account) findIssuer(ctx context.Context, issuer string) (found *oauthex.AuthServerMeta, err error) {
	if address := a.entry.OAuth.MetadataURL; address != "" {
		found = new(oauthex.AuthServerMeta)
		err = a.get(ctx, address, found)
	} else {
		found, err = sdkauth.GetAuthServerMetadata(ctx, issuer, a.oauth.HTTP())
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot find where to sign in: %w", err)
	case found == nil:
		return nil, errors.New("the server does not say where to sign in; set oauth.authServerMetadataUrl, or a header with a key")
	case !oauth.IsWebAddress(found.TokenEndpoint):
		return nil, errors.New("the sign-in server's token endpoint does not use HTTPS")
	}
	return found, nil
}

func (a *account) get(ctx context.Context, address string, v any) error {
	if !oauth.IsWebAddress(address) {
		return fmt.Errorf("%q does not use HTTPS", address)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	return a.oauth.Do(request, v)
}

// register obtains a client id (RFC 7591).
func (a *account) register(ctx context.Context, c *client, issuer *oauthex.AuthServerMeta, redirect string) error {
	if !oauth.IsWebAddress(issuer.RegistrationEndpoint) || a.entry.OAuth.Registration == "cimd" {
		return errors.New("no client can be registered for this server; set oauth.clientId")
	}
	issued, err := oauthex.RegisterClient(ctx, issuer.RegistrationEndpoint, &oauthex.ClientRegistrationMetadata{
		ClientName: cmp.Or(a.entry.OAuth.ClientName, "Tau"), RedirectURIs: []string{redirect}, Scope: c.Scope, ApplicationType: "native",
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"}, TokenEndpointAuthMethod: "none",
	}, a.oauth.HTTP())
	if err != nil {
		return fmt.Errorf("cannot register with the sign-in server: %w", err)
	}
	c.ID, c.Secret = issued.ClientID, issued.ClientSecret
	return nil
}
