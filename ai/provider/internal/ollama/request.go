package ollama

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/tau/tau/ai/provider/internal/wire"
	"github.com/tau/tau/internal/base/jsonx"
)

// chatRequest is what Ollama can use of a Chat Completions request.
type chatRequest struct {
	Model               string          `json:"model"`
	Messages            []chatMessage   `json:"messages"`
	Tools               json.RawMessage `json:"tools"`
	MaxTokens           int             `json:"max_tokens"`
	MaxCompletionTokens int             `json:"max_completion_tokens"`
	Effort              string          `json:"reasoning_effort"`
	Reasoning           struct {
		Effort string `json:"effort"`
	} `json:"reasoning"`
	ResponseFormat struct {
		Type   string `json:"type"`
		Schema struct {
			Schema json.RawMessage `json:"schema"`
		} `json:"json_schema"`
	} `json:"response_format"`
	// The rest comes from the model's samplingParams.
	Options   wire.Object     `json:"options"`
	KeepAlive json.RawMessage `json:"keep_alive"`
	Others    wire.Object     `json:",embed"`
}

type chatMessage struct {
	Role             string     `json:"role"`
	Content          any        `json:"content"` // nil, a string or parts
	Reasoning        string     `json:"reasoning"`
	ReasoningContent string     `json:"reasoning_content"`
	ToolCalls        []toolCall `json:"tool_calls"`
	ToolCallID       string     `json:"tool_call_id"`
}

// toolCall has one shape in both APIs, but its arguments are a string in Chat Completions and an object at Ollama.
type toolCall struct {
	ID       string `json:"id,omitempty"`
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
}

// request is the body of /api/chat.
type request struct {
	Model     string          `json:"model"`
	Options   wire.Object     `json:"options"`
	Think     any             `json:"think,omitzero"` // false, or a level
	Format    json.RawMessage `json:"format,omitzero"`
	KeepAlive json.RawMessage `json:"keep_alive,omitzero"`
	// Truncate and Shift are sent as false. Otherwise Ollama drops input to fit
	// the window, the first before the reply and the second during it.
	Truncate bool            `json:"truncate"`
	Shift    bool            `json:"shift"`
	Tools    json.RawMessage `json:"tools,omitzero"`
	Messages []message       `json:"messages"`
}

type message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	Thinking   string     `json:"thinking,omitempty"`
	Images     []string   `json:"images,omitempty"` // in base64
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolName   string     `json:"tool_name,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

func (r *request) window() int {
	size, _ := r.Options["num_ctx"].(float64)
	return int(size)
}

func translateRequest(payload []byte, window int) (*request, error) {
	var chat chatRequest
	if err := jsonx.Unmarshal(payload, &chat); err != nil {
		return nil, fmt.Errorf("cannot translate the request for Ollama: %w", err)
	}
	native := &request{Model: chat.Model, Options: chat.options(window), KeepAlive: chat.KeepAlive, Tools: chat.Tools}
	switch effort := cmp.Or(chat.Reasoning.Effort, chat.Effort); effort {
	case "":
	case "none":
		native.Think = false
	case "minimal": // Ollama refuses this level and the next
		native.Think = "low"
	case "xhigh":
		native.Think = "high"
	default:
		native.Think = effort
	}
	if native.Format = chat.ResponseFormat.Schema.Schema; chat.ResponseFormat.Type == "json_object" {
		native.Format = json.RawMessage(`"json"`)
	}
	toolNames := map[string]string{}
	for _, m := range chat.Messages {
		native.Messages = append(native.Messages, m.translate(toolNames))
	}
	return native, nil
}

// sampling names the members of a request that Ollama takes as options.
const sampling = "temperature top_p top_k min_p typical_p seed stop frequency_penalty presence_penalty repeat_penalty repeat_last_n"

func (c *chatRequest) options(window int) wire.Object {
	options := wire.Object{"num_ctx": float64(window)}
	if limit := cmp.Or(c.MaxTokens, c.MaxCompletionTokens); limit > 0 {
		options["num_predict"] = limit
	}
	for name := range strings.FieldsSeq(sampling) {
		if value, ok := c.Others[name]; ok {
			options[name] = value
		}
	}
	if stop, ok := options["stop"].(string); ok {
		options["stop"] = []string{stop}
	}
	maps.Copy(options, c.Options)
	return options
}

// translate notes the message's calls in toolNames, by id, because Ollama's templates name the tool of each result.
func (c chatMessage) translate(toolNames map[string]string) message {
	m := message{
		Role: c.Role, Thinking: cmp.Or(c.Reasoning, c.ReasoningContent),
		ToolCallID: c.ToolCallID, ToolName: toolNames[c.ToolCallID],
	}
	if m.Role == "developer" {
		m.Role = "system"
	}
	m.Content, m.Images = flatten(c.Content)
	for _, call := range c.ToolCalls {
		var arguments string
		if jsonx.Unmarshal(call.Function.Arguments, &arguments) != nil || !json.Valid([]byte(arguments)) {
			arguments = "{}" // only a hook can have left them so
		}
		call.Function.Arguments, toolNames[call.ID] = json.RawMessage(arguments), call.Function.Name
		m.ToolCalls = append(m.ToolCalls, call)
	}
	return m
}

func flatten(content any) (text string, images []string) {
	parts, isList := content.([]any)
	if !isList {
		text, _ = content.(string)
		return text, nil
	}
	var texts []string
	for _, part := range parts {
		members, _ := part.(wire.Object)
		if text, ok := members["text"].(string); ok {
			texts = append(texts, text)
		}
		image, _ := members["image_url"].(wire.Object)
		address, _ := image["url"].(string)
		if _, data, ok := strings.Cut(address, ";base64,"); ok {
			images = append(images, data)
		}
	}
	return strings.Join(texts, "\n\n"), images
}
