package wire

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"
)

type earlyRig struct {
	*testing.T
	*earlyTransport
	server                *httptest.Server
	connections, requests atomic.Int32
}

func forEachHTTP(t *testing.T, test func(*earlyRig)) {
	for name, http2 := range map[string]bool{"HTTP/1.1": false, "HTTP/2": true} {
		t.Run(name, func(t *testing.T) {
			r := &earlyRig{T: t}
			r.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
				r.requests.Add(1)
				_, _ = io.Copy(w, req.Body)
			}))
			r.server.EnableHTTP2 = http2
			r.server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
				if state == http.StateNew {
					r.connections.Add(1)
				}
			}
			r.server.StartTLS()
			defer r.server.Close()
			r.earlyTransport = &earlyTransport{pool: r.server.Client().Transport.(*http.Transport)}
			r.pool.IdleConnTimeout = time.Hour
			test(r)
		})
	}
}

// await waits until there is an early connection of which is holds.
func (r *earlyRig) await(is func(*http.ClientConn) bool) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		r.mu.Lock()
		conn := r.conn
		r.mu.Unlock()
		if conn != nil && is(conn) {
			return
		}
	}
	r.Fatal("the connection never got there")
}

func isFree(conn *http.ClientConn) bool { return conn.Available() > 0 && conn.InFlight() == 0 }

func (r *earlyRig) typeKeys() {
	for range 20 {
		r.connect(r.server.Listener.Addr().String())
	}
}

func (r *earlyRig) echo() {
	req, _ := http.NewRequestWithContext(WithTransport(r.Context(), r.earlyTransport), http.MethodPost, r.server.URL, nil)
	SetBody(req, []byte("hello"))
	resp, err := Send(req)
	if err != nil {
		r.Fatal(err)
	}
	defer resp.Body.Close()
	if body, _ := io.ReadAll(resp.Body); string(body) != "hello" {
		r.Errorf("got %q", body)
	}
}

func (r *earlyRig) want(connections, requests int32) {
	r.Helper()
	if r.connections.Load() != connections || r.requests.Load() != requests {
		r.Errorf("%d connections and %d requests, want %d and %d", r.connections.Load(), r.requests.Load(), connections, requests)
	}
}

func TestAnEarlyConnectionSendsNothingAndServesEveryRequest(t *testing.T) {
	forEachHTTP(t, func(r *earlyRig) {
		for sent := range int32(3) {
			r.typeKeys()
			r.await(isFree)
			r.want(1, sent)
			r.echo()
		}
		r.want(1, 3)
	})
}

func TestARequestSurvivesTheEndOfTheEarlyConnection(t *testing.T) {
	forEachHTTP(t, func(r *earlyRig) {
		r.typeKeys()
		r.await(isFree)
		r.server.CloseClientConnections()
		r.echo()
		r.want(2, 1)
	})
}

func TestAnUnusedEarlyConnectionIsClosed(t *testing.T) {
	forEachHTTP(t, func(r *earlyRig) {
		r.pool.IdleConnTimeout = time.Millisecond
		r.typeKeys()
		r.await(func(conn *http.ClientConn) bool { return conn.Err() != nil })
		r.want(1, 0)
	})
}
