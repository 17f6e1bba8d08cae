package system

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync"
	"time"
)

func (s *System) httpClientFuncs() map[string]any {
	return map[string]any{"http.open": s.openCall, "http.send": s.sendCall, "http.connected": s.callConnected}
}

// errHangUp is the other side's closing of a connection before its message was whole.
var errHangUp = errors.New("socket hang up")

func explainHangUp(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errHangUp
	}
	return err
}

// tlsOptions are those of Node's that are carried out. Keys and certificates are PEM.
type tlsOptions struct {
	CA         string `json:"ca"`
	Cert       string `json:"cert"`
	Key        string `json:"key"`
	ServerName string `json:"servername"`
	Unchecked  bool   `json:"unchecked"` // rejectUnauthorized is false
}

func (o tlsOptions) config() (*tls.Config, error) {
	config := &tls.Config{ServerName: o.ServerName, InsecureSkipVerify: o.Unchecked}
	if o.CA != "" {
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AppendCertsFromPEM([]byte(o.CA)) // as on Node, what is no certificate vouches for nobody
	}
	if o.Cert == "" && o.Key == "" {
		return config, nil
	}
	pair, err := tls.X509KeyPair([]byte(o.Cert), []byte(o.Key))
	config.Certificates = []tls.Certificate{pair}
	return config, err
}

// route is how connections are made. Requests with the same one share them.
type route struct {
	TLS        tlsOptions `json:"tls"`
	SocketPath string     `json:"socketPath"`
}

// transportFor returns a transport that, like Node's, uses no proxy, unpacks nothing and speaks HTTP/1.1.
func (s *System) transportFor(r route) (*http.Transport, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.transports[r]; known != nil {
		return known, nil
	}
	config, err := r.TLS.config()
	if err != nil {
		return nil, err
	}
	dial := func(ctx context.Context, network, addr string) (net.Conn, error) {
		if r.SocketPath != "" {
			network, addr = "unix", r.SocketPath
		}
		return new(net.Dialer).DialContext(ctx, network, addr)
	}
	s.transports[r] = &http.Transport{DialContext: dial, TLSClientConfig: config, DisableCompression: true, IdleConnTimeout: 5 * time.Second}
	return s.transports[r], nil
}

// clientCall is one request of node:http. Writing to it sends the request's body, and reading gives the response's.
type clientCall struct {
	exchange
	source    *io.PipeReader
	upload    *io.PipeWriter
	connected chan *endpoint
}

func (c *clientCall) Write(p []byte) (int, error) {
	if _, err := c.upload.Write(p); !errors.Is(err, io.ErrClosedPipe) && err != nil {
		return 0, err
	}
	return len(p), nil // why the transport stopped reading is told by the response, or by its error
}

func (c *clientCall) CloseWrite() error { return c.upload.Close() }

func (c *clientCall) Read(p []byte) (int, error) {
	n, err := c.exchange.Read(p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errHangUp
	}
	return n, err
}

func (s *System) openCall(ctx context.Context) int {
	c := &clientCall{connected: make(chan *endpoint, 1)}
	c.ctx, c.cancel = context.WithCancel(ctx)
	c.source, c.upload = io.Pipe()
	context.AfterFunc(c.ctx, func() { c.upload.CloseWithError(io.ErrClosedPipe) })
	return s.add(c)
}

// callConnected waits until a request has its connection, and returns nil if it never gets one.
func (s *System) callConnected(handle int) *endpoint {
	c, err := get[*clientCall](s, handle)
	if err != nil {
		return nil
	}
	select {
	case ends := <-c.connected:
		return ends
	case <-c.ctx.Done():
		return nil
	}
}

type callRequest struct {
	Route   route       `json:"route"`
	Origin  string      `json:"origin"`
	Path    string      `json:"path"`
	Method  string      `json:"method"`
	Headers [][2]string `json:"headers"`
	Length  int64       `json:"length"` // of the body; -1 sends it in chunks
}

// target returns a URL whose path goes out as it was written.
func (r callRequest) target() (*url.URL, error) {
	if strings.HasPrefix(r.Path, "//") { // as Opaque it would be taken for a host
		return url.Parse(r.Origin + r.Path)
	}
	target, err := url.Parse(r.Origin)
	if err == nil {
		target.Opaque = r.Path
	}
	return target, err
}

func (r callRequest) build(c *clientCall) (*http.Request, error) {
	target, err := r.target()
	if err != nil {
		return nil, err
	}
	request := &http.Request{Method: r.Method, URL: target, Header: http.Header{}, ContentLength: r.Length}
	if r.Length != 0 {
		request.Body = c.source
	} else {
		c.source.Close()
	}
	for _, header := range r.Headers {
		request.Header.Add(header[0], header[1])
	}
	request.Host = request.Header.Get("Host")
	request.Header.Set("User-Agent", request.Header.Get("User-Agent")) // an empty one keeps Go from naming itself
	var once sync.Once
	return request.WithContext(httptrace.WithClientTrace(c.ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		once.Do(func() {
			c.connected <- &endpoint{Local: newAddress(got.Conn.LocalAddr()), Remote: newAddress(got.Conn.RemoteAddr())}
		})
	}})), nil
}

type callResponse struct {
	Head    fetchResponse `json:"head"`
	Version string        `json:"version"`
	// Upgraded is the handle of the connection if the server switched protocols.
	Upgraded int `json:"upgraded"`
}

func (s *System) sendCall(handle int, r callRequest) (*callResponse, error) {
	c, err := get[*clientCall](s, handle)
	if err != nil {
		return nil, err
	}
	transport, err := s.transportFor(r.Route)
	if err != nil {
		return nil, err
	}
	request, err := r.build(c)
	if err != nil {
		return nil, err
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, explainHangUp(err)
	}
	if len(response.TransferEncoding) > 0 {
		response.Header["Transfer-Encoding"] = response.TransferEncoding
	}
	answer := &callResponse{Head: describeResponse(response), Version: strings.TrimPrefix(response.Proto, "HTTP/")}
	if conn, ok := response.Body.(io.ReadWriteCloser); ok && response.StatusCode == http.StatusSwitchingProtocols {
		answer.Upgraded = s.add(conn)
		return answer, nil
	}
	c.body = response.Body
	context.AfterFunc(c.ctx, func() { response.Body.Close() })
	return answer, nil
}
