// Package wire is the HTTP that all protocols share: it sends a request, runs
// the caller's hooks, cuts the response into events and explains what went wrong.
package wire

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net/http"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
)

// Protocol turns a request into a call. It is an [ai.Provider].
type Protocol func(ctx context.Context, req *ai.Request) (*Call, error)

// Call is one HTTP request, and the way to read its response.
type Call struct {
	URL    string
	Header http.Header
	Body   Body
	// Sign, if set, authenticates the finished request.
	Sign func(ctx context.Context, req *http.Request, payload []byte) error
	// Frames, if set, cuts a stream into events. The default is server-sent events.
	Frames func(*bufio.Reader) iter.Seq2[[]byte, error]
	// NewDecoder returns the decoder that fills in the reply.
	NewDecoder func(*reply.Builder) Decoder
	// Detour, if set, sends the finished request.
	Detour Detour

	shortened bool // a hook has taken much out of the body
}

// A Detour can take a request to a better API that the same server has. The response reads like the protocol's own.
type Detour interface {
	// Send is [Send], by the detour if that is known to be open.
	Send(*http.Request) (*http.Response, error)
	// Opens reports whether the first event of a response has revealed the
	// detour, so that the request is to be sent again. It does so at most once.
	Opens(event []byte) bool
	// Window returns the window that the server gave the request, or zero if that is unknown.
	Window() int
}

var errDetourOpened = errors.New("the request is to be sent again")

// Decoder reads the events of one response.
type Decoder interface {
	// Decode takes the JSON of one event, or of a whole reply from a server
	// that did not stream. It returns [io.EOF] after the last event.
	Decode(data []byte) error
	// End is called when there are no more events, with the error that stopped
	// them, if any. It returns nil if the reply is whole, and else why not; see [Cut].
	End(readErr error) error
}

// Stream implements [ai.Provider].
func (p Protocol) Stream(ctx context.Context, req *ai.Request) iter.Seq[ai.Event] {
	return reply.Stream(ctx, req.Model, func(ctx context.Context, b *reply.Builder) error {
		call, err := p(ctx, req)
		if err != nil {
			return err
		}
		for call != nil {
			header := requestHeader(call, req)
			if err = call.run(ctx, req, header, b); errors.Is(err, errDetourOpened) {
				continue
			}
			err = redact(call.checkWindow(req, &b.Message, err), secrets(req.APIKey, call.URL, header))
			call = p.amend(ctx, req, call, err, b)
		}
		return err
	})
}

// amend returns the call without what the provider refused, such as an image
// that it cannot read, or nil if the refusal changes nothing. The protocol
// leaves that out as it does for any refusal in the history.
func (p Protocol) amend(ctx context.Context, req *ai.Request, refused *Call, err error, b *reply.Builder) *Call {
	refusal, ok := errors.AsType[*reply.Error](err)
	if !ok || ctx.Err() != nil || refusal.Status == 0 && b.Events() == 0 || refusal.Kind == ai.FailureOverflow || len(b.Message.Content) > 0 {
		return nil
	}
	failed, informed := b.Failed(refusal.Message), *req
	informed.Messages = append(slices.Clip(req.Messages), failed)
	call, err := p(ctx, &informed)
	if err != nil || call.Body.equal(refused.Body) {
		return nil
	}
	b.KeepRefusals(failed)
	return call
}

func (c *Call) run(ctx context.Context, req *ai.Request, header http.Header, b *reply.Builder) error {
	httpReq, err := c.newRequest(ctx, req, header)
	if err != nil {
		return err
	}
	dog := newWatchdog(ctx, req.IdleTimeout)
	defer dog.close()
	send := Send
	if c.Detour != nil {
		send = c.Detour.Send
	}
	resp, err := send(httpReq.WithContext(dog.ctx))
	if err != nil {
		return dog.explain(err)
	}
	defer resp.Body.Close()
	dog.pause()
	if req.OnResponse != nil {
		req.OnResponse(ctx, resp.StatusCode, resp.Header)
	}
	accepted := resp.StatusCode/100 == 2
	if accepted {
		b.Start()
	}
	dog.resume(true)
	if !accepted {
		dog.expectEnd()
		return refusal(resp)
	}
	if IsLocal(req.Model, httpReq.URL) {
		return c.read(prefillBody{resp.Body, b, dog}, req, b, dog)
	}
	return c.read(resp.Body, req, b, dog)
}

func (c *Call) read(body io.Reader, req *ai.Request, b *reply.Builder, dog *watchdog) error {
	decoder := c.NewDecoder(b)
	var pairs surrogatePairs
	var unread []byte // the latest event, if it added nothing to the reply
	first := true
	for data, err := range events(body, c.Frames) {
		if _, reported := errors.AsType[*reply.Error](err); reported {
			return err
		} else if err != nil {
			return decoder.End(dog.explain(err))
		}
		if !isEvent(data) {
			unread = append(unread[:0], data...)
			continue
		}
		dog.pause()
		if first && c.Detour != nil && c.Detour.Opens(data) {
			return errDetourOpened
		}
		first = false
		before, stopped := b.Events(), b.Message.RawStopReason != ""
		if req.OnStreamData != nil && string(data) != Done {
			req.OnStreamData(dog.ctx, data)
		}
		switch err := decoder.Decode(pairs.rejoin(data)); {
		case errors.Is(err, io.EOF):
			dog.drain(body)
			return orComplaint(decoder.End(nil), unread, b)
		case err != nil && !json.Valid(data):
			return decoder.End(err) // what is cut may be only the usage, after a whole reply
		case err != nil:
			return err
		case dog.parent.Err() != nil:
			return dog.parent.Err() // without this, what is already buffered would play on after an abort
		}
		if unread = unread[:0]; b.Events() == before {
			unread = append(unread, data...)
		}
		if dog.resume(b.Events() > before); !stopped && b.Message.RawStopReason != "" {
			dog.expectEnd()
		}
	}
	return orComplaint(decoder.End(nil), unread, b)
}
