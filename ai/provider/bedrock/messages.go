package bedrock

import (
	"encoding/json"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/history"
	"github.com/tau/tau/ai/provider/internal/wire"
)

type message struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
}

// block is a content block: exactly one member is set.
type block struct {
	Text       string      `json:"text,omitempty"`
	Image      wire.Object `json:"image,omitempty"`
	Reasoning  wire.Object `json:"reasoningContent,omitempty"`
	ToolUse    *toolUse    `json:"toolUse,omitzero"`
	ToolResult *toolResult `json:"toolResult,omitzero"`
	CachePoint *cachePoint `json:"cachePoint,omitzero"`
}

type toolUse struct {
	ID    string          `json:"toolUseId"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

type toolResult struct {
	ID      string  `json:"toolUseId"`
	Content []block `json:"content"`
	Status  string  `json:"status"`
}

type cachePoint struct {
	Type string `json:"type"`
	TTL  string `json:"ttl,omitempty"`
}

func (r *request) rules() history.Rules {
	return history.Rules{
		ValidID:       func(id string, _ bool) bool { return history.PlainID(id, 64) },
		MaxImages:     20,
		MaxImageBytes: 5 << 20,
		Encode:        r.encode,
	}
}

// encode puts all that follows a reply in one message, as the roles must alternate.
func (r *request) encode(ex history.Exchange) []any {
	var user, after []block
	for _, result := range ex.Results {
		encoded := &toolResult{ID: result.CallID, Content: r.blocks(result.Content()), Status: "success"}
		if result.IsError { // an error may hold only text
			encoded.Content, encoded.Status = encoded.Content[:1], "error"
			after = append(after, r.blocks(result.CaptionedImages())...)
		}
		user = append(user, block{ToolResult: encoded})
	}
	user = append(user, after...)
	for _, content := range ex.User {
		user = append(user, r.blocks(content)...)
	}
	if ex.Last {
		user = r.withCachePoint(user)
	}
	if len(ex.Reply) == 0 {
		return []any{message{"user", user}}
	}
	return []any{message{"assistant", r.blocks(ex.Spoken())}, message{"user", user}}
}

func (r *request) withCachePoint(blocks []block) []block {
	if marker := r.caching.Marker(); marker != nil {
		return append(blocks, block{CachePoint: &cachePoint{Type: "default", TTL: marker.TTL}})
	}
	return blocks
}

func (r *request) blocks(content ai.Contents) []block {
	var blocks []block
	for _, c := range content {
		switch c := c.(type) {
		case ai.Text:
			if !history.Blank(c.Text) {
				blocks = append(blocks, block{Text: c.Text})
			}
		case ai.Image:
			blocks = append(blocks, block{Image: wire.Object{"format": strings.TrimPrefix(c.MimeType, "image/"), "source": wire.Object{"bytes": c.Data}}})
		case ai.ToolCall:
			blocks = append(blocks, block{ToolUse: &toolUse{c.ID, c.Name, c.Arguments}})
		case ai.Thinking:
			if r.compat.ReasoningReplay {
				blocks = append(blocks, r.reasoning(c))
			}
		}
	}
	return blocks
}

// reasoning allows for Claude demanding a signature, and other models refusing one.
func (r *request) reasoning(c ai.Thinking) block {
	switch {
	case c.Redacted:
		return block{Reasoning: wire.Object{"redactedContent": c.Signature}}
	case !r.claude:
		return block{Reasoning: wire.Object{"reasoningText": wire.Object{"text": c.Thinking}}}
	case c.Signature == "":
		return block{Text: c.Thinking}
	}
	return block{Reasoning: wire.Object{"reasoningText": wire.Object{"text": c.Thinking, "signature": c.Signature}}}
}
