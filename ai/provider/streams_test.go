package provider_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv"
)

// deltas returns a whole Chat Completions stream.
func deltas(deltas ...string) string {
	var events []string
	for _, delta := range deltas {
		events = append(events, `{"choices":[{"delta":`+delta+`}]}`)
	}
	return sse(append(events, `{"choices":[{"delta":{},"finish_reason":"stop"}]}`, "[DONE]")...)
}

// piece returns a delta with part of a call. Members holds its index and id, if any.
func piece(members, name, arguments string) string {
	return fmt.Sprintf(`{"tool_calls":[{%s"function":{"name":%q,"arguments":%q}}]}`, members, name, arguments)
}

func TestPiecesOfCallsFindTheirCall(t *testing.T) {
	const one, two = `a{"n":1} | toolUse`, `a{"n":1} | a{"n":2} | toolUse`
	for name, c := range map[string]struct{ stream, want string }{
		"interleaved":          {deltas(piece(`"index":0,"id":"x",`, "a", `{"n"`), piece(`"index":1,"id":"y",`, "a", `{"n"`), piece(`"index":0,`, "", `:1}`), piece(`"index":1,`, "", `:2}`)), two},
		"interleaved by id":    {deltas(piece(`"id":"x",`, "a", `{"n"`), piece(`"id":"y",`, "a", `{"n"`), piece(`"id":"x",`, "", `:1}`), piece(`"id":"y",`, "", `:2}`)), two},
		"no index":             {deltas(piece(`"id":"x",`, "a", `{"n":1}`), piece(`"id":"y",`, "a", `{"n"`), piece("", "", `:2}`)), two},
		"one index":            {deltas(piece(`"index":0,"id":"x",`, "a", `{"n":1}`), piece(`"index":0,"id":"y",`, "a", `{"n":2}`)), two},
		"one id":               {deltas(piece(`"index":0,"id":"x",`, "a", `{"n":1}`), piece(`"index":1,"id":"x",`, "a", `{"n":2}`)), two},
		"one index and one id": {deltas(piece(`"index":0,"id":"x",`, "a", `{"n":1}`), piece(`"index":0,"id":"x",`, "a", `{"n":2}`)), two},
		"no index and no id":   {deltas(piece("", "a", `{"n":1}`), piece("", "a", `{"n":2}`)), two},
		"a new id each piece":  {deltas(piece(`"index":0,"id":"x",`, "a", `{"n"`), piece(`"index":0,"id":"y",`, "", `:1}`)), one},
		"a new index":          {deltas(piece(`"index":0,"id":"x",`, "a", `{"n"`), piece(`"index":1,"id":"x",`, "", `:1}`)), one},
		"the name repeated":    {deltas(piece(`"index":0,`, "a", `{"n"`), piece(`"index":0,`, "a", `:1}`)), one},
		"the name comes late":  {deltas(piece(`"index":0,"id":"x",`, "", `{"n"`), piece(`"index":0,`, "a", `:1}`)), one},
		"the call repeated":    {deltas(piece(`"id":"x",`, "a", `{"n":1}`), piece(`"id":"x",`, "a", `{"n":1}`)), one},
		"repeated and spaced":  {deltas(piece(`"id":"x",`, "a", `{"n":1}`), piece(`"id":"x",`, "a", `{ "n": 1 }`)), one},
		"a line end between":   {deltas(piece(`"index":0,`, "a", "{\"n\":1}\n"), piece(`"index":0,`, "a", `{"n":2}`)), two},
		"new id, same name":    {deltas(piece(`"index":0,"id":"x",`, "a", `{"n"`), piece(`"index":0,"id":"y",`, "a", `:1}`)), one},
		"a new index, no id":   {deltas(piece(`"index":0,"id":"x",`, "a", ""), piece(`"index":1,`, "", `{"n":1}`)), one},
		"the name in pieces":   {deltas(piece(`"index":0,"id":"x",`, "a", ""), piece(`"index":0,`, "b", ""), piece(`"index":0,`, "", `{}`)), "ab{} | toolUse"},
		"types of their own":   {deltas(piece(`"index":"0","id":7,`, "a", `{"n"`), piece(`"index":1.0,"id":8,`, "a", `{"n":2}`), piece(`"index":"0",`, "", `:1}`)), two},
		"no list":              {deltas(`{"tool_calls":{"function":{"name":"a","arguments":"{\"n\":1}"}}}`), one},
		"an object":            {deltas(`{"tool_calls":[{"function":{"name":"a","arguments":{"n":1}}}]}`), one},
		"broken arguments":     {deltas(piece("", "a", `{"n":`)), "a{}the JSON ends before it is complete | toolUse"},
	} {
		reply := answer(t, chat, c.stream)
		if got := describe(reply); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
		if calls := reply.Content.ToolCalls(); calls[0].ID == "" || len(calls) == 2 && calls[0].ID == calls[1].ID {
			t.Errorf("%s: the ids are not distinct: %+v", name, calls)
		}
	}
}

