package provider_test

import (
	"io"
	"net/http"
	"testing"
)

// Gateways translate between protocols, and leave out, repeat and mistype parts of the stream as they do.

func TestMembersOfTheWrongType(t *testing.T) {
	for api, body := range map[string]string{
		chat:   `{"id":7,"error":"","choices":[{"delta":{"content":"hi"},"finish_reason":"stop"}],"usage":{"prompt_tokens":100.0,"completion_tokens":"9","prompt_tokens_details":[]}}`,
		claude: `{"type":"message","id":7,"error":{},"content":[{"type":"text","text":"hi"}],"usage":{"input_tokens":1e2,"output_tokens":"9"}}`,
		openAI: `{"object":"response","id":7,"error":{"code":0,"message":""},"output":[{"type":"message","content":{"text":"hi"}}],"usage":{"input_tokens":100.0,"output_tokens":"9"}}`,
		gemini: `{"responseId":7,"error":false,"candidates":[{"content":{"parts":[{"text":"hi"}]},"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":"100","candidatesTokenCount":9.0}}`,
	} {
		reply := answer(t, api, body)
		if describe(reply) != "hi | stop" || reply.ResponseID != "7" || reply.Usage.Input != 100 || reply.Usage.Output != 9 {
			t.Errorf("%s: got %+v", api, reply)
		}
	}
}

func TestNothingOfAReplyIsLostOrDoubled(t *testing.T) {
	const (
		chatHi  = `{"choices":[{"delta":{"content":"hi"}}]}`
		endTurn = `{"type":"message_delta","delta":{"stop_reason":"end_turn"}}`
		textHi  = `{"type":"response.output_text.delta","output_index":0,"item_id":"m","delta":"hi"}`
		message = `{"type":"message","id":"m","content":[{"text":"hi"}]}`
		call    = `{"type":"function_call","id":"f","call_id":"c","name":"a","arguments":"{\"n\":1}"}`
		called  = `a{"n":1} | toolUse`
	)
	start := func(block string) string { return `{"type":"content_block_start","content_block":` + block + `}` }
	delta := func(delta string) string { return `{"type":"content_block_delta","delta":` + delta + `}` }
	item := func(step, item string) string {
		return `{"type":"response.output_item.` + step + `","output_index":0,"item":` + item + `}`
	}
	completed := func(items string) string {
		return `{"type":"response.completed","response":{"output":[` + items + `]}}`
	}
	for name, c := range map[string]struct{ api, body, want string }{
		"digits as a number":     {chat, deltas(`{"content":"a"}`, `{"content":42}`), "a42 | stop"},
		"the message again":      {chat, sse(chatHi, `{"choices":[{"message":{"content":"hi","tool_calls":[{"function":{"name":"a","arguments":{"n":1}}}]}}]}`), "hi | " + called},
		"beside an empty delta":  {chat, `{"choices":[{"delta":{},"message":{"content":"hi"},"finish_reason":"stop"}]}`, "hi | stop"},
		"cut in the usage":       {chat, sse(chatHi, `{"choices":[{"finish_reason":"stop"}]}`, `{"usage":{"pro`), "hi | stop"},
		"a stop after the limit": {chat, sse(chatHi, `{"choices":[{"finish_reason":"MAX_TOKENS"}]}`) + deltas(), "hi | length"},

		"no start":          {claude, sse(delta(`{"text":"hi"}`), endTurn), "hi | stop"},
		"the wrong start":   {claude, sse(start(`{"type":"thinking"}`), delta(`{"thinking":"hm"}`), delta(`{"text":"hi"}`), endTurn), "~hm | hi | stop"},
		"no stop":           {claude, sse(start(`{"type":"tool_use","name":"a","input":{"n":1}}`), endTurn), called},
		"OpenAI's word":     {claude, sse(delta(`{"text":"hi"}`), `{"type":"message_delta","delta":{"stop_reason":"length"}}`), "hi | length"},
		"null for no input": {claude, sse(start(`{"type":"text","input":null}`), endTurn), " | stop"},

		"a call only at the end":    {openAI, sse(textHi, completed(message+","+call)), "hi | " + called},
		"arguments only at the end": {openAI, sse(item("added", `{"type":"function_call","name":"a"}`), completed(call)), called},
		"text only when done":       {openAI, sse(`{"type":"response.output_text.done","text":"hi"}`, completed("")), "hi | stop"},
		"added twice":               {openAI, sse(item("added", call), item("added", call), item("done", call), completed(call)), called},
		"added late":                {openAI, sse(textHi, item("added", message), item("done", message), completed(message)), "hi | stop"},
		"new ids at the end":        {openAI, sse(item("done", call), completed(`{"type":"function_call","id":"g","call_id":"d","name":"a"}`)), called},
		"arguments as an object":    {openAI, sse(completed(`{"type":"function_call","name":"a","arguments":{"n":1}}`)), called},
	} {
		if reply := answer(t, c.api, c.body); describe(reply) != c.want {
			t.Errorf("%s: got %s %s", name, describe(reply), reply.ErrorMessage)
		}
	}
}

func TestAResponseThatStaysOpenEnds(t *testing.T) {
	for name, c := range map[string]struct {
		api, body, want string
		status          int
	}{
		"chat":    {chat, sse(`{"choices":[{"delta":{"content":"hi"},"finish_reason":"stop"}]}`), "hi | stop", http.StatusOK},
		"Gemini":  {gemini, sse(`{"candidates":[{"content":{"parts":[{"text":"hi"}]},"finishReason":"STOP"}]}`), "hi | stop", http.StatusOK},
		"refusal": {claude, `{"error":"bad key"}`, "error401 bad key", http.StatusUnauthorized},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			reply := complete(t, newRequest(c.api, serve(t, func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice that the client has gone
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
				w.(http.Flusher).Flush()
				<-r.Context().Done()
			})))
			if got := describe(reply) + reply.ErrorMessage; got != c.want {
				t.Errorf("got %s", got)
			}
		})
	}
}
