package bedrock

import (
	"encoding/base64"
	"encoding/json"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
	"github.com/tau/tau/ai/provider/internal/wire"
)

type event struct {
	Start *struct {
		position
		Start struct {
			ToolUse *toolUse `json:"toolUse"`
		} `json:"start"`
	} `json:"contentBlockStart"`
	Delta *struct {
		position
		Delta delta `json:"delta"`
	} `json:"contentBlockDelta"`
	Stop        *position `json:"contentBlockStop"`
	MessageStop *struct {
		Reason string `json:"stopReason"`
	} `json:"messageStop"`
	Metadata *struct {
		Usage usage `json:"usage"`
	} `json:"metadata"`
	// These are set when a gateway answers with an error in plain JSON.
	Message json.RawMessage `json:"message"`
	Error   json.RawMessage `json:"error"`
}

type position struct {
	Index int `json:"contentBlockIndex"`
}

type delta struct {
	Text    string `json:"text"`
	ToolUse *struct {
		Input string `json:"input"`
	} `json:"toolUse"`
	Reasoning *struct {
		Text      string `json:"text"`
		Signature string `json:"signature"`
		Redacted  []byte `json:"redactedContent"`
	} `json:"reasoningContent"`
}

type usage struct {
	Input      int `json:"inputTokens"`
	Output     int `json:"outputTokens"`
	CacheRead  int `json:"cacheReadInputTokens"`
	CacheWrite int `json:"cacheWriteInputTokens"`
	Details    []struct {
		TTL    string `json:"ttl"`
		Tokens int    `json:"inputTokens"`
	} `json:"cacheDetails"`
}

type decoder struct {
	reply *reply.Builder
	open  map[int]*openBlock
}

type openBlock struct {
	*reply.Block
	signature []byte
}

func newDecoder(b *reply.Builder) wire.Decoder { return &decoder{reply: b, open: map[int]*openBlock{}} }

func (d *decoder) Decode(data []byte) error {
	var e event
	if err := wire.Unmarshal(data, &e); err != nil {
		return err
	}
	switch {
	case wire.Present(e.Message) || wire.IsError(e.Error):
		return wire.ServerError(data)
	case e.Start != nil && e.Start.Start.ToolUse != nil:
		call := e.Start.Start.ToolUse
		d.open[e.Start.Index] = &openBlock{Block: d.reply.Open(ai.ToolCall{ID: call.ID, Name: call.Name})}
	case e.Delta != nil:
		d.add(e.Delta.Index, e.Delta.Delta)
	case e.Stop != nil && d.open[e.Stop.Index] != nil:
		d.open[e.Stop.Index].Close()
		delete(d.open, e.Stop.Index)
	case e.MessageStop != nil:
		d.reply.Message.RawStopReason = e.MessageStop.Reason
	case e.Metadata != nil:
		d.setUsage(e.Metadata.Usage)
	}
	return nil
}

func (d *decoder) add(index int, piece delta) {
	switch r := piece.Reasoning; {
	case piece.Text != "":
		d.block(index, ai.Text{}).Append(piece.Text)
	case piece.ToolUse != nil:
		d.block(index, ai.ToolCall{}).Append(piece.ToolUse.Input)
	case r != nil && len(r.Redacted) > 0:
		block := d.block(index, ai.Thinking{Redacted: true})
		block.Settle(reply.Redacted)
		block.signature = append(block.signature, r.Redacted...)
		block.Sign(base64.StdEncoding.EncodeToString(block.signature))
	case r != nil:
		block := d.block(index, ai.Thinking{})
		block.Append(r.Text)
		block.signature = append(block.signature, r.Signature...)
		block.Sign(string(block.signature))
	}
}

// block returns the block at index. Only calls have an event that starts them.
func (d *decoder) block(index int, empty ai.Content) *openBlock {
	if d.open[index] == nil {
		d.open[index] = &openBlock{Block: d.reply.Open(empty)}
	}
	return d.open[index]
}

func (d *decoder) setUsage(u usage) {
	total := ai.Usage{Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite}
	for _, written := range u.Details {
		if written.TTL == "1h" {
			total.CacheWrite1h += written.Tokens
		}
	}
	d.reply.SetUsage(total)
}

func (d *decoder) End(readErr error) error {
	reason := d.reply.Message.RawStopReason
	switch reason {
	case "":
		return wire.Cut(readErr)
	case "max_tokens", "model_context_window_exceeded":
		d.reply.Message.StopReason = ai.StopLength
	case "guardrail_intervened", "content_filtered", "refusal":
		return &reply.Error{Message: "The provider stopped the reply: " + reason}
	case "malformed_model_output", "malformed_tool_use", "schema_enforcement_failed":
		return reply.Transient("The provider stopped the reply: " + reason)
	}
	return nil
}
