package system

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"
)

func (s *System) httpServerFuncs() map[string]any {
	return map[string]any{
		"http.serve": s.serveHTTP, "http.next": s.nextRequest, "http.closeIdle": s.closeIdle,
		"http.head": s.writeHead, "http.hijack": s.hijack, "http.done": s.awaitDone, "http.statusTexts": statusTexts,
	}
}

// httpServer hands the requests on one listener to JavaScript. It stops when the listener is closed.
type httpServer struct {
	*http.Server
	requests chan *serverCall
	stopped  chan struct{}
}

func (s *System) serveHTTP(listenerHandle int, secure *tlsOptions) (int, error) {
	listener, err := get[net.Listener](s, listenerHandle)
	if err != nil {
		return 0, err
	}
	if secure != nil {
		config, err := secure.config()
		if err != nil {
			return 0, err
		}
		listener = tls.NewListener(listener, config)
	}
	h := &httpServer{requests: make(chan *serverCall), stopped: make(chan struct{})}
	h.Server = &http.Server{Handler: h, ReadHeaderTimeout: time.Minute, IdleTimeout: 5 * time.Second, ErrorLog: log.New(io.Discard, "", 0)}
	go func() {
		_ = h.Serve(listener)         // it ends with the listener, which JavaScript closed itself
		h.SetKeepAlivesEnabled(false) // closes idle connections now, and the others after their response
		close(h.stopped)
	}()
	return s.add(h), nil
}

// ServeHTTP lasts until JavaScript has answered or the client has left.
func (h *httpServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := &serverCall{request: r, response: w, control: http.NewResponseController(w)}
	c.ctx, c.end = context.WithCancelCause(r.Context())
	_ = c.control.EnableFullDuplex() // HTTP/1 always allows it
	select {
	case h.requests <- c:
	case <-h.stopped:
		c.end(net.ErrClosed)
	}
	<-c.ctx.Done()
	aborted := !errors.Is(context.Cause(c.ctx), errAnswered)
	if aborted {
		_ = c.control.SetWriteDeadline(time.Now()) // frees a write that holds the lock
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	if aborted {
		panic(http.ErrAbortHandler)
	}
}

var errAnswered = errors.New("the response is complete")

// serverCall is one request to a server. Reading gives the request's body, and writing sends the response's.
type serverCall struct {
	request  *http.Request
	response http.ResponseWriter
	control  *http.ResponseController
	ctx      context.Context
	end      context.CancelCauseFunc
	// writing keeps the handler from returning during a use of the response, which is invalid after that.
	writing sync.Mutex
}

// use runs f unless the call has ended. As on Node, what is written to a client that has left is dropped.
func (c *serverCall) use(f func() error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	if c.ctx.Err() != nil {
		return
	}
	if err := f(); err != nil {
		c.end(err)
	}
}

func (c *serverCall) Read(p []byte) (int, error) {
	n, err := c.request.Body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = errHangUp
	}
	return n, err
}

func (c *serverCall) Write(p []byte) (int, error) {
	c.use(func() error {
		if _, err := c.response.Write(p); err != nil && !errors.Is(err, http.ErrBodyNotAllowed) {
			return err
		}
		return c.control.Flush()
	})
	return len(p), nil
}

func (c *serverCall) CloseWrite() error {
	c.end(errAnswered)
	return nil
}

func (c *serverCall) Close() error {
	c.end(net.ErrClosed)
	return nil
}

type incomingRequest struct {
	Endpoint endpoint    `json:"endpoint"`
	Method   string      `json:"method"`
	URL      string      `json:"url"`
	Version  string      `json:"version"`
	Headers  [][2]string `json:"headers"`
	HasBody  bool        `json:"hasBody"`
}

// nextRequest waits for a request, and returns nil once the server has stopped.
func (s *System) nextRequest(handle int) (*incomingRequest, error) {
	h, err := get[*httpServer](s, handle)
	if err != nil {
		return nil, err
	}
	select {
	case c := <-h.requests:
		return describeRequest(c.request, s.add(c)), nil
	case <-h.stopped:
		return nil, nil
	}
}

func describeRequest(r *http.Request, handle int) *incomingRequest {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	ends := endpoint{Handle: handle, Local: newAddress(local)}
	if remote, err := netip.ParseAddrPort(r.RemoteAddr); err == nil {
		ends.Remote = newAddress(net.TCPAddrFromAddrPort(remote))
	}
	header := r.Header.Clone()
	header["Host"], header["Transfer-Encoding"] = []string{r.Host}, r.TransferEncoding // Go takes these two out
	return &incomingRequest{
		Endpoint: ends, Method: r.Method, URL: r.RequestURI, Version: strings.TrimPrefix(r.Proto, "HTTP/"),
		Headers: headerPairs(header), HasBody: r.ContentLength != 0,
	}
}

// closeIdle closes the connections that wait for another request, which is what turning keep-alive off does.
func (s *System) closeIdle(handle int) error {
	h, err := get[*httpServer](s, handle)
	if err != nil {
		return err
	}
	h.SetKeepAlivesEnabled(false)
	select {
	case <-h.stopped:
	default:
		h.SetKeepAlivesEnabled(true)
	}
	return nil
}

func (s *System) writeHead(handle, status int, headers [][2]string) error {
	c, err := get[*serverCall](s, handle)
	if err != nil {
		return err
	}
	c.use(func() error {
		c.response.Header()["Content-Type"] = nil // or Go would guess one
		for _, header := range headers {
			c.response.Header().Add(header[0], header[1])
		}
		c.response.WriteHeader(status)
		return nil
	})
	return nil
}

// awaitDone waits until a response is complete or its client has left.
func (s *System) awaitDone(handle int) {
	if c, err := get[*serverCall](s, handle); err == nil {
		<-c.ctx.Done()
	}
}

// hijacked is a connection with the bytes that were read from it in advance.
type hijacked struct {
	net.Conn
	ahead *bufio.Reader
}

func (h hijacked) Read(p []byte) (int, error) { return h.ahead.Read(p) }

func (h hijacked) CloseWrite() error {
	if half, ok := h.Conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return h.Close()
}

// hijack exchanges the handle of a request for that of its connection.
func (s *System) hijack(handle int) (int, error) {
	c, err := get[*serverCall](s, handle)
	if err != nil {
		return 0, err
	}
	taken, err := 0, errHangUp
	c.use(func() error {
		conn, buffers, refusal := c.control.Hijack()
		if err = refusal; err != nil {
			return err
		}
		taken = s.add(hijacked{conn, buffers.Reader})
		return errAnswered
	})
	return taken, errors.Join(err, s.close(handle))
}

func statusTexts() map[int]string {
	texts := map[int]string{}
	for status := 100; status < 600; status++ {
		if text := http.StatusText(status); text != "" {
			texts[status] = text
		}
	}
	return texts
}
