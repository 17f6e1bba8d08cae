package aitest

import (
	"cmp"
	"encoding/json"
	"maps"
	"strconv"

	"github.com/tau/tau/ai"
)

// signature stands in for a provider's signature of reasoning that was planned without one.
const signature = "c2lnbmVk"

// ending picks a protocol's name for the way that the reply ends.
func (r Reply) ending(normal, calls, truncated string) string {
	switch {
	case r.Truncated:
		return truncated
	case len(r.Content.ToolCalls()) > 0:
		return calls
	}
	return normal
}

func promptTokens(u ai.Usage) int { return u.Input + u.CacheRead + u.CacheWrite }

type completions struct{ send }

func (c completions) delta(delta object) {
	c.send(object{"id": "reply", "choices": []object{{"index": 0, "delta": delta}}})
}

func (c completions) start() { c.delta(object{"role": "assistant"}) }

func (c completions) block(index int, content ai.Content) {
	if call, ok := content.(ai.ToolCall); ok {
		c.delta(object{"tool_calls": []object{{"index": index, "id": call.ID, "type": "function", "function": object{"name": call.Name}}}})
	}
	_, text := split(content)
	for piece := range pieces(text) {
		switch content.(type) {
		case ai.Text:
			c.delta(object{"content": piece})
		case ai.Thinking:
			c.delta(object{"reasoning_content": piece})
		case ai.ToolCall:
			c.delta(object{"tool_calls": []object{{"index": index, "function": object{"arguments": piece}}}})
		}
	}
}

func (c completions) end(r Reply) {
	c.send(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": r.ending("stop", "tool_calls", "length")}}})
	c.send(object{"choices": []object{}, "usage": object{
		"prompt_tokens": promptTokens(r.Usage), "completion_tokens": r.Usage.Output,
		"prompt_tokens_details": object{"cached_tokens": r.Usage.CacheRead, "cache_write_tokens": r.Usage.CacheWrite},
	}})
	c.send(nil)
}

type anthropic struct{ send }

func (a anthropic) start() {
	a.send(object{"type": "message_start", "message": object{"id": "reply", "role": "assistant", "content": []object{}, "usage": object{}}})
}

func (a anthropic) block(index int, content ai.Content) {
	start, kind, member := object{"type": "text", "text": ""}, "text_delta", "text"
	switch block := content.(type) {
	case ai.Thinking:
		start, kind, member = object{"type": "thinking", "thinking": ""}, "thinking_delta", "thinking"
	case ai.ToolCall:
		start, kind, member = object{"type": "tool_use", "id": block.ID, "name": block.Name, "input": object{}}, "input_json_delta", "partial_json"
	}
	delta := func(delta object) { a.send(object{"type": "content_block_delta", "index": index, "delta": delta}) }
	a.send(object{"type": "content_block_start", "index": index, "content_block": start})
	_, text := split(content)
	for piece := range pieces(text) {
		delta(object{"type": kind, member: piece})
	}
	if thinking, ok := content.(ai.Thinking); ok {
		delta(object{"type": "signature_delta", "signature": cmp.Or(thinking.Signature, signature)})
	}
	a.send(object{"type": "content_block_stop", "index": index})
}

func (a anthropic) end(r Reply) {
	a.send(object{"type": "message_delta", "delta": object{"stop_reason": r.ending("end_turn", "tool_use", "max_tokens")}, "usage": object{
		"input_tokens": r.Usage.Input, "output_tokens": r.Usage.Output,
		"cache_read_input_tokens": r.Usage.CacheRead, "cache_creation_input_tokens": r.Usage.CacheWrite,
	}})
	a.send(object{"type": "message_stop"})
}

type responses struct{ send }

func (r responses) start() {
	r.send(object{"type": "response.created", "response": object{"id": "reply"}})
}

func (r responses) block(index int, content ai.Content) {
	_, text := split(content)
	n := strconv.Itoa(index)
	item, kind := object{"type": "message", "id": "msg_" + n, "role": "assistant"}, "output_text"
	whole := object{"content": []object{{"type": "output_text", "text": text}}}
	switch block := content.(type) {
	case ai.Thinking:
		item, kind = object{"type": "reasoning", "id": "rs_" + n}, "reasoning_summary_text"
		whole = object{"summary": []object{{"type": "summary_text", "text": text}}, "encrypted_content": cmp.Or(block.Signature, signature)}
	case ai.ToolCall:
		item, kind = object{"type": "function_call", "id": "fc_" + n, "call_id": block.ID, "name": block.Name}, "function_call_arguments"
		whole = object{"arguments": text}
	}
	r.send(object{"type": "response.output_item.added", "output_index": index, "item": item})
	for piece := range pieces(text) {
		r.send(object{"type": "response." + kind + ".delta", "output_index": index, "item_id": item["id"], "delta": piece})
	}
	maps.Copy(item, whole)
	r.send(object{"type": "response.output_item.done", "output_index": index, "item": item})
}

func (r responses) end(reply Reply) {
	status, u := reply.ending("completed", "completed", "incomplete"), reply.Usage
	response := object{"id": "reply", "status": status, "usage": object{
		"input_tokens": promptTokens(u), "output_tokens": u.Output,
		"input_tokens_details": object{"cached_tokens": u.CacheRead, "cache_write_tokens": u.CacheWrite},
	}}
	if reply.Truncated {
		response["incomplete_details"] = object{"reason": "max_output_tokens"}
	}
	r.send(object{"type": "response." + status, "response": response})
}

type gemini struct{ send }

func (g gemini) part(part object) {
	g.send(object{"responseId": "reply", "candidates": []object{{"content": object{"role": "model", "parts": []object{part}}}}})
}

func (gemini) start() {}

func (g gemini) block(_ int, content ai.Content) {
	_, text := split(content)
	if call, ok := content.(ai.ToolCall); ok {
		var args any = text // the protocol has no way to send broken JSON but as a string
		if json.Valid(call.Arguments) {
			args = call.Arguments
		}
		g.part(object{"functionCall": object{"id": call.ID, "name": call.Name, "args": args}, "thoughtSignature": cmp.Or(call.ThoughtSignature, signature)})
		return
	}
	_, thought := content.(ai.Thinking)
	for piece := range pieces(text) {
		g.part(object{"text": piece, "thought": thought})
	}
}

func (g gemini) end(r Reply) {
	g.send(object{
		"candidates":    []object{{"finishReason": r.ending("STOP", "STOP", "MAX_TOKENS")}},
		"usageMetadata": object{"promptTokenCount": promptTokens(r.Usage), "cachedContentTokenCount": r.Usage.CacheRead, "candidatesTokenCount": r.Usage.Output},
	})
}