func TestServersThatStrayFromTheStandard(t *testing.T) {
	hi := deltas(`{"content":"hi"}`)
	for name, c := range map[string]struct{ api, body, want string }{
		"CRLF and a BOM":       {chat, "\ufeff" + strings.ReplaceAll(hi, "\n", "\r\n"), "hi | stop"},
		"CR alone":             {chat, strings.ReplaceAll(hi, "\n", "\r"), "hi | stop"},
		"blanks":               {chat, strings.ReplaceAll(hi, "\n\n", "\n \n "), "hi | stop"},
		"no blank lines":       {chat, strings.ReplaceAll(hi, "\n\n", "\n"), "hi | stop"},
		"no space, no end":     {chat, `data:{"choices":[{"delta":{"content":"hi"},"finish_reason":"stop"}]}`, "hi | stop"},
		"data on two lines":    {chat, strings.Replace(hi, `"delta":`, "\ndata: \"delta\":", 1), "hi | stop"},
		"keep-alives":          {chat, ": wait for it\n\ndata: ping\n\nevent: ping\ndata:\n\n" + hi, "hi | stop"},
		"half a character":     {chat, deltas(`{"content":"a\ud83d"}`, `{}`, `{"content":"\uDE42b"}`), "a🙂b | stop"},
		"an escaped backslash": {chat, deltas(`{"content":"\\ud83d"}`), `\ud83d | stop`},
		"Mistral's parts":      {mistral, deltas(`{"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]}]}`, `{"content":"hi"}`), "~hm | hi | stop"},
		"reasoning twice":      {chat, deltas(`{"reasoning":"hm","reasoning_content":"hm","content":null}`, `{"content":"hi"}`), "~hm | hi | stop"},
		"chat, whole":          {chat, `{"choices":[{"message":{"content":"hi","tool_calls":[{"id":"x","function":{"name":"a","arguments":"{}"}}]}}]}`, "hi | a{} | toolUse"},
		"Claude, whole":        {claude, `{"type":"message","content":[{"type":"text","text":"hi"},{"type":"tool_use","id":"x","name":"a","input":{"n":1}}],"stop_reason":"tool_use"}`, `hi | a{"n":1} | toolUse`},
		"Responses, whole":     {openAI, `{"object":"response","status":"completed","error":null,"output":[{"type":"web_search_call"},{"type":"message","content":[{"text":"hi"}]}]}`, "hi | stop"},
		"Gemini's array":       {gemini, `[{"candidates":[{"content":{"parts":[{"text":"h"}]}}]},` + "\n" + `{"candidates":[{"content":{"parts":[{"text":"i"}]},"finishReason":"STOP"}]}]`, "hi | stop"},
		"Copilot's item ids": {openAI, sse(
			`{"type":"response.output_item.added","output_index":0,"item":{"type":"message","id":"1"}}`,
			`{"type":"response.output_text.delta","output_index":0,"item_id":"2","delta":"h"}`,
			`{"type":"response.output_item.done","output_index":0,"item":{"type":"message","id":"3","content":[{"text":"hi"}]}}`,
			`{"type":"response.completed","response":{}}`), "hi | stop"},
	} {
		if reply := answer(t, c.api, c.body); describe(reply) != c.want {
			t.Errorf("%s: got %s %s", name, describe(reply), reply.ErrorMessage)
		}
	}
}

