package provider_test

import (
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/tau/tau/ai"
)

func TestSpentQuotasAreNotRetried(t *testing.T) {
	google := func(quota string) string {
		return `{"error":{"code":429,"message":"You exceeded your current quota.","status":"RESOURCE_EXHAUSTED","details":[
			{"violations":[{"quotaId":"` + quota + `"}]},{"retryDelay":"20s"}]}}`
	}
	reset := time.Unix(4_000_000_000, 0).Format("2 Jan 2006 15:04")
	for body, want := range map[string]struct {
		kind ai.FailureKind
		text string
	}{
		`{"error":{"code":"1308","message":"已达到 5 小时的使用上限。"}}`:                            {ai.FailurePermanent, "(1308)"},
		`{"error":{"code":1310,"message":"Weekly/Monthly Limit Exhausted"}}`:              {ai.FailurePermanent, "(1310)"},
		`{"error":{"code":"1113","message":"您的账户已欠费"}}`:                                   {ai.FailurePermanent, "(1113)"},
		`{"error":{"code":"1302","message":"High concurrency, request 1308"}}`:            {ai.FailureTransient, "(1302)"},
		`{"error":{"message":"Rate limit exceeded: free-models-per-day"}}`:                {ai.FailurePermanent, "per-day"},
		google("GenerateRequestsPerDayPerProjectPerModel-FreeTier"):                       {ai.FailurePermanent, "PerDay"},
		google("GenerateRequestsPerMinutePerProjectPerModel"):                             {ai.FailureTransient, "quota"},
		`{"error":{"type":"usage_limit_reached","message":"No","resets_at":4000000000}}`:  {ai.FailurePermanent, "resets at " + reset},
		`{"error":{"type":"usage_limit_reached","message":"No","resets_in_seconds":600}}`: {ai.FailurePermanent, "resets at "},
	} {
		reply := complete(t, newRequest(chat, serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusTooManyRequests)
			_, _ = io.WriteString(w, body)
		})))
		if contains(t, reply.ErrorMessage, want.text); reply.Failure.Kind != want.kind {
			t.Errorf("%s is of kind %d", reply.ErrorMessage, reply.Failure.Kind)
		}
	}
}

func TestAFailedSchemaFailsTheReply(t *testing.T) {
	for api, body := range map[string]string{
		claude: sse(`{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"a","name":"read","input":{"path":"f"}}}`,
			`{"type":"content_block_stop","index":0}`, `{"type":"message_delta","delta":{"stop_reason":"schema_enforcement_failed"}}`, `{"type":"message_stop"}`),
		bedrock: frames("messageStop", `{"stopReason":"schema_enforcement_failed"}`),
	} {
		if reply := answer(t, api, body); !reply.Failed() || reply.Failure.Kind != ai.FailureTransient {
			t.Errorf("%s: %s", api, describe(reply))
		}
	}
}

func TestGeminiWithoutAVersionGetsALevel(t *testing.T) {
	for id, member := range map[string]string{"gemini-helium": "thinkingLevel", "models/gemini-flash-latest": "thinkingLevel", "gemini-2.5-flash": "thinkingBudget"} {
		req := newRequest(gemini, nowhere)
		req.Model.ID, req.Thinking = id, ai.ThinkingHigh
		contains(t, payload(t, newProvider(), req), member)
	}
}

func TestExtraContentGoesBackAsItCame(t *testing.T) {
	for _, extra := range []string{`{"google":{"thought_signature":"s"}}`, `{"vertex":{"thought_signature":"s"}}`, `{"google":{"thought_signature":"s","n":1},"gate":[2]}`} {
		reply := answer(t, chat, sse(
			`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"read"},"extra_content":`+extra+`}]}}]}`,
			`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"{}"},"extra_content":null}]},"finish_reason":"tool_calls"}]}`))
		contains(t, payload(t, newProvider(), newRequest(chat, nowhere, user("go"), reply)), `"extra_content":`+extra)
	}
}

func TestEveryProtocolMendsSchemas(t *testing.T) {
	system := &ai.SystemMessage{ToolsAdded: []ai.Tool{{Name: "t", Parameters: []byte(`{"type":"object","properties":{"rows":{"type":"array"}}}`)}}}
	for _, api := range allAPIs() {
		contains(t, payload(t, newProvider(), newRequest(api, nowhere, system, user("go"))), `"rows":{"type":"array","items":{}}`)
	}
}

func TestAChatGPTPlanGetsOnlyWhatItTakes(t *testing.T) {
	planned := readCall("b")
	planned.Namespace = "tau"
	req := newRequest(openAI, nowhere, &ai.SystemMessage{Content: "Be brief.", ToolsAdded: []ai.Tool{{Name: "read"}}},
		user("go"), said("other", readCall("a")), said(openAI, planned))
	req.Model.Reasoning, req.Temperature, req.CacheRetention = false, new(0.5), "long"
	contains(t, payload(t, newProvider(), req), "!namespace", "temperature", "max_output_tokens", "prompt_cache_retention", `"role":"system"`)
	req.Model.Compat = []byte(`{"chatgptPlan":true}`)
	contains(t, payload(t, newProvider(), req), "!temperature", "!max_output_tokens", "!prompt_cache_retention", `!"role":"system"`,
		`"name":"tau","tools":[{"type":"function","name":"read"`, `"call_id":"a","name":"read","namespace":"tau"`)
}
