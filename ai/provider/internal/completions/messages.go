package completions

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider/internal/history"
	"github.com/tau/tau/ai/provider/internal/tuning"
	"github.com/tau/tau/internal/base/jsonx"
)

type message struct {
	Role       string `json:"role"`
	Content    any    `json:"content"` // nil, a string or parts
	ToolCalls  []call `json:"tool_calls,omitempty"`
	ToolCallID string `json:"tool_call_id,omitempty"`
	Name       string `json:"name,omitempty"`

	// Reasoning goes back in the member that it came in.
	ReasoningContent *string           `json:"reasoning_content,omitzero"`
	Reasoning        string            `json:"reasoning,omitempty"`
	ReasoningOpaque  string            `json:"reasoning_opaque,omitempty"`
	ReasoningText    string            `json:"reasoning_text,omitempty"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`
}

type part struct {
	Type         string         `json:"type"`
	Text         string         `json:"text,omitempty"`
	ImageURL     imageURL       `json:"image_url,omitzero"`
	Thinking     []part         `json:"thinking,omitempty"`
	CacheControl *tuning.Marker `json:"cache_control,omitzero"`
}

type imageURL struct {
	URL string `json:"url"`
}

type call struct {
	ID       string       `json:"id"`
	Type     string       `json:"type"`
	Function function     `json:"function"`
	Extra    extraContent `json:"extra_content,omitzero"`
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

func (r *request) conversation(cache *history.Cache) (history.Encoded, error) {
	conversation, err := cache.Encode(r.Request, history.Rules{
		ValidID: r.validID, SystemInPlace: r.compat.SystemInPlace, Encode: r.encode,
	})
	if err != nil || conversation.Prompt == "" {
		return conversation, err
	}
	system := r.system(conversation.Prompt)
	system.mark(r.marker())
	return conversation, conversation.Prepend(system)
}

func (r *request) validID(id string, own bool) bool {
	const openAILimit = 40
	if r.compat.Mistral {
		return history.ShortID(id)
	}
	return own || history.PlainID(id, openAILimit) // some models, such as Kimi, read meaning into their own ids
}

func (r *request) system(text string) *message {
	if r.compat.DeveloperRole && r.Model.Reasoning {
		return &message{Role: "developer", Content: text}
	}
	return &message{Role: "system", Content: text}
}

func (r *request) encode(ex history.Exchange) []any {
	var messages []any
	var last *message
	add := func(m *message) { messages, last = append(messages, m), m }
	if len(ex.Reply) > 0 {
		add(r.assistant(ex.Reply))
	}
	for _, result := range ex.Results {
		add(r.result(result))
	}
	user := ex.User
	if images := ex.ResultImages(); len(images) > 0 { // a tool's message takes only text
		user = append([]ai.Contents{images}, user...)
	}
	if ex.Alternate && len(user) > 1 {
		user = []ai.Contents{slices.Concat(user...)}
	}
	if (r.compat.AssistantAfterToolResult || ex.Alternate) && len(ex.Results) > 0 && len(user) > 0 {
		add(&message{Role: "assistant", Content: "I have the results."})
	}
	for _, content := range user {
		add(&message{Role: "user", Content: parts(content)})
	}
	if ex.Last {
		last.mark(r.marker())
	}
	if ex.System != "" {
		add(r.system(ex.System))
	}
	return messages
}

func (r *request) result(result history.Result) *message {
	m := &message{Role: "tool", Content: result.Text, ToolCallID: result.CallID}
	if r.compat.ToolResultName {
		m.Name = result.Name
	}
	return m
}

func parts(content ai.Contents) []part {
	var parts []part
	for _, block := range content {
		switch block := block.(type) {
		case ai.Text:
			parts = append(parts, part{Type: "text", Text: block.Text})
		case ai.Image:
			parts = append(parts, part{Type: "image_url", ImageURL: imageURL{history.DataURL(block)}})
		}
	}
	return parts
}

// mark asks for the conversation up to the end of the message to be cached, unless marker is nil.
func (m *message) mark(marker *tuning.Marker) {
	if marker == nil {
		return
	}
	if text, ok := m.Content.(string); ok {
		m.Content = parts(ai.TextContents(text))
	}
	if parts, ok := m.Content.([]part); ok {
		parts[len(parts)-1].CacheControl = marker
	}
}

func (r *request) assistant(content ai.Contents) *message {
	m := &message{Role: "assistant"}
	var texts, thoughts []string
	for _, block := range content {
		switch block := block.(type) {
		case ai.Text:
			texts = append(texts, block.Text)
		case ai.Thinking:
			thoughts = append(thoughts, block.Thinking)
			if !r.compat.ThinkingAsText && !r.compat.Mistral {
				m.replay(block)
			}
		case ai.ToolCall:
			m.addCall(block)
		}
	}
	m.Content = r.assistantContent(strings.Join(thoughts, "\n\n"), strings.Join(texts, "\n\n"))
	if r.compat.ReasoningContent && r.Model.Reasoning && m.ReasoningContent == nil {
		m.ReasoningContent = new("")
	}
	return m
}

// assistantContent is a string where it can be, since some models imitate the JSON of parts in their answers.
func (r *request) assistantContent(thinking, text string) any {
	switch c := r.compat; {
	case thinking != "" && c.Mistral:
		content := []part{{Type: "thinking", Thinking: parts(ai.TextContents(thinking))}}
		if text != "" {
			content = append(content, part{Type: "text", Text: text})
		}
		return content
	case thinking != "" && c.ThinkingAsText:
		return strings.TrimSpace("<thinking>\n" + thinking + "\n</thinking>\n\n" + text)
	case text == "" && !c.NonNullContent && !c.AssistantAfterToolResult:
		return nil
	}
	return text
}

func (m *message) addCall(block ai.ToolCall) {
	c := call{ID: block.ID, Type: "function", Function: function{Name: block.Name, Arguments: string(block.Arguments)}}
	if kind, _ := jsonx.Tag([]byte(block.ThoughtSignature), "type"); kind == "reasoning.encrypted" {
		m.addDetails("[" + block.ThoughtSignature + "]") // where older sessions keep it
	} else {
		c.Extra = extraOf(block.ThoughtSignature)
	}
	m.ToolCalls = append(m.ToolCalls, c)
}

// replay sends reasoning back in the way that it came, which its signature records; see [reasoning.signature].
func (m *message) replay(block ai.Thinking) {
	state := opaqueState{Field: block.Signature}
	if strings.HasPrefix(block.Signature, "[") {
		m.addDetails(block.Signature)
	} else if strings.HasPrefix(block.Signature, "{") && jsonx.Unmarshal([]byte(block.Signature), &state) == nil && state.Opaque != "" {
		m.ReasoningOpaque = state.Opaque
	}
	switch state.Field {
	case "reasoning_content":
		m.ReasoningContent = new(*cmp.Or(m.ReasoningContent, new("")) + block.Thinking)
	case "reasoning":
		m.Reasoning += block.Thinking
	case "reasoning_text":
		m.ReasoningText += block.Thinking
	}
}

func (m *message) addDetails(list string) {
	var details []json.RawMessage
	if jsonx.Unmarshal([]byte(list), &details) == nil {
		m.ReasoningDetails = append(m.ReasoningDetails, details...)
	}
}
