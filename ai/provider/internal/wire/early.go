package wire

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync"
	"time"

	"github.com/tau/tau/internal/base/crash"
)

// redialTime is the least time between two early connections, so that a server that is down does not get one for each key.
const redialTime = 10 * time.Second

// earlyTransport is a pool of connections, and beside it one connection that was
// opened before any request needed it. net/http cannot add a connection to its
// pool without sending a request, so that one is kept here, and is used first.
type earlyTransport struct {
	pool *http.Transport

	mu      sync.Mutex
	address string           // host and port of the latest attempt
	dialled time.Time        // when that began
	conn    *http.ClientConn // nil until it has succeeded
	idle    *time.Timer      // closes conn
}

// Connect opens a connection to the server of an https URL in the background, or
// keeps the one that it has opened. It sends no request. A failure is left for the next request to meet.
func Connect(target string) {
	if u, err := url.Parse(target); err == nil && u.Scheme == "https" {
		transport().connect(addressOf(u))
	}
}

func addressOf(u *url.URL) string { return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "443")) }

func (t *earlyTransport) connect(address string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.isOpenTo(address) {
		t.idle.Reset(t.pool.IdleConnTimeout)
		return
	}
	if address == t.address && time.Since(t.dialled) < redialTime {
		return
	}
	began := time.Now()
	t.address, t.dialled, t.conn = address, began, nil // an earlier connection is closed by its timer
	crash.Go(func() {
		ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
		defer cancel()
		if conn, err := t.pool.NewClientConn(ctx, "https", address); err == nil {
			t.keep(conn, began)
		}
	})
}

func (t *earlyTransport) isOpenTo(address string) bool {
	return t.conn != nil && t.address == address && t.conn.Err() == nil
}

func (t *earlyTransport) keep(conn *http.ClientConn, dialled time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !dialled.Equal(t.dialled) {
		_ = conn.Close() // a later attempt has taken its place
		return
	}
	var idle *time.Timer
	idle = time.AfterFunc(t.pool.IdleConnTimeout, func() {
		t.mu.Lock() // so that no request reserves it between the check and the close
		defer t.mu.Unlock()
		if conn.InFlight() > 0 && conn.Err() == nil {
			idle.Reset(t.pool.IdleConnTimeout)
		} else {
			_ = conn.Close()
		}
	})
	t.conn, t.idle = conn, idle
}

// reserve returns the early connection if it leads to u and can take a request now.
func (t *earlyTransport) reserve(u *url.URL) *http.ClientConn {
	t.mu.Lock()
	defer t.mu.Unlock()
	if u.Scheme != "https" || !t.isOpenTo(addressOf(u)) || t.conn.Reserve() != nil {
		return nil
	}
	t.idle.Reset(t.pool.IdleConnTimeout)
	return t.conn
}

func (t *earlyTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	conn := t.reserve(req.URL)
	if conn == nil {
		return t.pool.RoundTrip(req)
	}
	// The server may have closed it meanwhile, like any kept connection; see doAfresh.
	if trace := httptrace.ContextClientTrace(req.Context()); trace != nil && trace.GotConn != nil {
		trace.GotConn(httptrace.GotConnInfo{Reused: true})
	}
	return conn.RoundTrip(req)
}
