package gemini

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
	"github.com/tau/tau/ai/provider/internal/wire"
)

type chunk struct {
	ID         string `json:"responseId"`
	Model      string `json:"modelVersion"`
	Candidates []struct {
		Content       content `json:"content"`
		FinishReason  string  `json:"finishReason"`
		FinishMessage string  `json:"finishMessage"`
	} `json:"candidates"`
	Feedback struct {
		BlockReason string `json:"blockReason"`
	} `json:"promptFeedback"`
	Usage *struct {
		Prompt     int `json:"promptTokenCount"`
		Cached     int `json:"cachedContentTokenCount"`
		Candidates int `json:"candidatesTokenCount"`
		Thoughts   int `json:"thoughtsTokenCount"`
	} `json:"usageMetadata"`
	Error json.RawMessage `json:"error"`
}

type decoder struct {
	reply   *reply.Builder
	message string // explains the finish reason
}

func newDecoder(b *reply.Builder) wire.Decoder { return &decoder{reply: b} }

func (d *decoder) Decode(data []byte) error {
	if string(data) == wire.Done {
		return io.EOF
	}
	var c chunk
	if err := wire.Unmarshal(data, &c); err != nil {
		return err
	}
	if wire.IsError(c.Error) {
		return wire.ServerError(data)
	}
	d.reply.Identify(c.ID, c.Model)
	if u := c.Usage; u != nil && u.Prompt > 0 {
		d.reply.SetUsage(ai.Usage{Input: u.Prompt - u.Cached, CacheRead: u.Cached, Output: u.Candidates + u.Thoughts, Reasoning: u.Thoughts})
	}
	if reason := c.Feedback.BlockReason; reason != "" && !strings.HasSuffix(reason, "_UNSPECIFIED") {
		return &reply.Error{Message: "The provider blocked the prompt: " + reason}
	}
	if len(c.Candidates) > 0 {
		candidate, m := c.Candidates[0], &d.reply.Message
		for _, p := range candidate.Content.Parts {
			d.part(p)
		}
		m.RawStopReason, d.message = cmp.Or(candidate.FinishReason, m.RawStopReason), cmp.Or(candidate.FinishMessage, d.message)
	}
	return nil
}

func (d *decoder) part(p part) {
	if p.Call != nil {
		block := d.reply.Open(ai.ToolCall{ID: p.Call.ID, Name: p.Call.Name, ThoughtSignature: p.Signature})
		block.Append(string(p.Call.Args))
		block.Close()
		return
	}
	if p.Text == nil || *p.Text == "" && p.Signature == "" {
		return
	}
	add := d.reply.Text
	if p.Thought {
		add = d.reply.Thinking
	}
	if block := add(*p.Text); p.Signature != "" {
		block.Sign(p.Signature)
	}
}

func (d *decoder) End(readErr error) error {
	reason := d.reply.Message.RawStopReason
	message := strings.TrimSpace("The provider stopped the reply: " + reason + " " + d.message)
	switch reason {
	case "":
		return wire.Cut(readErr)
	case "STOP":
		return nil
	case "MAX_TOKENS", "CONTINUATION":
		d.reply.Message.StopReason = ai.StopLength
		return nil
	case "MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL", "OTHER":
		return reply.Transient(message) // another sample usually does better
	}
	return &reply.Error{Message: message}
}
