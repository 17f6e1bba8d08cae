package piapi

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"net/http"
	"strings"
	"sync"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/ext/protocol"
)

// StreamForeign has a JavaScript method answer a request, with the guarantees of [ai.Provider] whatever that does.
func StreamForeign(ctx context.Context, conn *protocol.Conn, method string, req *ai.Request) iter.Seq[ai.Event] {
	return func(yield func(ai.Event) bool) {
		reply := NewReply(req.Model)
		// The start follows the request's hooks, as it does with the built-in protocols.
		start := sync.OnceValue(func() bool { return yield(ai.Event{Type: ai.EventStart, Message: reply}) })
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		steps := make(chan ForeignStep)
		go func() { cancel(askForeign(ctx, conn, method, req, steps)) }()
		for {
			select {
			case step := <-steps:
				if !start() {
					return
				} else if step.Type == ai.EventStart {
					continue
				}
				event := step.Apply(reply)
				if reply = event.Message; !yield(event) || step.Reply != nil {
					return
				}
			case <-ctx.Done():
				if start() {
					yield(Fail(reply, context.Cause(ctx)))
				}
				return
			}
		}
	}
}

// askForeign returns why the method ended. It hands over each step before it takes the next.
func askForeign(ctx context.Context, conn *protocol.Conn, method string, req *ai.Request, steps chan<- ForeignStep) error {
	request, observer := foreignRequest(ctx, req)
	name, remove := conn.Expose(observer.With(protocol.Object{"step": protocol.Setter(func(step ForeignStep) { // protocol: <observer>
		select {
		case steps <- step:
		case <-ctx.Done():
		}
	})}))
	defer remove()
	request.Observer = name
	if err := editHeaders(ctx, req, &request.Options); err != nil {
		return err
	}
	if err := conn.Call(ctx, method, request, nil); err != nil {
		return err
	}
	return errors.New("the provider's stream ended without a result")
}

func foreignRequest(ctx context.Context, req *ai.Request) (*Request, protocol.Object) {
	request := &Request{Model: req.Model, Messages: req.Messages, Options: Options{
		APIKey: req.APIKey, Headers: req.Headers, Env: req.Env, ThinkingBudgets: req.ThinkingBudgets,
		MaxTokens: float64(req.MaxTokens), Temperature: req.Temperature, SessionID: req.SessionID, CacheRetention: req.CacheRetention,
	}}
	if req.Thinking != ai.ThinkingOff {
		request.Options.Reasoning = req.Thinking
	}
	request.Wants.Payload, request.Wants.Response, request.Wants.Data = req.OnPayload != nil, req.OnResponse != nil, req.OnStreamData != nil
	return request, protocol.Object{ // protocol: <observer>
		"payload": protocol.Func(func(_ context.Context, payload json.RawMessage) (json.RawMessage, error) {
			return req.OnPayload(ctx, payload)
		}),
		"response": protocol.Setter(func(r Response) { req.OnResponse(ctx, r.Status, headerOf(r.Headers)) }),
		"data":     protocol.Setter(func(data json.RawMessage) { req.OnStreamData(ctx, data) }),
	}
}

func editHeaders(ctx context.Context, req *ai.Request, options *Options) error {
	if req.OnHeaders == nil {
		return nil
	}
	header := headerOf(req.Headers)
	err := req.OnHeaders(ctx, header)
	options.Headers = flatten(header)
	return err
}

func headerOf(flat map[string]string) http.Header {
	header := make(http.Header, len(flat))
	for name, value := range flat {
		header.Set(strings.TrimSpace(name), value)
	}
	return header
}

// NewReply returns an empty reply from a model.
func NewReply(model *ai.Model) *ai.AssistantMessage {
	return &ai.AssistantMessage{API: model.API, Provider: model.Provider, Model: model.ID, StopReason: ai.StopPending, Timestamp: ai.Now()}
}

// Fail returns the event that ends a reply with err.
func Fail(reply *ai.AssistantMessage, err error) ai.Event {
	failed := *reply
	failed.StopReason, failed.ErrorMessage = ai.StopError, err.Error()
	if errors.Is(err, context.Canceled) {
		failed.StopReason, failed.ErrorMessage = ai.StopAborted, "The request was aborted"
	}
	return ai.Event{Type: ai.EventError, Message: &failed}
}
