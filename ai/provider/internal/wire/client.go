package wire

import (
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/tau/tau/ai/internal/reply"
)

// client is shared, so that every conversation reuses the same connections.
var client = sync.OnceValue(func() *http.Client {
	const connectTimeout = 30 * time.Second
	return &http.Client{
		CheckRedirect: sameOriginOnly,
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout,
			IdleConnTimeout:     90 * time.Second,
			MaxIdleConnsPerHost: 8,
			ForceAttemptHTTP2:   true,
			// Without pings, every retry after a laptop's sleep would wait on the same dead connection.
			HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		},
	}
})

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

func send(req *http.Request) (*http.Response, error) {
	resp, err := client().Do(req)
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
