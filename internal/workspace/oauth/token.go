// Package oauth holds the steps of OAuth 2.0 for a program on a user's machine:
// the code flow with PKCE and a loopback redirect, the device flow, and token
// requests. It knows no provider, and its errors hold no token.
package oauth

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/version"
)

const (
	maxResponseBytes = 1 << 20
	never            = 1<<53 - 1 // the largest whole number that JavaScript reads exactly
	requestTimeout   = 30 * time.Second
)

// A Client talks to authorization servers. The zero value uses [http.DefaultTransport].
type Client struct{ Transport http.RoundTripper }

// HTTP returns a client that names Tau and follows no redirect, which would take secrets along.
func (c Client) HTTP() *http.Client {
	return &http.Client{
		Transport:     asTau{cmp.Or(c.Transport, http.DefaultTransport)},
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

type asTau struct{ next http.RoundTripper }

func (t asTau) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", version.UserAgent)
	request.Header.Set("Accept", "application/json")
	response, err := t.next.RoundTrip(request)
	// Some servers label their JSON as plain text. The library would read that as a form, and lose a rotated token.
	if err == nil && strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		response.Header.Set("Content-Type", "application/json")
	}
	return response, err
}

// A Token is a token endpoint's answer.
type Token struct {
	Access, Refresh string
	Expiry          time.Time // zero is never
	IDToken, Scope  string
}

// Expires returns when a token ends, in Unix milliseconds.
func (t Token) Expires() float64 {
	if t.Expiry.IsZero() {
		return never
	}
	return float64(t.Expiry.UnixMilli())
}

// An Error is a server's refusal.
type Error struct {
	Status      int
	Code        string // such as "invalid_grant"
	Description string
}

func (e *Error) Error() string {
	text := "the sign-in server refused"
	if e.Status >= http.StatusMultipleChoices {
		text += fmt.Sprintf(" with status %d", e.Status)
	}
	if reason := strings.TrimSpace(e.Code + " " + e.Description); reason != "" {
		text += fmt.Sprintf(": %.300q", reason)
	}
	return text
}

// Token posts a form to a token endpoint. The form names its own grant_type.
//
// It goes through the library's clientcredentials, which lets a request have
// any grant type and members. The library's own renewal cannot send the
// "resource" that OpenAI and MCP servers require.
func (c Client) Token(ctx context.Context, endpoint string, form url.Values) (Token, error) {
	config := clientcredentials.Config{TokenURL: endpoint, EndpointParams: form, AuthStyle: oauth2.AuthStyleInParams}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, c.HTTP()))
	if err != nil {
		return Token{}, refusalOf(err, form.Get("code"), form.Get("code_verifier"), form.Get("refresh_token"), form.Get("client_secret"))
	}
	return tokenOf(token), nil
}

func tokenOf(token *oauth2.Token) Token {
	id, _ := token.Extra("id_token").(string)
	scope, _ := token.Extra("scope").(string)
	return Token{Access: token.AccessToken, Refresh: token.RefreshToken, Expiry: token.Expiry, IDToken: id, Scope: scope}
}

// refusalOf replaces the library's error, which quotes the whole response, by one without the secrets that were sent.
func refusalOf(err error, secrets ...string) error {
	failed, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return err
	}
	status := failed.Response.StatusCode
	refusal := cmp.Or(refusalIn(status, failed.Body), &Error{Status: status, Code: failed.ErrorCode})
	for _, secret := range secrets {
		if secret != "" {
			refusal.Description = strings.ReplaceAll(refusal.Description, secret, "[redacted]")
		}
	}
	return refusal
}

// Refresh trades a refresh token for new tokens. A server that does not rotate it leaves it valid.
func (c Client) Refresh(ctx context.Context, endpoint, refreshToken string, params url.Values) (Token, error) {
	return c.Token(ctx, endpoint, Join(params, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {refreshToken}}))
}

// Do sends a request and decodes its JSON answer into v. A refusal is an [*Error].
func (c Client) Do(request *http.Request, v any) error {
	response, err := c.HTTP().Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	if err != nil {
		return err
	}
	if refusal := refusalIn(response.StatusCode, body); refusal != nil {
		return refusal
	}
	if jsonx.Unmarshal(body, v) != nil {
		return fmt.Errorf("%s did not answer with the expected JSON", request.URL.Host)
	}
	return nil
}

// refusalIn also finds the errors that GitHub sends with status 200.
func refusalIn(status int, body []byte) *Error {
	var answer struct {
		Error       any    `json:"error"`
		Description string `json:"error_description"`
	}
	_ = jsonx.Unmarshal(body, &answer) // a page of HTML leaves the status
	refusal := &Error{Status: status, Description: answer.Description}
	switch detail := answer.Error.(type) {
	case string:
		refusal.Code = detail
	case map[string]any: // as OpenAI and Anthropic write it
		refusal.Description, _ = detail["message"].(string)
	case nil:
		if status < http.StatusMultipleChoices {
			return nil
		}
	}
	return refusal
}

// A Device is the device flow of RFC 8628.
type Device struct {
	ClientID, Scope   string
	CodeURL, TokenURL string
	// Show tells the user which code to enter, and where.
	Show func(userCode, address string)
}

// Device runs a device flow until the user has answered, the code has expired or ctx ends.
func (c Client) Device(ctx context.Context, flow Device) (Token, error) {
	ctx = context.WithValue(ctx, oauth2.HTTPClient, c.HTTP())
	config := oauth2.Config{
		ClientID: flow.ClientID, Scopes: []string{flow.Scope},
		Endpoint: oauth2.Endpoint{DeviceAuthURL: flow.CodeURL, TokenURL: flow.TokenURL, AuthStyle: oauth2.AuthStyleInParams},
	}
	code, err := config.DeviceAuth(ctx)
	if err != nil {
		return Token{}, refusalOf(err)
	}
	if code.UserCode == "" || !IsWebAddress(code.VerificationURI) {
		return Token{}, errors.New("the sign-in server sent no code; check that the client may use the device flow")
	}
	flow.Show(code.UserCode, code.VerificationURI)
	token, err := config.DeviceAccessToken(ctx, code)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return Token{}, errors.New("the code expired before it was entered")
	} else if err != nil {
		return Token{}, refusalOf(err)
	}
	return tokenOf(token), nil
}

// Claims decodes the payload of a JWT into v. It checks no signature, so it is
// only for tokens that came straight from a token endpoint over TLS.
func Claims(jwt string, v any) error {
	if parts := strings.Split(jwt, "."); len(parts) == 3 {
		if payload, err := base64.RawURLEncoding.DecodeString(parts[1]); err == nil && jsonx.Unmarshal(payload, v) == nil {
			return nil
		}
	}
	return errors.New("the sign-in server sent a token that cannot be read")
}

// Join returns the parameters of all sets. Later ones win.
func Join(sets ...url.Values) url.Values {
	joined := url.Values{}
	for _, set := range sets {
		for name, values := range set {
			if len(values) > 0 && values[0] != "" {
				joined[name] = values
			}
		}
	}
	return joined
}

// IsWebAddress reports whether secrets and browsers may be sent to an address:
// one with HTTPS, or with HTTP on this machine.
func IsWebAddress(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "https" && u.Host != "" || u.Scheme == "http" && isLoopback(u.Hostname()))
}

func isLoopback(host string) bool { return host == "localhost" || host == "127.0.0.1" || host == "::1" }
