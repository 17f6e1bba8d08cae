package anthropic

import (
	"encoding/json"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/history"
	"github.com/tau/tau/ai/provider/internal/tuning"
)

type message struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
}

// block is a content block of any type.
type block struct {
	Type         string          `json:"type"`
	Text         string          `json:"text,omitempty"`
	Source       source          `json:"source,omitzero"`
	Thinking     *string         `json:"thinking,omitzero"`
	Signature    *string         `json:"signature,omitzero"`
	Data         string          `json:"data,omitempty"`
	ID           string          `json:"id,omitempty"`
	Name         string          `json:"name,omitempty"`
	Input        json.RawMessage `json:"input,omitzero"`
	ToolUseID    string          `json:"tool_use_id,omitempty"`
	Content      any             `json:"content,omitzero"` // a string or blocks
	IsError      bool            `json:"is_error,omitzero"`
	CacheControl *tuning.Marker  `json:"cache_control,omitzero"`
}

type source struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      string `json:"data"`
}

func (r *request) rules() history.Rules {
	return history.Rules{
		ValidID:       func(id string, _ bool) bool { return history.PlainID(id, 64) },
		SystemInPlace: r.compat.SystemInPlace,
		MaxImages:     100,
		MaxImageBytes: 5 << 20,
		Encode:        r.encode,
	}
}

func (r *request) encode(ex history.Exchange) []any {
	var messages []any
	if len(ex.Reply) > 0 {
		messages = append(messages, message{"assistant", r.blocks(ex.Spoken())})
	}
	var user [][]block
	if len(ex.Results) > 0 {
		user = append(user, r.results(ex.Results))
	}
	for _, content := range ex.User {
		user = append(user, r.blocks(content))
	}
	if last := user[len(user)-1]; ex.Last {
		last[len(last)-1].CacheControl = r.caching.Marker()
	}
	for _, blocks := range user {
		messages = append(messages, message{"user", blocks})
	}
	if ex.System != "" {
		messages = append(messages, message{"system", r.blocks(ai.TextContents(ex.System))})
	}
	return messages
}

func (r *request) results(results []history.Result) []block {
	var blocks, after []block
	for _, result := range results {
		b := block{Type: "tool_result", ToolUseID: result.CallID, Content: result.Text, IsError: result.IsError}
		if result.IsError { // an error may hold only text
			after = append(after, r.blocks(result.CaptionedImages())...)
		} else if len(result.Images) > 0 {
			b.Content = r.blocks(result.Content())
		}
		blocks = append(blocks, b)
	}
	return append(blocks, after...)
}

func (r *request) blocks(content ai.Contents) []block {
	var blocks []block
	for _, c := range content {
		if b := r.block(c); b.Type != "text" || !history.Blank(b.Text) {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

func (r *request) block(content ai.Content) block {
	b := block{Type: "text"}
	switch c := content.(type) {
	case ai.Text:
		b.Text = c.Text
	case ai.Image:
		b = block{Type: "image", Source: source{"base64", c.MimeType, c.Data}}
	case ai.ToolCall:
		b = block{Type: "tool_use", ID: c.ID, Name: c.Name, Input: c.Arguments}
	case ai.Thinking:
		switch {
		case c.Redacted:
			b = block{Type: "redacted_thinking", Data: c.Signature}
		case c.Signature != "" || r.compat.EmptySignature:
			b = block{Type: "thinking", Thinking: &c.Thinking, Signature: &c.Signature}
		default:
			b.Text = c.Thinking
		}
	}
	return b
}
