package piapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"net/http"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider"
	"github.com/tau/tau/ai/provider/bedrock"
	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/internal/workspace/auth"
	"github.com/tau/tau/internal/workspace/config"
)

// Options are [ai.Options] as JavaScript has them, without the callbacks.
type Options struct {
	APIKey          string                   `json:"apiKey,omitempty"`
	Headers         map[string]string        `json:"headers,omitempty"`
	Env             map[string]string        `json:"env,omitempty"`
	Reasoning       ai.ThinkingLevel         `json:"reasoning,omitempty"`
	ReasoningEffort ai.ThinkingLevel         `json:"reasoningEffort,omitempty"`
	ThinkingBudgets map[ai.ThinkingLevel]int `json:"thinkingBudgets,omitempty"`
	MaxTokens       float64                  `json:"maxTokens,omitzero"` // often a fraction of a limit
	Temperature     *float64                 `json:"temperature,omitzero"`
	SessionID       string                   `json:"sessionId,omitempty"`
	CacheRetention  string                   `json:"cacheRetention,omitempty"`
}

// Request is a request to a model, in either direction. Its observer is an
// object of the side that asks, with the methods "step" and those that it wants.
type Request struct {
	Model    *ai.Model   `json:"model"`
	Messages ai.Messages `json:"messages"`
	Options  Options     `json:"options"`
	Observer string      `json:"observer"`
	Wants    struct {
		Payload  bool `json:"payload"`
		Response bool `json:"response"`
		Data     bool `json:"data"`
		Fetch    bool `json:"fetch"`
	} `json:"wants"`
}

// Response is the head of a provider's response.
type Response struct {
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
}

// Stream returns a method with which JavaScript streams a reply from a provider.
func Stream(conn *protocol.Conn, from ai.Provider) protocol.Typed[Request, protocol.None] {
	return protocol.Action(func(ctx context.Context, r Request) error {
		if r.Model == nil {
			return errors.New("no model was given")
		}
		if r.Wants.Fetch {
			ctx = provider.WithTransport(ctx, foreignFetch{conn, r.Observer})
		}
		var steps StepEncoder
		for event := range from.Stream(ctx, &ai.Request{Model: r.Model, Messages: ai.ForModel(r.Messages), Options: r.options(conn)}) {
			conn.Notify(r.Observer+".step", steps.Encode(event))
		}
		return nil
	})
}

func (r *Request) options(conn *protocol.Conn) ai.Options {
	o := r.Options
	options := ai.Options{
		APIKey: o.APIKey, Headers: o.Headers, Env: o.Env,
		Thinking: cmp.Or(o.Reasoning, o.ReasoningEffort), ThinkingBudgets: o.ThinkingBudgets,
		MaxTokens: int(o.MaxTokens), Temperature: o.Temperature, SessionID: o.SessionID, CacheRetention: o.CacheRetention,
	}
	if r.Wants.Payload {
		options.OnPayload = func(ctx context.Context, payload []byte) ([]byte, error) {
			var changed json.RawMessage
			err := conn.Call(ctx, r.Observer+".payload", json.RawMessage(payload), &changed)
			return changed, err
		}
	}
	if r.Wants.Response {
		options.OnResponse = func(_ context.Context, status int, header http.Header) {
			conn.Notify(r.Observer+".response", Response{status, flatten(header)})
		}
	}
	if r.Wants.Data {
		options.OnStreamData = func(ctx context.Context, data []byte) {
			_ = conn.Call(ctx, r.Observer+".data", json.RawMessage(data), nil) // an observer cannot fail the request
		}
	}
	return options
}

func flatten(header http.Header) map[string]string {
	flat := make(map[string]string, len(header))
	for name, values := range header {
		flat[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return flat
}

// withEnvironmentKeys returns Tau's providers with the credentials that pi-ai's
// own functions have: those of the request, or else of the environment.
func withEnvironmentKeys(env *environ.Env) ai.Provider {
	return ai.ProviderFunc(func(ctx context.Context, req *ai.Request) iter.Seq[ai.Event] {
		if req.APIKey == "" {
			// A server may need no key. One that does says so in its answer.
			_ = auth.Open("", builtinModels(), config.InMemory("{}"), env).Authorize(ctx, req)
		}
		return workspace.Protocols(env, bedrock.Protocol()).Stream(ctx, req)
	})
}
