// Package bedrock speaks Amazon Bedrock's ConverseStream protocol. It is a
// package apart because it links the AWS SDK, which takes megabytes.
package bedrock

import (
	"context"
	"net/url"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider"
	"github.com/tau/tau/ai/provider/internal/history"
	"github.com/tau/tau/ai/provider/internal/tuning"
	"github.com/tau/tau/ai/provider/internal/wire"
)

// Protocol returns the API "bedrock-converse-stream", for [provider.New] or a session's options.
// It authenticates with the request's key as a bearer token, or else with the AWS credential chain.
func Protocol() provider.Protocol {
	return provider.Protocol{API: "bedrock-converse-stream", New: newProvider}
}

func newProvider() ai.Provider {
	cache, accounts := new(history.Cache), new(accounts)
	return wire.Protocol(func(ctx context.Context, req *ai.Request) (*wire.Call, error) {
		r, err := newRequest(req)
		if err != nil {
			return nil, err
		}
		call, err := accounts.newCall(ctx, req, "/model/"+url.QueryEscape(req.Model.ID)+"/converse-stream")
		if err != nil {
			return nil, err
		}
		conversation, err := cache.Encode(req, r.rules())
		call.Body = wire.Body{Fields: r.fields(conversation), ListName: "messages", Items: conversation.Items}
		call.Frames, call.NewDecoder = frames, newDecoder
		return call, err
	})
}

// compat says what a model accepts. The names are those of models.json.
type compat struct {
	tuning.Claude
	ReasoningReplay bool `json:"supportsReasoningReplay"`
}

// request is a request with its settings worked out.
type request struct {
	*ai.Request
	compat  compat
	caching tuning.Caching
	claude  bool
}

func newRequest(req *ai.Request) (*request, error) {
	model := req.Model
	// The id of an application inference profile says nothing, so the name counts too.
	names := strings.ToLower(model.ID + " " + model.Name)
	r := &request{
		Request: req, claude: strings.Contains(names, "claude"),
		compat: compat{Claude: tuning.ClaudeOf(model), ReasoningReplay: !strings.Contains(names, "kimi-k3")},
	}
	// Models without a prompt cache refuse a cache point.
	if generation := tuning.Generation(names, "claude"); generation >= 37 || r.claude && model.Cost.CacheRead > 0 || wire.Env(req, "AWS_BEDROCK_FORCE_CACHE") == "1" {
		r.caching = tuning.CachingOf(req, generation >= 45)
	}
	return r, tuning.Compat(model, &r.compat)
}

func (r *request) fields(conversation history.Encoded) wire.Object {
	inference, extra := r.settings(conversation.Tokens)
	fields := wire.Object{"inferenceConfig": inference}
	if len(extra) > 0 {
		fields["additionalModelRequestFields"] = extra
	}
	if !history.Blank(conversation.Prompt) {
		fields["system"] = r.withCachePoint([]block{{Text: conversation.Prompt}})
	}
	tools := conversation.Tools
	if len(tools) == 0 && conversation.HasCalls { // the API refuses calls in history unless there are tools
		tools = []ai.Tool{{Name: "none", Description: "No tools are available. Do not call this.", Parameters: []byte(`{"type":"object"}`)}}
	}
	if len(tools) > 0 {
		fields["toolConfig"] = wire.Object{"tools": specifications(tools)}
	}
	return fields
}

func specifications(tools []ai.Tool) []wire.Object {
	specs := make([]wire.Object, len(tools))
	for i, tool := range tools {
		spec := wire.Object{"name": tool.Name, "inputSchema": wire.Object{"json": tool.Parameters}}
		if tool.Description != "" {
			spec["description"] = tool.Description
		}
		specs[i] = wire.Object{"toolSpec": spec}
	}
	return specs
}

type inferenceConfig struct {
	MaxTokens   int      `json:"maxTokens,omitzero"`
	Temperature *float64 `json:"temperature,omitzero"`
}

// settings returns the common settings, and those that Bedrock passes to the model as they are.
func (r *request) settings(promptTokens int) (inferenceConfig, wire.Object) {
	if r.claude {
		s := r.compat.Settings(r.Request, promptTokens)
		if s.Betas != nil {
			s.Fields["anthropic_beta"] = s.Betas
		}
		return inferenceConfig{s.MaxTokens, s.Temperature}, s.Fields
	}
	config := inferenceConfig{tuning.MaxTokens(r.Request, promptTokens), r.Temperature}
	switch t := tuning.ThinkingOf(r.Request); {
	case !t.On() || t.Level == ai.ThinkingMinimal:
	case strings.Contains(r.Model.ID, "gpt-oss"):
		return config, wire.Object{"reasoning_effort": t.Name}
	case strings.Contains(r.Model.ID, "openai.gpt-"):
		return config, wire.Object{"reasoning": wire.Object{"effort": t.Name}}
	}
	return config, nil
}
