package responses

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/history"
	"github.com/tau/tau/internal/base/jsonx"
)

const maxID = 64

type message struct {
	Type    string `json:"type,omitempty"`
	Role    string `json:"role"`
	Content any    `json:"content"` // a string or parts
	Status  string `json:"status,omitempty"`
	ID      string `json:"id,omitempty"`
	Phase   string `json:"phase,omitempty"`
}

type part struct {
	Type        string     `json:"type"`
	Text        *string    `json:"text,omitzero"`
	Annotations []struct{} `json:"annotations,omitzero"`
	Detail      string     `json:"detail,omitempty"`
	ImageURL    string     `json:"image_url,omitempty"`
}

type functionCall struct {
	Type      string `json:"type"`
	ID        string `json:"id,omitempty"`
	CallID    string `json:"call_id"`
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
	Arguments string `json:"arguments"`
}

type functionOutput struct {
	Type   string `json:"type"`
	CallID string `json:"call_id"`
	Output any    `json:"output"` // a string or parts
}

// textSignature is the stored form of a message item's identity.
type textSignature struct {
	Version int    `json:"v"`
	ID      string `json:"id"`
	Phase   string `json:"phase,omitempty"`
}

func (r *request) rules() history.Rules {
	return history.Rules{
		ValidID:       func(id string, _ bool) bool { return history.PlainID(id, maxID) },
		SystemInPlace: r.compat.SystemInPlace,
		Encode:        r.encode,
	}
}

func (r *request) system(text string) message {
	if r.compat.DeveloperRole && r.Model.Reasoning || r.Model.API == codexAPI || r.compat.Plan {
		return message{Role: "developer", Content: text}
	}
	return message{Role: "system", Content: text}
}

func (r *request) encode(ex history.Exchange) []any {
	items := r.replyItems(ex)
	for _, result := range ex.Results {
		output := functionOutput{Type: "function_call_output", CallID: result.CallID, Output: result.Text}
		if len(result.Images) > 0 {
			output.Output = parts(result.Content())
		}
		items = append(items, output)
	}
	for _, content := range ex.User {
		items = append(items, message{Role: "user", Content: parts(content)})
	}
	if ex.System != "" {
		items = append(items, r.system(ex.System))
	}
	return items
}

// replyItems sends items' own ids only after their reasoning: the API refuses an id whose reasoning item is missing.
func (r *request) replyItems(ex history.Exchange) []any {
	var items []any
	reasoned, results := false, ex.Results
	for _, block := range ex.Spoken() {
		switch block := block.(type) {
		case ai.Thinking:
			if replayable(block.Signature) {
				items, reasoned = append(items, json.RawMessage(block.Signature)), true
			}
		case ai.Text:
			items = append(items, outputMessage(block, reasoned, fmt.Sprintf("msg_%d_%d", ex.Index, len(items))))
		case ai.ToolCall:
			call := functionCall{Type: "function_call", CallID: block.ID, Name: block.Name, Namespace: r.namespace(block), Arguments: string(block.Arguments)}
			if id, ok := strings.CutPrefix(results[0].StoredID, block.ID+"|"); ok && reasoned && strings.HasPrefix(id, "fc") && history.PlainID(id, maxID) {
				call.ID = id
			}
			items, results = append(items, call), results[1:]
		}
	}
	return items
}

// replayable reports whether a stored reasoning item holds its reasoning. One
// that has only an id refers to something that the provider did not store.
func replayable(signature string) bool {
	var stored item
	return jsonx.Unmarshal([]byte(signature), &stored) == nil && stored.Type == "reasoning" &&
		(stored.Encrypted != "" || len(stored.Content) > 0)
}

func outputMessage(text ai.Text, keepID bool, otherID string) message {
	var signature textSignature
	if jsonx.Unmarshal([]byte(text.Signature), &signature) != nil {
		signature.ID = text.Signature // the form in older sessions
	}
	m := message{
		Type: "message", Role: "assistant", Status: "completed", ID: otherID, Phase: signature.Phase,
		Content: []part{{Type: "output_text", Text: &text.Text, Annotations: []struct{}{}}},
	}
	if keepID && signature.ID != "" && history.PlainID(signature.ID, maxID) {
		m.ID = signature.ID
	}
	return m
}

func parts(content ai.Contents) []part {
	var parts []part
	for _, block := range content {
		switch block := block.(type) {
		case ai.Text:
			parts = append(parts, part{Type: "input_text", Text: &block.Text})
		case ai.Image:
			parts = append(parts, part{Type: "input_image", Detail: "auto", ImageURL: history.DataURL(block)})
		}
	}
	return parts
}
