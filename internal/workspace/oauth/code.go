package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/oauth2"
)

// A Browser is the user's side of the code flow.
type Browser struct {
	// Open sends the user to an address.
	Open func(address string)
	// Paste asks for the address that the browser ended on, for when it runs on
	// another machine. It must return when ctx ends. It may be nil.
	Paste func(ctx context.Context) (string, error)
}

// A Redirect is a loopback address that a browser can come back to.
type Redirect struct {
	address  *url.URL
	listener net.Listener // nil if the port is taken
}

// Listen opens a redirect address such as "http://127.0.0.1/callback". One
// without a port gets a free one. If a fixed port is taken, only pasting works.
func Listen(address string) (*Redirect, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" || !isLoopback(u.Hostname()) {
		return nil, fmt.Errorf("%q is not an HTTP address on this machine", address)
	}
	host := strings.Replace(u.Hostname(), "localhost", "127.0.0.1", 1)
	listener, err := net.Listen("tcp", net.JoinHostPort(host, cmp.Or(u.Port(), "0")))
	if u.Port() == "" {
		if err != nil {
			return nil, err
		}
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		u.Host = net.JoinHostPort(u.Hostname(), port)
	}
	return &Redirect{address: u, listener: listener}, nil
}

// URL returns the redirect_uri.
func (r *Redirect) URL() string { return r.address.String() }

// Close frees the port.
func (r *Redirect) Close() {
	if r.listener != nil {
		r.listener.Close()
	}
}

// A Code is a user's consent.
type Code struct {
	// Form redeems it at the token endpoint, together with a client_id.
	Form url.Values
	// Reply is all that the browser brought back.
	Reply url.Values
}

// Authorize sends the user to an authorization endpoint with params, PKCE and a
// state, and waits for the browser to come back or the user to paste. It can run once.
func (r *Redirect) Authorize(ctx context.Context, endpoint string, params url.Values, browser Browser) (Code, error) {
	page, err := url.Parse(endpoint)
	if err != nil || !IsWebAddress(endpoint) {
		return Code{}, fmt.Errorf("%q is not a safe address to sign in at", endpoint)
	}
	verifier, state := oauth2.GenerateVerifier(), rand.Text()
	page.RawQuery = Join(page.Query(), params, url.Values{
		"response_type": {"code"}, "redirect_uri": {r.URL()}, "state": {state},
		"code_challenge": {oauth2.S256ChallengeFromVerifier(verifier)}, "code_challenge_method": {"S256"},
	}).Encode()
	browser.Open(page.String())
	reply, err := r.wait(ctx, state, browser)
	if err != nil {
		return Code{}, err
	}
	if reply.Has("error") {
		return Code{}, &Error{Code: reply.Get("error"), Description: reply.Get("error_description")}
	}
	form := url.Values{"grant_type": {"authorization_code"}, "code": {reply.Get("code")}, "redirect_uri": {r.URL()}, "code_verifier": {verifier}}
	return Code{Form: form, Reply: Join(reply, url.Values{"state": {state}})}, nil
}

func (r *Redirect) wait(ctx context.Context, state string, browser Browser) (url.Values, error) {
	if r.listener == nil && browser.Paste == nil {
		return nil, fmt.Errorf("another program uses port %s, which the sign-in needs", r.address.Port())
	}
	var running sync.WaitGroup
	defer running.Wait() // the prompt is gone when the caller goes on
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	replies := make(chan url.Values, 1)
	deliver := func(reply url.Values) {
		select {
		case replies <- reply:
		default:
		}
	}
	if r.listener != nil {
		server := &http.Server{Handler: r.handler(state, deliver), ReadHeaderTimeout: 10 * time.Second}
		defer server.Close()
		running.Go(func() { _ = server.Serve(r.listener) }) // it ends with Close
	}
	if browser.Paste != nil {
		running.Go(func() {
			if reply, err := pasted(ctx, state, browser); err != nil {
				cancel(err)
			} else {
				deliver(reply)
			}
		})
	}
	select {
	case reply := <-replies:
		return reply, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// handler ignores requests without the state: any page can send a browser here.
func (r *Redirect) handler(state string, deliver func(url.Values)) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		reply := request.URL.Query()
		if request.URL.Path != cmp.Or(r.address.Path, "/") || reply.Get("state") != state {
			http.Error(w, "This is not the sign-in that Tau is waiting for.", http.StatusBadRequest)
			return
		}
		const page = "Tau has the answer. You can close this page.\n"
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("Content-Length", fmt.Sprint(len(page)))
		_, _ = io.WriteString(w, page)
		_ = http.NewResponseController(w).Flush() // before the server is closed
		deliver(reply)
	}
}

// pasted reads a whole address, its query, "code#state" or a bare code.
func pasted(ctx context.Context, state string, browser Browser) (url.Values, error) {
	var text string
	for text == "" {
		answer, err := browser.Paste(ctx)
		if err != nil {
			return nil, err
		}
		text = strings.Trim(strings.Join(strings.Fields(answer), ""), `"'<>`) // terminals wrap long lines
	}
	text, fragment, _ := strings.Cut(text, "#")
	reply := url.Values{"code": {text}, "state": {fragment}}
	if _, query, isAddress := strings.Cut(text, "?"); isAddress || strings.Contains(text, "code=") {
		reply, _ = url.ParseQuery(cmp.Or(query, text)) // what is missing is named below
	}
	switch {
	case reply.Get("code") == "" && !reply.Has("error"):
		return nil, errors.New("what was pasted holds no code")
	case cmp.Or(reply.Get("state"), state) != state:
		return nil, errors.New("what was pasted belongs to another sign-in")
	}
	return reply, nil
}
