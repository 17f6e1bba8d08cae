package mcpclient

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tau/tau/internal/base/version"
)

// goodbyeTime bounds the request that ends a session, which delays Tau's exit.
const goodbyeTime = time.Second

var (
	errSignIn    = errors.New("the server needs a sign-in")
	errTransient = errors.New("the server is not available")
)

// An endpoint is a server on streamable HTTP. It adds credentials to each
// request; the SDK follows redirects only within the origin.
type endpoint struct {
	sdk.StreamableClientTransport
	server  *Server
	headers http.Header
	trouble atomic.Pointer[error] // of the latest POST, which the SDK's errors do not always wrap
}

func (s *Server) newEndpoint(ctx context.Context) (transport, error) {
	e := &endpoint{server: s, headers: http.Header{"User-Agent": {version.UserAgent}}}
	for name, text := range s.Entry.Headers {
		value, err := s.value(ctx, name, text)
		if err != nil {
			return nil, fmt.Errorf("headers.%s: %w", name, err)
		}
		e.headers.Set(name, value)
	}
	e.Endpoint, e.HTTPClient, e.MaxEventSize = s.Entry.URL, &http.Client{Transport: e}, maxMessage
	return e, nil
}

func (e *endpoint) stop() {}

func (e *endpoint) explain(err error) error {
	if trouble := e.trouble.Load(); trouble != nil && *trouble != nil {
		return *trouble
	}
	return withoutAddress(err)
}

// withoutAddress drops the URL from an error, since some servers take their key in it.
func withoutAddress(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

// RoundTrip implements [http.RoundTripper].
func (e *endpoint) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodDelete {
		ctx, cancel := context.WithTimeout(request.Context(), goodbyeTime)
		defer cancel()
		request = request.WithContext(ctx)
	}
	response, err := e.authorized(request)
	if request.Method == http.MethodPost {
		trouble := err
		if err == nil && isTransient(response.StatusCode) {
			trouble = fmt.Errorf("%w: status %d", errTransient, response.StatusCode)
		}
		e.trouble.Store(&trouble)
	}
	if err == nil && forgotSession(request, response) {
		response.StatusCode = http.StatusNotFound
	}
	if err == nil && !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		response.Body = http.MaxBytesReader(nil, response.Body, maxMessage)
	}
	return response, err
}

// forgotSession recognises the 400 with which the reference server, and the many
// that copy it, answer after a restart. The protocol, and so the SDK, expects a 404.
func forgotSession(request *http.Request, response *http.Response) bool {
	if response.StatusCode != http.StatusBadRequest || request.Header.Get("Mcp-Session-Id") == "" {
		return false
	}
	body := bufio.NewReader(response.Body)
	start, _ := body.Peek(body.Size())
	response.Body = struct {
		io.Reader
		io.Closer
	}{body, response.Body}
	if !bytes.Contains(bytes.ToLower(start), []byte("session id")) {
		return false
	}
	response.Body.Close()
	response.Body = http.NoBody
	return true
}

func isTransient(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

// authorized renews a token that the server rejects, once.
func (e *endpoint) authorized(request *http.Request) (*http.Response, error) {
	ctx, account := request.Context(), e.server.account
	token, err := e.token(ctx)
	if err != nil {
		return nil, err
	}
	response, err := e.send(request, token)
	if err == nil && response.StatusCode == http.StatusUnauthorized && token != "" && account != nil {
		if renewed, failure := account.renew(ctx, token); failure == nil {
			response.Body.Close()
			response, err = e.send(request, renewed)
		}
	}
	if err != nil || !asksForSignIn(response) {
		return response, err
	}
	response.Body.Close()
	switch provider := e.server.Entry.Auth.Provider; {
	case account != nil:
		account.remember(response.Header)
		return nil, fmt.Errorf("%w: use /mcp login %s or `tau mcp login %[2]s`", errSignIn, e.server.Entry.Name)
	case provider != "":
		return nil, fmt.Errorf("the server rejects the credential of %s: use /login %[1]s", provider)
	}
	return nil, errors.New("the server rejects the Authorization header")
}

func asksForSignIn(response *http.Response) bool {
	return response.StatusCode == http.StatusUnauthorized ||
		response.StatusCode == http.StatusForbidden && bearerChallenge(response.Header)["error"] == "insufficient_scope"
}

func (e *endpoint) token(ctx context.Context) (string, error) {
	if provider := e.server.Entry.Auth.Provider; provider != "" {
		return e.server.options.APIKey(ctx, provider)
	}
	return e.server.account.token(ctx), nil
}

func (e *endpoint) send(original *http.Request, token string) (response *http.Response, err error) {
	request := original.Clone(original.Context())
	if original.GetBody != nil {
		if request.Body, err = original.GetBody(); err != nil {
			return nil, err
		}
	}
	for name, values := range e.headers {
		request.Header[name] = values
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if response, err = http.DefaultTransport.RoundTrip(request); err != nil {
		return nil, cmp.Or(context.Cause(request.Context()), fmt.Errorf("%w: %w", errTransient, err))
	}
	return response, nil
}