func TestErrorsSentWithStatus200(t *testing.T) {
	half := `{"choices":[{"delta":{"content":"half"}}]}`
	for _, c := range []struct {
		api, body, message string
		kind               ai.FailureKind
	}{
		{chat, `{"error":{"message":"quota exhausted","code":null}}`, "quota exhausted", ai.FailurePermanent},
		{chat, `{"code":401,"msg":"token expired","success":false}`, "401 token expired", ai.FailureAuth},
		{chat, `{"success":false,"errors":[{"code":7003,"message":"No route"}]}`, "No route", ai.FailurePermanent},
		{chat, `{"base_resp":{"status_msg":"out of coins"}}`, "out of coins", ai.FailureTransient},
		{chat, "Error: no model is loaded", "no model is loaded", ai.FailureTransient},
		{chat, sse(half, "[ERROR] the worker died"), "the worker died", ai.FailureTransient},
		{chat, sse(half, `{"message":"the worker died"}`, "[DONE]"), "the worker died", ai.FailurePermanent},
		{chat, `{"error":{"message":"Slow down.","code":"429"}}`, "429 Slow down.", ai.FailureTransient},
		{chat, "upstream connect error\n", "upstream connect error", ai.FailureTransient},
		{chat, "<html>Sign in to the Wi-Fi</html>", "Sign in to the Wi-Fi", ai.FailurePermanent},
		{chat, sse(half) + `error: {"code":400,"message":"the request exceeds the available context size"}`, "context size", ai.FailureOverflow},
		{chat, sse(half, `{"error":{"code":502,"message":"Provider returned error","metadata":{"raw":"boom"}}}`), "502 Provider returned error: boom", ai.FailureTransient},
		{chat, sse(half, `{"choices":[{"finish_reason":"content_filter"}]}`), "content_filter", ai.FailurePermanent},
		{chat, sse(half), "ended before", ai.FailureTransient},
		{claude, sse(`{"type":"message_delta","delta":{"stop_reason":"refusal","stop_details":{"explanation":"no"}}}`), "declined to answer: no", ai.FailurePermanent},
		{openAI, sse(`{"type":"response.failed","response":{"error":{"code":"context_length_exceeded","message":"Too long."}}}`), "Too long.", ai.FailureOverflow},
		{openAI, sse(`{"type":"error","code":"server_error","message":"Sorry."}`), "Sorry. (server_error)", ai.FailureTransient},
		{gemini, sse(`{"candidates":[]}`) + "{\n \"error\": {\n  \"code\": 503, \"message\": \"Busy.\"\n }\n}\n", "503 Busy.", ai.FailureTransient},
		{gemini, sse(`{"promptFeedback":{"blockReason":"SAFETY"}}`), "SAFETY", ai.FailurePermanent},
		{gemini, sse(`{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}`), "MALFORMED", ai.FailureTransient},
		{bedrock, frames("throttlingException", `{"message":"Too many tokens."}`), "Too many tokens.", ai.FailureTransient},
		{bedrock, frames("validationException", `{"message":"Input is too long."}`), "too long", ai.FailureOverflow},
		{bedrock, "\x7f\xff\xff\xff", "more than 64 MiB", ai.FailurePermanent},
	} {
		if reply := answer(t, c.api, c.body); !strings.Contains(reply.ErrorMessage, c.message) || reply.Failure.Kind != c.kind {
			t.Errorf("%q gave %q, %+v", c.body, reply.ErrorMessage, reply.Failure)
		}
	}
}

func TestReasoningIsStoredAsPiDoesAndSentBack(t *testing.T) {
	for _, c := range []struct{ api, stream, stored, replayed string }{
		{chat, deltas(`{"reasoning":"hm"}`, `{"content":"hi"}`), `reasoning`, `"reasoning":"hm"`},
		{chat, deltas(`{"reasoning_text":"hm"}`, `{"content":"hi","reasoning_opaque":"o"}`), `{"field":"reasoning_text","reasoning_opaque":"o"}`, `"reasoning_opaque":"o","reasoning_text":"hm"`},
		{
			chat, deltas(`{"reasoning":"h","reasoning_details":[{"type":"reasoning.text","text":"h"}]}`, `{"reasoning_details":[{"type":"reasoning.text","text":"m","signature":"s"}]}`, `{"content":"hi"}`),
			`[{"signature":"s","text":"hm","type":"reasoning.text"}]`, `"reasoning_details":[{"signature":"s","text":"hm","type":"reasoning.text"}]`,
		},
		{claude, `{"type":"message","content":[{"type":"redacted_thinking","data":"d"},{"type":"text","text":"hi"}],"stop_reason":"end_turn"}`, `d`, `{"type":"redacted_thinking","data":"d"}`},
		{openAI, sse( // Azure gives the encrypted reasoning only at the end
			`{"type":"response.output_item.done","output_index":0,"item":{"type":"reasoning","id":"rs"}}`,
			`{"type":"response.output_text.delta","output_index":1,"delta":"hi"}`,
			`{"type":"response.completed","response":{"output":[{"type":"reasoning","id":"rs","encrypted_content":"e"}]}}`),
			`{"type":"reasoning","id":"rs","encrypted_content":"e"}`, `{"type":"reasoning","id":"rs","encrypted_content":"e"}`},
		{gemini, sse(`{"candidates":[{"content":{"parts":[{"text":"hm","thought":true,"thoughtSignature":"s"},{"text":"hi"},{"text":"","thoughtSignature":"t"}]},"finishReason":"STOP"}]}`), `s`, `{"text":"hi","thoughtSignature":"t"}`},
		{bedrock, frames(
			"contentBlockDelta", `{"delta":{"reasoningContent":{"redactedContent":"YQ=="}}}`, "contentBlockDelta", `{"delta":{"reasoningContent":{"redactedContent":"Yg=="}}}`,
			"contentBlockDelta", `{"contentBlockIndex":1,"delta":{"text":"hi"}}`, "messageStop", `{"stopReason":"end_turn"}`), `YWI=`, `"redactedContent":"YWI="`},
	} {
		reply := answer(t, c.api, c.stream)
		if got := reply.Content[0].(ai.Thinking).Signature; got != c.stored {
			t.Errorf("stored %s, want %s", got, c.stored)
		}
		contains(t, payload(t, newProvider(), newRequest(c.api, nowhere, user("q"), reply, user("more"))), c.replayed)
	}
}

