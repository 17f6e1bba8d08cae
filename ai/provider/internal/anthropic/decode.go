package anthropic

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
	"github.com/tau/tau/ai/provider/internal/wire"
)

type event struct {
	Type    string          `json:"type"`
	Index   int             `json:"index"`
	Message json.RawMessage `json:"message"`
	Block   piece           `json:"content_block"`
	Delta   piece           `json:"delta"`
	Usage   usage           `json:"usage"`
	Error   json.RawMessage `json:"error"`
}

// response is the start of a stream, or the whole reply of a server that does not stream.
type response struct {
	ID      string  `json:"id"`
	Model   string  `json:"model"`
	Content []piece `json:"content"`
	Usage   usage   `json:"usage"`
	stop
}

// piece is a content block or a delta.
type piece struct {
	Type        string          `json:"type"`
	Text        string          `json:"text"`
	Thinking    string          `json:"thinking"`
	PartialJSON string          `json:"partial_json"`
	Signature   string          `json:"signature"`
	Data        string          `json:"data"`
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	Input       json.RawMessage `json:"input"`
	stop
}

type stop struct {
	Reason  string `json:"stop_reason"`
	Details struct {
		Explanation string `json:"explanation"`
	} `json:"stop_details"`
}

type usage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	Creation   struct {
		Hour int `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
	Details struct {
		Thinking int `json:"thinking_tokens"`
	} `json:"output_tokens_details"`
}

type decoder struct {
	reply *reply.Builder
	open  map[int]*openBlock
	stop  stop
	ended bool
}

type openBlock struct {
	*reply.Block
	input     json.RawMessage // the arguments, unless deltas follow
	signature strings.Builder
}

func newDecoder(b *reply.Builder) wire.Decoder { return &decoder{reply: b, open: map[int]*openBlock{}} }

func (d *decoder) Decode(data []byte) error {
	if string(data) == wire.Done {
		return io.EOF
	}
	var e event
	if err := wire.Unmarshal(data, &e); err != nil {
		return err
	}
	if wire.IsError(e.Error) || e.Type == "error" {
		return wire.ServerError(data)
	}
	switch e.Type {
	case "message":
		d.ended = true
		return d.response(data)
	case "message_start":
		return d.response(e.Message)
	case "content_block_start":
		d.start(e.Index, e.Block)
	case "content_block_delta":
		d.add(e.Index, e.Delta)
	case "content_block_stop":
		d.close(e.Index)
	case "message_delta":
		d.stop = cmp.Or(e.Delta.stop, d.stop)
		d.reply.Message.RawStopReason = d.stop.Reason
		d.addUsage(e.Usage)
	case "message_stop":
		d.ended = true
		return io.EOF
	}
	return nil
}

func (d *decoder) response(data []byte) error {
	var r response
	if err := wire.Unmarshal(data, &r); err != nil {
		return err
	}
	d.reply.Identify(r.ID, r.Model)
	d.addUsage(r.Usage)
	d.stop = r.stop
	for i, block := range r.Content {
		d.start(i, block)
		d.close(i)
	}
	return nil
}

func (d *decoder) start(index int, p piece) {
	d.close(index)
	var content ai.Content
	switch p.Type {
	case "text":
		content = ai.Text{}
	case "thinking":
		content = ai.Thinking{}
	case "redacted_thinking":
		content, p.Thinking = ai.Thinking{Redacted: true, Signature: p.Data}, reply.Redacted
	case "tool_use":
		content = ai.ToolCall{ID: p.ID, Name: p.Name}
	default:
		return
	}
	d.open[index] = &openBlock{Block: d.reply.Open(content), input: p.Input}
	d.add(index, p)
}

// add keeps what gateways send without a block's start, or into a block of another type.
func (d *decoder) add(index int, p piece) {
	var content ai.Content
	block := d.open[index]
	if block != nil {
		content = block.Content()
	}
	switch content.(type) {
	case ai.Text:
		block.Append(p.Text)
		p.Text = ""
	case ai.Thinking:
		block.Append(p.Thinking)
		if p.Thinking = ""; p.Signature != "" {
			block.signature.WriteString(p.Signature)
			block.Sign(block.signature.String())
		}
	case ai.ToolCall:
		block.Append(p.PartialJSON)
	}
	if p.Thinking != "" {
		d.reply.Thinking(p.Thinking)
	}
	if p.Text != "" {
		d.reply.Text(p.Text)
	}
}

func (d *decoder) close(index int) {
	block := d.open[index]
	if block == nil {
		return
	}
	if block.String() == "" && wire.Present(block.input) && string(block.input) != "{}" {
		block.Append(string(block.input))
	}
	block.Close()
	delete(d.open, index)
}

// addUsage takes running totals, of which an event may give only some.
func (d *decoder) addUsage(u usage) {
	known := d.reply.Message.Usage
	d.reply.SetUsage(ai.Usage{
		Input:        cmp.Or(u.Input, known.Input),
		Output:       cmp.Or(u.Output, known.Output),
		CacheRead:    cmp.Or(u.CacheRead, known.CacheRead),
		CacheWrite:   cmp.Or(u.CacheWrite, known.CacheWrite),
		CacheWrite1h: cmp.Or(u.Creation.Hour, known.CacheWrite1h),
		Reasoning:    cmp.Or(u.Details.Thinking, known.Reasoning),
	})
}

func (d *decoder) End(readErr error) error {
	d.reply.Message.RawStopReason = d.stop.Reason
	if d.stop.Reason == "" && (!d.ended || len(d.open) > 0) {
		return wire.Cut(readErr)
	}
	for _, index := range slices.Sorted(maps.Keys(d.open)) {
		d.close(index)
	}
	switch reason := d.stop.Reason; {
	case wire.HitLimit(reason) || reason == "model_context_window_exceeded":
		d.reply.Message.StopReason = ai.StopLength
	case reason == "schema_enforcement_failed": // the calls may look whole, but must not run
		return reply.Transient("The model could not write a call that fits its tool: " + reason)
	case reason == "refusal" || reason == "sensitive":
		return &reply.Error{Message: "The model declined to answer: " + cmp.Or(d.stop.Details.Explanation, d.stop.Reason)}
	}
	return nil
}
