package completions

import (
	"cmp"
	"encoding/json"
	"io"
	"strconv"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
	"github.com/tau/tau/ai/provider/internal/wire"
	"github.com/tau/tau/internal/base/jsonx"
)

type chunk struct {
	ID      string          `json:"id"`
	Model   string          `json:"model"`
	Object  string          `json:"object"`
	Choices []choice        `json:"choices"`
	Usage   *usage          `json:"usage"`
	Error   json.RawMessage `json:"error"`
	Groq    struct {
		Usage *usage `json:"usage"`
	} `json:"x_groq"`
}

type choice struct {
	Delta        *delta          `json:"delta"`
	Message      *delta          `json:"message"` // from a server that does not stream
	FinishReason string          `json:"finish_reason"`
	Usage        *usage          `json:"usage"` // Moonshot
	Error        json.RawMessage `json:"error"` // OpenRouter
}

type delta struct {
	Content          any              `json:"content"` // a string, or Mistral's parts
	Refusal          string           `json:"refusal"`
	ToolCalls        []callDelta      `json:"tool_calls"`
	ReasoningContent string           `json:"reasoning_content"`
	Reasoning        string           `json:"reasoning"`
	ReasoningText    string           `json:"reasoning_text"`
	ReasoningOpaque  string           `json:"reasoning_opaque"`
	ReasoningDetails []map[string]any `json:"reasoning_details"`
}

type usage struct {
	Prompt        int `json:"prompt_tokens"`
	Completion    int `json:"completion_tokens"`
	Total         int `json:"total_tokens"`
	CacheHit      int `json:"prompt_cache_hit_tokens"` // DeepSeek
	Cached        int `json:"cached_tokens"`           // Moonshot
	PromptDetails struct {
		Cached     int `json:"cached_tokens"`
		CacheWrite int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	CompletionDetails struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
	Cost any  `json:"cost"` // OpenRouter: the dollars billed
	BYOK bool `json:"is_byok"`
}

type decoder struct {
	reply     *reply.Builder
	compat    *compat
	reasoning reasoning
	think     thinkTags
	calls     calls
	streamed  bool // a delta has added to the reply
	stray     bool // the latest event is no part of a reply, so it may be a gateway's complaint
	whole     bool
}

func (d *decoder) Decode(data []byte) error {
	if string(data) == wire.Done {
		d.whole = d.whole || d.streamed && !d.stray // some servers never give a finish reason
		return io.EOF
	}
	var c chunk
	if err := wire.Unmarshal(data, &c); err != nil {
		return err
	}
	if wire.IsError(c.Error) || c.Object == "error" {
		return wire.ServerError(data)
	}
	d.reply.Identify(c.ID, c.Model)
	d.setUsage(cmp.Or(c.Usage, c.Groq.Usage))
	d.stray = c.Choices == nil && c.Usage == nil
	if len(c.Choices) == 0 {
		return nil
	}
	return d.choice(&c.Choices[0])
}

func (d *decoder) choice(c *choice) error {
	if wire.IsError(c.Error) {
		return wire.ServerError(c.Error)
	}
	d.setUsage(c.Usage)
	before := d.reply.Events()
	d.add(c.Delta)
	d.streamed = d.streamed || d.reply.Events() > before || d.think.held != ""
	if !d.streamed {
		d.add(c.Message)
	} else if c.Message != nil && len(d.calls) == 0 { // its text repeats the deltas
		d.add(&delta{ToolCalls: c.Message.ToolCalls})
	}
	d.whole = d.whole || c.FinishReason != "" || c.Delta == nil && c.Message != nil
	if m := &d.reply.Message; !wire.HitLimit(m.RawStopReason) { // a gateway may close with a "stop" of its own
		m.RawStopReason = cmp.Or(c.FinishReason, m.RawStopReason)
	}
	return nil
}

func (d *decoder) add(delta *delta) {
	if delta == nil {
		return
	}
	d.reasoning.add(d.reply, delta)
	d.addContent(delta.Content, d.addText)
	d.addContent(delta.Refusal, d.addText)
	for _, call := range delta.ToolCalls {
		d.think.flush(d.reply)
		d.calls.add(d.reply, call)
	}
}

func (d *decoder) addText(text string) { d.think.add(d.reply, text) }

func (d *decoder) addThinking(text string) { d.reply.Thinking(text) }

func (d *decoder) addContent(content any, add func(string)) {
	switch content := content.(type) {
	case string:
		if content != "" {
			add(content)
		}
	case float64: // a token of digits, which the server took for JSON
		add(strconv.FormatFloat(content, 'f', -1, 64))
	case []any:
		for _, part := range content {
			d.addContent(part, add)
		}
	case map[string]any:
		d.addContent(content["thinking"], d.addThinking)
		d.addContent(content["text"], add)
	}
}

func (d *decoder) setUsage(u *usage) {
	if u == nil {
		return
	}
	read, written := max(u.PromptDetails.Cached, u.CacheHit, u.Cached), u.PromptDetails.CacheWrite
	output, reasoning := u.Completion, u.CompletionDetails.Reasoning
	if u.Total == u.Prompt+output+reasoning { // xAI counts reasoning beside the completion
		output += reasoning
	}
	d.reply.SetUsage(ai.Usage{Input: u.Prompt - read - written, Output: output, Reasoning: reasoning, CacheRead: read, CacheWrite: written})
	if billed, ok := u.Cost.(float64); ok && d.compat.ThinkingFormat == "openrouter" && !u.BYOK {
		cost := &d.reply.Message.Usage.Cost
		cost.Total, cost.Unknown = billed, false // the price depends on where the request was routed
	}
}

func (d *decoder) End(readErr error) error {
	d.think.flush(d.reply)
	d.reasoning.sign(d.reply)
	if !d.whole && (d.compat.FinishReason || readErr != nil) {
		return wire.Cut(readErr)
	}
	reason := d.reply.Message.RawStopReason
	if wire.HitLimit(reason) {
		d.reply.Message.StopReason = ai.StopLength
	}
	switch reason {
	case "error", "network_error", "insufficient_system_resource", "abort":
		return reply.Transient("The provider returned error " + reason + " before the reply was complete")
	case "content_filter", "sensitive", "model_context_window_exceeded":
		return reply.Classified("The provider stopped the reply: " + reason)
	}
	return nil
}

type callDelta struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
	Extra extraContent `json:"extra_content"`
}

// arguments returns a piece of JSON text. Some servers send the object itself.
func (c callDelta) arguments() string {
	var text string
	if jsonx.Unmarshal(c.Function.Arguments, &text) != nil {
		return string(c.Function.Arguments)
	}
	return text
}
