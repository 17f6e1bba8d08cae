// Package completions speaks OpenAI's Chat Completions protocol, and the
// dialects of it that most other vendors and local servers have, Mistral's included.
package completions

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
	"github.com/tau/tau/ai/provider/internal/history"
	"github.com/tau/tau/ai/provider/internal/hosts"
	"github.com/tau/tau/ai/provider/internal/ollama"
	"github.com/tau/tau/ai/provider/internal/tuning"
	"github.com/tau/tau/ai/provider/internal/wire"
)

// New returns a provider for the APIs "openai-completions" and "mistral-conversations".
func New() ai.Provider {
	cache, servers := new(history.Cache), new(ollama.Servers)
	return wire.Protocol(func(_ context.Context, req *ai.Request) (*wire.Call, error) {
		compat, err := compatOf(req.Model)
		if err != nil {
			return nil, err
		}
		r := &request{Request: req, compat: compat, caching: tuning.CachingOf(req, compat.LongCache)}
		return r.call(cache, servers)
	})
}

// request is a request with its settings worked out.
type request struct {
	*ai.Request
	compat  *compat
	caching tuning.Caching
}

func (r *request) call(cache *history.Cache, servers *ollama.Servers) (*wire.Call, error) {
	target, err := hosts.Resolve(r.Request, r.path(), wire.Bearer(r.APIKey))
	if err != nil {
		return nil, err
	}
	r.setAffinity(target.Header)
	conversation, err := r.conversation(cache)
	if err != nil {
		return nil, err
	}
	fields := r.fields(conversation)
	fields["model"] = target.Model
	return &wire.Call{
		URL: target.URL, Header: target.Header, Detour: servers.Detour(r.Model, target.URL),
		Body:       wire.Body{Fields: fields, ListName: "messages", Items: conversation.Items},
		NewDecoder: func(b *reply.Builder) wire.Decoder { return &decoder{reply: b, compat: r.compat} },
	}, tuning.Sampling(r.Request, fields)
}

func (r *request) path() string {
	if r.Model.API == mistralID {
		return hosts.Versioned(r.Model, "/v1", "/chat/completions")
	}
	return "/chat/completions"
}

func (r *request) fields(conversation history.Encoded) wire.Object {
	c, fields := r.compat, wire.Object{"stream": true}
	if c.UsageInStreaming {
		fields["stream_options"] = wire.Object{"include_usage": true}
	}
	if c.Store {
		fields["store"] = false
	}
	maxTokens := tuning.MaxTokens(r.Request, conversation.Tokens)
	if maxTokens > 0 {
		fields[c.MaxTokensField] = maxTokens
	}
	if len(conversation.Tools) > 0 || conversation.HasCalls && c.ToolsWithToolHistory {
		fields["tools"] = r.tools(conversation.Tools)
	}
	if len(conversation.Tools) > 0 && c.ToolStream {
		fields["tool_stream"] = true
	}
	r.setThinking(fields, maxTokens)
	r.setCaching(fields)
	r.setRouting(fields)
	return fields
}

type tool struct {
	Type     string `json:"type"`
	Function struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Parameters  json.RawMessage `json:"parameters"`
		Strict      *bool           `json:"strict,omitzero"`
	} `json:"function"`
	CacheControl *tuning.Marker `json:"cache_control,omitzero"`
}

func (r *request) tools(declared []ai.Tool) []tool {
	tools := make([]tool, len(declared))
	for i, d := range declared {
		t := &tools[i]
		t.Type, t.Function.Name, t.Function.Description, t.Function.Parameters = "function", d.Name, d.Description, d.Parameters
		if r.compat.StrictMode {
			t.Function.Strict = new(false)
		}
		if i == len(tools)-1 {
			t.CacheControl = r.marker()
		}
	}
	return tools
}

func (r *request) marker() *tuning.Marker {
	if r.compat.CacheControlFormat != "anthropic" {
		return nil
	}
	return r.caching.Marker()
}

func (r *request) setCaching(fields wire.Object) {
	mode := cmp.Or(r.compat.CacheKeyMode, "auto")
	wanted := mode == "enabled" || mode == "auto" && (r.caching.Long || tuning.OpenAI.Serves(r.Model))
	if wanted && r.caching.Key != "" {
		fields["prompt_cache_key"] = r.caching.Key
	}
	if r.caching.Long {
		fields["prompt_cache_retention"] = "24h"
	}
}

func (r *request) setAffinity(header http.Header) {
	if !r.compat.Affinity {
		return
	}
	switch r.compat.AffinityFormat {
	case "openrouter":
		r.caching.SetAffinity(header, "x-session-id")
	case "mistral":
		r.caching.SetAffinity(header, "x-affinity")
	case "openai-nosession":
		r.caching.SetAffinity(header, "x-client-request-id", "x-session-affinity")
	default:
		r.caching.SetAffinity(header, "session_id", "x-client-request-id", "x-session-affinity")
	}
}

func (r *request) setRouting(fields wire.Object) {
	if wire.Present(r.compat.OpenRouterRouting) {
		fields["provider"] = r.compat.OpenRouterRouting
	}
	if wire.Present(r.compat.VercelRouting) {
		fields["providerOptions"] = wire.Object{"gateway": r.compat.VercelRouting}
	}
	if wire.Present(r.compat.Priority) {
		fields["priority"] = r.compat.Priority
	}
}
