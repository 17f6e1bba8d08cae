package gemini

import (
	"cmp"
	"encoding/json"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/history"
	"github.com/tau/tau/ai/provider/internal/schema"
)

type content struct {
	Role  string `json:"role"`
	Parts []part `json:"parts"`
}

type part struct {
	Text      *string           `json:"text,omitzero"`
	Thought   bool              `json:"thought,omitzero"`
	Image     *blob             `json:"inlineData,omitzero"`
	Call      *functionCall     `json:"functionCall,omitzero"`
	Response  *functionResponse `json:"functionResponse,omitzero"`
	Signature string            `json:"thoughtSignature,omitempty"`
}

type blob struct {
	MimeType string `json:"mimeType"`
	Data     string `json:"data"`
}

type functionCall struct {
	ID   string          `json:"id,omitempty"`
	Name string          `json:"name"`
	Args json.RawMessage `json:"args"`
}

type functionResponse struct {
	ID       string            `json:"id,omitempty"`
	Name     string            `json:"name"`
	Response map[string]string `json:"response"`
	Parts    []part            `json:"parts,omitempty"`
}

// unsignedCall is the signature that Google documents for a call that another model made.
const unsignedCall = "skip_thought_signature_validator"

func (r *request) rules() history.Rules {
	return history.Rules{Schemas: schema.Dialect{NoConst: true}, ValidID: func(id string, _ bool) bool { return history.PlainID(id, 64) }, Encode: r.encode}
}

func (r *request) encode(ex history.Exchange) []any {
	var contents []any
	if len(ex.Reply) > 0 {
		contents = append(contents, content{"model", r.parts(ex.Reply)})
	}
	if len(ex.Results) > 0 {
		contents = append(contents, content{"user", r.responses(ex.Results)})
	}
	if images := ex.ResultImages(); len(images) > 0 && r.generation < gemini3 {
		contents = append(contents, content{"user", r.parts(images)})
	}
	for _, message := range ex.User {
		contents = append(contents, content{"user", r.parts(message)})
	}
	return contents
}

func (r *request) parts(blocks ai.Contents) []part {
	var parts []part
	firstCall := true
	for _, block := range blocks {
		switch block := block.(type) {
		case ai.Text:
			parts = append(parts, part{Text: &block.Text, Signature: block.Signature})
		case ai.Thinking:
			parts = append(parts, part{Text: &block.Thinking, Thought: true, Signature: block.Signature})
		case ai.Image:
			parts = append(parts, part{Image: &blob{block.MimeType, block.Data}})
		case ai.ToolCall:
			p := part{Call: &functionCall{r.id(block.ID), block.Name, block.Arguments}, Signature: block.ThoughtSignature}
			if firstCall && r.generation >= gemini3 { // of parallel calls, only the first is signed
				p.Signature = cmp.Or(p.Signature, unsignedCall)
			}
			parts, firstCall = append(parts, p), false
		}
	}
	return parts
}

func (r *request) responses(results []history.Result) []part {
	parts := make([]part, len(results))
	for i, result := range results {
		key := "output"
		if result.IsError {
			key = "error"
		}
		response := &functionResponse{ID: r.id(result.CallID), Name: result.Name, Response: map[string]string{key: result.Text}}
		if r.generation >= gemini3 {
			response.Parts = r.parts(result.Content()[1:])
		}
		parts[i].Response = response
	}
	return parts
}

// id leaves ids out for earlier models, which pair calls and results by their order.
func (r *request) id(id string) string {
	if r.generation < gemini3 {
		return ""
	}
	return id
}