func TestUsageInVendorsForms(t *testing.T) {
	for usage, want := range map[string]ai.Usage{
		`{"prompt_tokens":10,"completion_tokens":-1}`:                                                                     {Input: 10, TotalTokens: 10},
		`{"prompt_tokens":10,"completion_tokens":1e300}`:                                                                  {Input: 10, TotalTokens: 10},
		`{"prompt_tokens":10}}` + "\n" + `data: {"usage":{}`:                                                              {Input: 10, TotalTokens: 10},
		`{"prompt_tokens":10,"completion_tokens":5,"prompt_cache_hit_tokens":4}`:                                          {Input: 6, Output: 5, CacheRead: 4, TotalTokens: 15},
		`{"prompt_tokens":10,"completion_tokens":5,"total_tokens":15,"completion_tokens_details":{"reasoning_tokens":3}}`: {Input: 10, Output: 5, Reasoning: 3, TotalTokens: 15},
		`{"prompt_tokens":10,"completion_tokens":5,"total_tokens":18,"completion_tokens_details":{"reasoning_tokens":3}}`: {Input: 10, Output: 8, Reasoning: 3, TotalTokens: 18},
	} {
		got := answer(t, chat, sse(`{"choices":[{"finish_reason":"stop"}],"usage":`+usage+`}`)).Usage
		if got.Cost = (ai.Cost{}); got != want {
			t.Errorf("%s gave %+v", usage, got)
		}
	}
}

func TestLongEvents(t *testing.T) {
	long := strings.Repeat("x", 3<<20)
	if reply := answer(t, chat, deltas(`{"content":"`+long+`"}`)); reply.Content.Text() != long {
		t.Errorf("got %d bytes: %s", len(reply.Content.Text()), reply.ErrorMessage)
	}
	for _, start := range []string{`data: {"a":"`, `{"a":"`} {
		endless := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			for _, err := io.WriteString(w, start); err == nil; {
				_, err = io.WriteString(w, long)
			}
		})
		contains(t, complete(t, newRequest(chat, endless)).ErrorMessage, "more than 64 MiB")
	}
}

func TestAnyReplyArrivesIntact(t *testing.T) {
	server := aitest.NewServer()
	defer server.Close()
	text := rapid.StringN(1, 40, -1)
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		want := &ai.AssistantMessage{StopReason: ai.StopEnd}
		if rapid.Bool().Draw(t, "thinks") {
			want.Content = append(want.Content, ai.Thinking{Thinking: text.Draw(t, "thinking")})
		}
		want.Content = append(want.Content, ai.Text{Text: text.Draw(t, "text")})
		for _, argument := range rapid.SliceOfN(text, 0, 3).Draw(t, "calls") {
			want.Content, want.StopReason = append(want.Content, aitest.ToolCall("a", string(jsonx.Must(map[string]string{"v": argument})))), ai.StopToolUse
		}
		server.Plan(aitest.Reply{Content: want.Content})
		api := rapid.SampledFrom([]string{chat, claude, openAI, gemini}).Draw(t, "api")
		if got := describe(complete(t, newRequest(api, server.URL))); got != describe(want) {
			t.Fatalf("got %q, want %q", got, describe(want))
		}
	})
}
