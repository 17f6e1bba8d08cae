// Package anthropic speaks Anthropic's Messages protocol.
package anthropic

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/history"
	"github.com/tau/tau/ai/provider/internal/hosts"
	"github.com/tau/tau/ai/provider/internal/tuning"
	"github.com/tau/tau/ai/provider/internal/wire"
)

// New returns a provider for the API "anthropic-messages".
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

// compat says how a server differs from Anthropic's. The names are those of models.json.
type compat struct {
	tuning.Claude
	EagerInput     bool   `json:"supportsEagerToolInputStreaming"`
	LongCache      bool   `json:"supportsLongCacheRetention"`
	CacheOnTools   bool   `json:"supportsCacheControlOnTools"`
	EmptySignature bool   `json:"allowEmptySignature"`
	SystemInPlace  bool   `json:"supportsMidConvoSystemMessages"`
	Affinity       bool   `json:"sendSessionAffinityHeaders"`
	AffinityFormat string `json:"sessionAffinityFormat"`
}

func compatOf(model *ai.Model) (*compat, error) {
	c := &compat{Claude: tuning.ClaudeOf(model), EagerInput: true, LongCache: true, CacheOnTools: true}
	// Another gateway may refuse the beta. There, a refusal of old reasoning is mended afterwards.
	c.Binds = c.Binds && (tuning.Vendor{Domains: "api.anthropic.com"}.Serves(model) || tuning.Copilot.Serves(model) || tuning.OpenCode.Serves(model))
	switch {
	case tuning.Vendor{ID: "vercel-ai-gateway", Domains: "ai-gateway.vercel.sh"}.Serves(model):
		c.EmptySignature = true // only Claude signs its reasoning
	case tuning.OpenRouter.Serves(model):
		c.Affinity, c.AffinityFormat = true, "openrouter"
	case tuning.Copilot.Serves(model):
		c.EagerInput = false
	case tuning.Vendor{ID: "fireworks", Domains: "fireworks.ai"}.Serves(model):
		c.Affinity, c.EagerInput, c.LongCache, c.CacheOnTools = true, false, false, false
	}
	return c, tuning.Compat(model, c)
}

// request is a request with its settings worked out.
type request struct {
	*ai.Request
	compat  *compat
	caching tuning.Caching
	betas   []string
}

func (r *request) call(cache *history.Cache) (*wire.Call, error) {
	target, err := hosts.Resolve(r.Request, hosts.Versioned(r.Model, "/v1", "/messages"), r.credential())
	if err != nil {
		return nil, err
	}
	conversation, err := cache.Encode(r.Request, r.rules())
	if err != nil {
		return nil, err
	}
	fields := r.fields(conversation)
	r.setHeaders(target.Header)
	return &wire.Call{
		URL: target.URL, Header: target.Header, NewDecoder: newDecoder,
		Body: wire.Body{Fields: fields, ListName: "messages", Items: conversation.Items},
	}, nil
}

func (r *request) credential() http.Header {
	if strings.HasPrefix(r.APIKey, "sk-ant-oat") { // a subscription's access token
		r.betas = append(r.betas, "oauth-2025-04-20")
		return wire.Bearer(r.APIKey)
	}
	return wire.Key("X-Api-Key", r.APIKey)
}

func (r *request) setHeaders(header http.Header) {
	header.Set("Anthropic-Version", "2023-06-01")
	if len(r.betas) > 0 {
		header.Set("Anthropic-Beta", strings.Join(r.betas, ","))
	}
	if r.compat.Affinity && r.compat.AffinityFormat == "openrouter" {
		r.caching.SetAffinity(header, "x-session-id")
	} else if r.compat.Affinity {
		r.caching.SetAffinity(header, "x-session-affinity")
	}
}

func (r *request) fields(conversation history.Encoded) wire.Object {
	settings := r.compat.Settings(r.Request, conversation.Tokens)
	fields := settings.Fields
	fields["model"], fields["stream"], fields["max_tokens"] = r.Model.ID, true, settings.MaxTokens
	if settings.Temperature != nil {
		fields["temperature"] = settings.Temperature
	}
	r.betas = append(r.betas, settings.Betas...)
	if !history.Blank(conversation.Prompt) {
		fields["system"] = []block{{Type: "text", Text: conversation.Prompt, CacheControl: r.caching.Marker()}}
	}
	if len(conversation.Tools) > 0 {
		fields["tools"] = r.tools(conversation.Tools)
	}
	return fields
}

type tool struct {
	Name         string          `json:"name"`
	Description  string          `json:"description"`
	Schema       json.RawMessage `json:"input_schema"`
	Eager        bool            `json:"eager_input_streaming,omitzero"`
	CacheControl *tuning.Marker  `json:"cache_control,omitzero"`
}

// tools asks for arguments as they are written. Otherwise a long file arrives only after a long silence.
func (r *request) tools(declared []ai.Tool) []tool {
	tools := make([]tool, len(declared))
	for i, d := range declared {
		tools[i] = tool{Name: d.Name, Description: d.Description, Schema: d.Parameters, Eager: r.compat.EagerInput}
	}
	if !r.compat.EagerInput {
		r.betas = append(r.betas, "fine-grained-tool-streaming-2025-05-14")
	}
	if r.compat.CacheOnTools {
		tools[len(tools)-1].CacheControl = r.caching.Marker()
	}
	return tools
}
