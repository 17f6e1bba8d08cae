package piapi

import (
	"context"
	"io"
	"net/http"

	"github.com/tau/tau/internal/ext/protocol"
)

// foreignFetch sends requests through the fetch function of a request's observer; see ../ts/pi-ai/fetch.ts.
type foreignFetch struct {
	conn     *protocol.Conn
	observer string
}

// RoundTrip implements [http.RoundTripper].
func (f foreignFetch) RoundTrip(req *http.Request) (*http.Response, error) {
	var body []byte
	if req.Body != nil {
		defer req.Body.Close()
		var err error
		if body, err = io.ReadAll(req.Body); err != nil {
			return nil, err
		}
	}
	var head Response
	params := map[string]any{"url": req.URL.String(), "method": req.Method, "headers": flatten(req.Header), "body": body}
	if err := f.conn.Call(req.Context(), f.observer+".fetch", params, &head); err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode: head.Status, Status: http.StatusText(head.Status), Header: headerOf(head.Headers),
		Body: &foreignBody{foreignFetch: f, ctx: req.Context()}, ContentLength: -1, Request: req,
	}, nil
}

// foreignBody asks for each chunk when the one before it has been read.
type foreignBody struct {
	foreignFetch
	ctx    context.Context
	unread []byte
}

func (b *foreignBody) Read(p []byte) (int, error) {
	for len(b.unread) == 0 {
		var chunk *[]byte
		if err := b.conn.Call(b.ctx, b.observer+".read", nil, &chunk); err != nil {
			return 0, err
		} else if chunk == nil {
			return 0, io.EOF
		}
		b.unread = *chunk
	}
	n := copy(p, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

func (b *foreignBody) Close() error {
	b.conn.Notify(b.observer+".hangUp", nil)
	return nil
}
