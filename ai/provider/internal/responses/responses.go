// Package responses speaks OpenAI's Responses protocol, at OpenAI, at Azure
// and at the Codex endpoint of ChatGPT subscriptions.
//
// Nothing is stored at the provider: each request carries the whole
// conversation, with the model's reasoning in encrypted form.
package responses

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/history"
	"github.com/tau/tau/ai/provider/internal/hosts"
	"github.com/tau/tau/ai/provider/internal/tuning"
	"github.com/tau/tau/ai/provider/internal/wire"
)

// New returns a provider for the APIs "openai-responses", "azure-openai-responses" and "openai-codex-responses".
func New() ai.Provider {
	cache := new(history.Cache)
	return wire.Protocol(func(_ context.Context, req *ai.Request) (*wire.Call, error) {
		compat, err := compatOf(req.Model)
		if err != nil {
			return nil, err
		}
		r := &request{Request: req, compat: compat, caching: tuning.CachingOf(req, compat.LongCache)}
		return r.call(cache)
	})
}

// compat says how a server differs from OpenAI's. The names are those of models.json.
type compat struct {
	DeveloperRole   bool   `json:"supportsDeveloperRole"`
	SystemInPlace   bool   `json:"supportsMidConvoSystemMessages"`
	MaxOutputTokens bool   `json:"supportsMaxOutputTokens"`
	AffinityFormat  string `json:"sessionAffinityFormat"`
	CacheKeyMode    string `json:"promptCacheKeyMode"`
	LongCache       bool   `json:"supportsLongCacheRetention"`
	CacheOptions    bool   `json:"supportsExplicitPromptCacheMode"`
	// Plan is not in models.json: Sign in with ChatGPT sets it.
	Plan bool `json:"chatgptPlan"`
}

func compatOf(model *ai.Model) (*compat, error) {
	c := &compat{DeveloperRole: true, MaxOutputTokens: model.API != codexAPI, LongCache: model.API == "openai-responses"}
	switch {
	case tuning.OpenRouter.Serves(model):
		c.AffinityFormat = "openrouter"
	case tuning.OpenCode.Serves(model):
		c.AffinityFormat = "openai-nosession"
	case tuning.Vendor{ID: "xai", Domains: "api.x.ai"}.Serves(model):
		c.LongCache = false
	}
	return c, tuning.Compat(model, c)
}

// request is a request with its settings worked out.
type request struct {
	*ai.Request
	compat  *compat
	caching tuning.Caching
}

func (r *request) call(cache *history.Cache) (*wire.Call, error) {
	target, err := r.target()
	if err != nil {
		return nil, err
	}
	r.setAffinity(target.Header)
	conversation, err := cache.Encode(r.Request, r.rules())
	if err != nil {
		return nil, err
	}
	fields := r.fields(conversation)
	fields["model"] = target.Model
	if err := r.setPrompt(fields, &conversation); err != nil {
		return nil, err
	}
	if err := tuning.Sampling(r.Request, fields); err != nil {
		return nil, err
	}
	if r.compat.Plan {
		fitToPlan(fields)
	}
	return &wire.Call{
		URL: target.URL, Header: target.Header, NewDecoder: newDecoder,
		Body: wire.Body{Fields: fields, ListName: "input", Items: conversation.Items},
	}, nil
}

func (r *request) target() (hosts.Target, error) {
	if r.Model.API == codexAPI {
		return codexTarget(r.Request)
	}
	return hosts.Resolve(r.Request, "/responses", wire.Bearer(r.APIKey))
}

func (r *request) setPrompt(fields wire.Object, conversation *history.Encoded) error {
	if r.Model.API == codexAPI {
		fields["instructions"] = codexInstructions(conversation.Prompt)
	} else if conversation.Prompt != "" {
		return conversation.Prepend(r.system(conversation.Prompt))
	}
	return nil
}

func (r *request) fields(conversation history.Encoded) wire.Object {
	const minOutputTokens = 16
	fields := wire.Object{"stream": true, "store": false}
	if limit := tuning.MaxTokens(r.Request, conversation.Tokens); limit > 0 && r.compat.MaxOutputTokens {
		fields["max_output_tokens"] = max(limit, minOutputTokens)
	}
	if len(conversation.Tools) > 0 {
		fields["tools"] = tools(conversation.Tools)
	}
	r.setThinking(fields)
	r.setCaching(fields)
	return fields
}

type tool struct {
	Type        string          `json:"type"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	// Strict is always sent as false. Left out, it defaults to true, which makes optional arguments required.
	Strict bool `json:"strict"`
}

func tools(declared []ai.Tool) []tool {
	tools := make([]tool, len(declared))
	for i, d := range declared {
		tools[i] = tool{Type: "function", Name: d.Name, Description: d.Description, Parameters: d.Parameters}
	}
	return tools
}

func (r *request) setThinking(fields wire.Object) {
	if !r.Model.Reasoning {
		return
	}
	t := tuning.ThinkingOf(r.Request)
	if t.On() || t.Unsaid {
		fields["include"] = []string{"reasoning.encrypted_content"}
	}
	switch {
	case t.On():
		fields["reasoning"] = wire.Object{"effort": t.Name, "summary": "auto"}
	case t.Mapped:
		fields["reasoning"] = wire.Object{"effort": t.Name}
	case !t.Unsaid && !tuning.Copilot.Serves(r.Model):
		fields["reasoning"] = wire.Object{"effort": "none"}
	}
}

func (r *request) setCaching(fields wire.Object) {
	if r.caching.Key != "" && r.compat.CacheKeyMode != "disabled" {
		fields["prompt_cache_key"] = r.caching.Key
	}
	switch {
	case r.compat.CacheOptions && !r.caching.On:
		fields["prompt_cache_options"] = wire.Object{"mode": "explicit"} // and no breakpoint, so nothing is written
	case r.compat.CacheOptions && r.caching.Long:
		fields["prompt_cache_options"] = wire.Object{"ttl": "30m"}
	case r.caching.Long:
		fields["prompt_cache_retention"] = "24h"
	}
}

func (r *request) setAffinity(header http.Header) {
	switch r.compat.AffinityFormat {
	case "openrouter":
		r.caching.SetAffinity(header, "x-session-id")
	case "openai-nosession":
		r.caching.SetAffinity(header, "x-client-request-id")
	default:
		r.caching.SetAffinity(header, "session-id", "x-client-request-id")
	}
}
