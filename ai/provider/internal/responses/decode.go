package responses

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/internal/reply"
	"github.com/tau/tau/ai/provider/internal/wire"
	"github.com/tau/tau/internal/base/jsonx"
)

type event struct {
	Type         string          `json:"type"`
	Object       string          `json:"object"`
	OutputIndex  *int            `json:"output_index"`
	ItemID       string          `json:"item_id"`
	SummaryIndex int             `json:"summary_index"`
	Delta        any             `json:"delta"`
	Text         string          `json:"text"`
	Arguments    string          `json:"arguments"`
	Item         json.RawMessage `json:"item"`
	Response     response        `json:"response"`
	Error        json.RawMessage `json:"error"`
}

type response struct {
	ID         string            `json:"id"`
	Model      string            `json:"model"`
	Status     string            `json:"status"`
	Output     []json.RawMessage `json:"output"`
	Error      json.RawMessage   `json:"error"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Usage struct {
		Input        int `json:"input_tokens"`
		Output       int `json:"output_tokens"`
		InputDetails struct {
			Cached     int `json:"cached_tokens"`
			CacheWrite int `json:"cache_write_tokens"`
		} `json:"input_tokens_details"`
		OutputDetails struct {
			Reasoning int `json:"reasoning_tokens"`
		} `json:"output_tokens_details"`
	} `json:"usage"`
}

// item is an item of a response's output.
type item struct {
	Type      string     `json:"type"`
	ID        string     `json:"id"`
	Phase     string     `json:"phase"`
	Content   []itemText `json:"content"`
	Summary   []itemText `json:"summary"`
	Encrypted string     `json:"encrypted_content"`
	CallID    string     `json:"call_id"`
	Name      string     `json:"name"`
	Namespace string     `json:"namespace"`
	Arguments string     `json:"arguments"`
}

type itemText struct {
	Text    string `json:"text"`
	Refusal string `json:"refusal"`
}

// text returns what the item's deltas add up to.
func (it item) text() string {
	pieces, separator := it.Content, ""
	if len(it.Summary) > 0 {
		pieces, separator = it.Summary, "\n\n"
	}
	texts := make([]string, len(pieces))
	for i, piece := range pieces {
		texts[i] = cmp.Or(piece.Text, piece.Refusal)
	}
	return cmp.Or(it.Arguments, strings.Join(texts, separator))
}

type decoder struct {
	reply *reply.Builder
	slots []*slot
	ended bool
}

// slot is an item that has started.
type slot struct {
	*reply.Block
	index *int
	item  item
	done  bool
}

func newDecoder(b *reply.Builder) wire.Decoder { return &decoder{reply: b} }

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
	if e.Type == "" && e.Object == "response" { // from a server that does not stream
		if err := wire.Unmarshal(data, &e.Response); err != nil {
			return err
		}
		return d.finish(e.Response)
	}
	return d.step(&e)
}

func (d *decoder) step(e *event) error {
	delta, _ := e.Delta.(string)
	switch strings.TrimPrefix(e.Type, "response.") {
	case "created":
		d.reply.Identify(e.Response.ID, e.Response.Model)
	case "output_item.added":
		return d.item(e.OutputIndex, e.Item, false)
	case "output_item.done":
		return d.item(e.OutputIndex, e.Item, true)
	case "output_text.delta", "refusal.delta":
		d.slotFor(e, "message").Append(delta)
	case "output_text.done":
		if s := d.slotFor(e, "message"); s.String() == "" {
			s.Append(e.Text)
		}
	case "reasoning_summary_text.delta", "reasoning_text.delta":
		d.slotFor(e, "reasoning").Append(delta)
	case "reasoning_summary_part.added":
		if e.SummaryIndex > 0 {
			d.slotFor(e, "reasoning").Append("\n\n")
		}
	case "function_call_arguments.delta":
		d.slotFor(e, "function_call").Append(delta)
	case "function_call_arguments.done":
		d.slotFor(e, "function_call").Settle(e.Arguments)
	case "completed", "incomplete", "failed", "done":
		e.Response.Status = cmp.Or(e.Response.Status, strings.TrimPrefix(e.Type, "response."))
		return d.finish(e.Response)
	}
	return nil
}

// find returns the slot of an item. Copilot changes an item's id with each
// event and llama.cpp sends no index, so either will do, or else the latest of its type.
func (d *decoder) find(index *int, it item) *slot {
	for _, s := range slices.Backward(d.slots) {
		switch {
		case s.item.Type != it.Type:
		case it.CallID != "" && s.item.CallID != "":
			if it.CallID == s.item.CallID && (index == nil || s.index == nil || *index == *s.index) {
				return s
			}
		case index != nil && s.index != nil:
			if *index == *s.index {
				return s
			}
		case it.ID == "" || s.item.ID == "" || it.ID == s.item.ID:
			return s
		}
	}
	return nil
}

func (d *decoder) slotFor(e *event, kind string) *slot {
	it := item{Type: kind, ID: e.ItemID}
	if s := d.find(e.OutputIndex, it); s != nil {
		return s
	}
	return d.open(e.OutputIndex, it)
}

// open starts an item, or returns nil for a type that has no block.
func (d *decoder) open(index *int, it item) *slot {
	var content ai.Content
	switch it.Type {
	case "message":
		content = ai.Text{}
	case "reasoning":
		content = ai.Thinking{}
	case "function_call":
		content = ai.ToolCall{ID: strings.TrimSuffix(it.CallID+"|"+it.ID, "|"), Name: it.Name, Namespace: it.Namespace}
	default:
		return nil
	}
	s := &slot{Block: d.reply.Open(content), index: index, item: it}
	d.slots = append(d.slots, s)
	return s
}

// hasBlock is false for the items of the provider's own tools, whose members differ.
func hasBlock(kind string) bool {
	return kind == "message" || kind == "reasoning" || kind == "function_call"
}

func (d *decoder) item(index *int, data json.RawMessage, done bool) error {
	var it item
	if kind, _ := jsonx.Tag(data, "type"); !hasBlock(kind) {
		return nil
	} else if err := wire.Unmarshal(data, &it); err != nil {
		return err
	}
	s := d.find(index, it)
	if s == nil || !done && (s.done || it.ID == "" || it.ID != s.item.ID) {
		s = d.open(index, it)
	}
	if s.Settle(it.text()); done {
		s.complete(it, data)
	}
	return nil
}

func (s *slot) complete(it item, data json.RawMessage) {
	switch it.Type {
	case "reasoning":
		s.Sign(string(data))
	case "message":
		s.Sign(string(jsonx.Must(textSignature{Version: 1, ID: it.ID, Phase: it.Phase})))
	default:
		s.Name(it.Name)
	}
	s.item, s.done = it, true
	s.Close()
}

func (d *decoder) finish(r response) error {
	d.reply.Identify(r.ID, r.Model)
	u, cache := r.Usage, r.Usage.InputDetails
	d.reply.SetUsage(ai.Usage{
		Input: u.Input - cache.Cached - cache.CacheWrite, Output: u.Output, Reasoning: u.OutputDetails.Reasoning,
		CacheRead: cache.Cached, CacheWrite: cache.CacheWrite,
	})
	if err := d.reconcile(r.Output); err != nil {
		return err
	}
	d.reply.Message.RawStopReason = strings.TrimSuffix(r.Status+"."+r.Incomplete.Reason, ".")
	switch {
	case wire.IsError(r.Error):
		return wire.ServerError(r.Error)
	case r.Status == "failed" || r.Status == "cancelled":
		return reply.Transient("The provider returned error " + r.Status + " before the reply was complete")
	case r.Status == "incomplete" && r.Incomplete.Reason == "content_filter":
		return &reply.Error{Message: "The provider stopped the reply: " + r.Incomplete.Reason}
	case r.Status == "incomplete":
		d.reply.Message.StopReason = ai.StopLength
	}
	d.ended = true
	return io.EOF
}

// reconcile takes from the final output what the stream left out: all of it from
// a server that does not stream, the calls from a gateway, the encrypted
// reasoning from Azure. Items pair up by their order, as some servers change their ids.
func (d *decoder) reconcile(output []json.RawMessage) error {
	streamed, passed := map[string][]*slot{}, map[string]int{}
	for _, s := range d.slots {
		streamed[s.item.Type] = append(streamed[s.item.Type], s)
	}
	for _, data := range output {
		kind, _ := jsonx.Tag(data, "type")
		if !hasBlock(kind) {
			continue
		}
		var it item
		if err := wire.Unmarshal(data, &it); err != nil && len(streamed[kind]) == 0 {
			return err
		} else if err == nil {
			d.fillIn(streamed[kind], passed[kind], it, data)
		}
		passed[kind]++
	}
	return nil
}

// fillIn takes the nth item of its type in the final output, given those of the type that were streamed.
func (d *decoder) fillIn(streamed []*slot, n int, it item, data json.RawMessage) {
	var s *slot
	switch {
	case len(streamed) == 0, n >= len(streamed) && it.Type == "function_call" && d.find(nil, it) == nil:
		s = d.open(nil, it)
	case it.Encrypted != "":
		if s = d.find(nil, it); s == nil || s.item.Encrypted != "" {
			return
		}
	case n < len(streamed) && !streamed[n].done:
		s = streamed[n]
	default:
		return
	}
	s.Settle(it.text())
	s.complete(it, data)
}

func (d *decoder) End(readErr error) error {
	if !d.ended {
		return wire.Cut(readErr)
	}
	return nil
}
