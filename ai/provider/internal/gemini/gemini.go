// Package gemini speaks Google's generateContent protocol, at the Gemini API and at Vertex AI.
package gemini

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/history"
	"github.com/tau/tau/ai/provider/internal/hosts"
	"github.com/tau/tau/ai/provider/internal/tuning"
	"github.com/tau/tau/ai/provider/internal/wire"
)

// New returns a provider for the APIs "google-generative-ai" and "google-vertex".
func New() ai.Provider {
	cache, vertex := new(history.Cache), new(vertex)
	return wire.Protocol(func(ctx context.Context, req *ai.Request) (*wire.Call, error) {
		resolve := studioTarget
		if req.Model.API == "google-vertex" {
			resolve = vertex.target
		}
		target, err := resolve(ctx, req)
		if err != nil {
			return nil, err
		}
		r := &request{Request: req, generation: generationOf(req.Model.ID)}
		if err := tuning.Compat(req.Model, &r.compat); err != nil {
			return nil, err
		}
		conversation, err := cache.Encode(req, r.rules())
		if err != nil {
			return nil, err
		}
		return &wire.Call{
			URL: target.URL, Header: target.Header, NewDecoder: newDecoder,
			Body: wire.Body{Fields: r.fields(conversation), ListName: "contents", Items: conversation.Items},
		}, nil
	})
}

const keyHeader = "X-Goog-Api-Key"

func studioTarget(_ context.Context, req *ai.Request) (hosts.Target, error) {
	return hosts.Resolve(req, method(req.Model), wire.Key(keyHeader, req.APIKey))
}

func method(model *ai.Model) string {
	return "/models/" + url.PathEscape(strings.TrimPrefix(model.ID, "models/")) + ":streamGenerateContent?alt=sse"
}

// gemini3 is the generation that brought thinking levels, ids for calls, images in results and compulsory signatures.
const gemini3 = 30

func generationOf(id string) int {
	generation := tuning.Generation(id, "gemini")
	if generation == 0 && strings.Contains(strings.ToLower(id), "gemini") { // aliases and code names stand for current models
		return gemini3
	}
	return generation
}

// request is a request with what its model accepts.
type request struct {
	*ai.Request
	generation int
	compat     struct {
		Validated bool `json:"supportsStrictMode"` // the server holds calls to their schemas
	}
}

type declaration struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parametersJsonSchema"`
}

func (r *request) fields(conversation history.Encoded) wire.Object {
	config := wire.Object{}
	fields := wire.Object{"generationConfig": config}
	maxTokens := tuning.MaxTokens(r.Request, conversation.Tokens)
	if maxTokens > 0 {
		config["maxOutputTokens"] = maxTokens
	}
	if r.Temperature != nil {
		config["temperature"] = r.Temperature
	}
	if !tuning.ThinkingOf(r.Request).Open {
		config["thinkingConfig"] = r.thinking(maxTokens)
	}
	if conversation.Prompt != "" {
		fields["systemInstruction"] = content{"user", []part{{Text: &conversation.Prompt}}}
	}
	var declarations []declaration
	for _, tool := range conversation.Tools {
		declarations = append(declarations, declaration{tool.Name, tool.Description, tool.Parameters})
	}
	if len(declarations) > 0 {
		fields["tools"] = []wire.Object{{"functionDeclarations": declarations}}
		if r.compat.Validated {
			fields["toolConfig"] = wire.Object{"functionCallingConfig": wire.Object{"mode": "VALIDATED"}}
		}
	}
	return fields
}

// thinking asks for the least that the model allows, unseen, where it cannot stop thinking.
func (r *request) thinking(maxTokens int) wire.Object {
	t, pro := tuning.ThinkingOf(r.Request), strings.Contains(r.Model.ID, "-pro")
	config := wire.Object{}
	if t.On() {
		config["includeThoughts"] = true
	}
	if r.generation >= gemini3 || tuning.Generation(r.Model.ID, "gemma") >= 40 {
		config["thinkingLevel"] = strings.ToUpper(r.levelName(t, pro))
	} else {
		config["thinkingBudget"] = r.budget(t, pro, maxTokens)
	}
	return config
}

// budget spreads the levels over the range that a Gemini 2.5 model takes.
func (r *request) budget(t tuning.Thinking, pro bool, maxTokens int) int {
	least, most := 128, 24576
	if pro {
		most = 32768
	} else if strings.Contains(r.Model.ID, "-lite") {
		least = 512
	}
	if !t.On() && !pro {
		return 0
	}
	scaled := *r.Request
	scaled.ThinkingBudgets = map[ai.ThinkingLevel]int{ai.ThinkingMinimal: least, ai.ThinkingHigh: most}
	maps.Copy(scaled.ThinkingBudgets, r.ThinkingBudgets)
	return max(tuning.ThinkingOf(&scaled).Budget(maxTokens), least)
}

func (r *request) levelName(t tuning.Thinking, pro bool) string {
	if !t.On() && !t.Mapped {
		least := *r.Request
		least.Thinking = ai.ThinkingMinimal
		t = tuning.ThinkingOf(&least)
	}
	if pro && t.Level == ai.ThinkingMinimal && !t.Mapped {
		return string(ai.ThinkingLow)
	}
	return cmp.Or(t.Name, string(ai.ThinkingLow))
}
