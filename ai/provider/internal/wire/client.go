package wire

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tau/tau/ai/internal/reply"
)

const connectTimeout = 30 * time.Second

// transport is shared, so that every conversation reuses the same connections.
var transport = sync.OnceValue(func() *earlyTransport {
	shared := processTransport()
	return &earlyTransport{
		pool: &http.Transport{
			Proxy:               shared.Proxy,
			TLSClientConfig:     shared.TLSClientConfig,
			DialContext:         dial,
			TLSHandshakeTimeout: connectTimeout,
			IdleConnTimeout:     90 * time.Second,
			MaxIdleConnsPerHost: 8,
			ForceAttemptHTTP2:   true,
			// Without pings, every retry after a laptop's sleep would wait on the same dead connection.
			HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		},
	}
})

type transportKey struct{}

// WithTransport returns a context whose requests go through transport.
func WithTransport(ctx context.Context, transport http.RoundTripper) context.Context {
	return context.WithValue(ctx, transportKey{}, transport)
}

func clientFor(ctx context.Context) *http.Client {
	through, ok := ctx.Value(transportKey{}).(http.RoundTripper)
	if !ok {
		through = transport()
	}
	return &http.Client{CheckRedirect: sameOriginOnly, Transport: through}
}

// processTransport returns the default client's settings, such as the proxy and more authorities to trust.
func processTransport() *http.Transport {
	if transport, ok := http.DefaultTransport.(*http.Transport); ok {
		return transport.Clone()
	}
	return &http.Transport{Proxy: http.ProxyFromEnvironment}
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return bulkConn{conn}, nil
}

// bulkConn sends a body from where its parts lie, in a few system calls. A plain
// connection would copy the whole conversation through a small buffer for each request.
type bulkConn struct{ net.Conn }

func (c bulkConn) ReadFrom(r io.Reader) (int64, error) {
	// net/http limits a body to its stated length, which hides its WriteTo. SetBody states the true length.
	if limited, ok := r.(*io.LimitedReader); ok {
		r = limited.R
	}
	return io.Copy(c.Conn, r)
}

// sameOriginOnly keeps keys and the conversation from servers that the user
// did not name. Left alone, net/http would forward headers such as x-api-key.
func sameOriginOnly(next *http.Request, via []*http.Request) error {
	const maxRedirects = 5
	first := via[0]
	if next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// Send sends a request whose body can be read again, and explains a failure to connect.
func Send(req *http.Request) (*http.Response, error) {
	resp, err := doAfresh(req)
	if err == nil {
		return resp, nil
	}
	if quoted, ok := errors.AsType[*url.Error](err); ok {
		err = quoted.Err // the URL may hold a key
	}
	message := "Connection to " + req.URL.Host + " failed: " + err.Error()
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		return nil, &reply.Error{Message: message}
	}
	return nil, reply.Transient(message)
}

// doAfresh sends a request again if it failed on a kept connection. A server
// may close one just as it is used, as llama.cpp does after each stream.
func doAfresh(req *http.Request) (*http.Response, error) {
	const maxAttempts = 3
	var reused atomic.Bool
	ctx := httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
		GetConn: func(string) { reused.Store(false) },
		GotConn: func(info httptrace.GotConnInfo) { reused.Store(info.Reused) },
	})
	for attempt := 1; ; attempt++ {
		next := req.WithContext(ctx)
		next.Body, _ = req.GetBody() // it cannot fail; see SetBody
		resp, err := clientFor(ctx).Do(next)
		if err == nil || !reused.Load() || ctx.Err() != nil || attempt == maxAttempts {
			return resp, err
		}
	}
}
