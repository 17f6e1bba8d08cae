package provider_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
)

// realRequest is for the Ollama that testdata/realmodel/serve starts.
func realRequest(t *testing.T, api string, messages ...ai.Message) *ai.Request {
	url := os.Getenv("TAU_REAL_MODEL_URL")
	if url == "" {
		t.Skip("opt in by setting TAU_REAL_MODEL_URL; see docs/protocols.md")
	}
	req := newRequest(api, url+"/v1", messages...)
	req.Model.ID, req.Model.Reasoning, req.Model.ContextWindow, req.MaxTokens = "real", false, 8192, 64
	return req
}

func TestRealModelCallsATool(t *testing.T) {
	weather := ai.Tool{
		Name: "get_weather", Description: "Gets the weather in a city.",
		Parameters: []byte(`{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`),
	}
	for _, api := range []string{claude, openAI, chat} {
		t.Run(api, func(t *testing.T) {
			req := realRequest(t, api, &ai.SystemMessage{ToolsAdded: []ai.Tool{weather}}, user("What is the weather in Paris?"))
			req.Temperature = new(0.0)
			reply := complete(t, req)
			if !strings.Contains(describe(reply), "Paris") || reply.StopReason != ai.StopToolUse || reply.Usage.Output == 0 {
				t.Fatalf("want a call about Paris, got %s %s", describe(reply), reply.ErrorMessage)
			}
			req.Messages = append(req.Messages, reply, result(reply.Content.ToolCalls()[0].ID, ai.Text{Text: "sunny"}))
			if reply = complete(t, req); reply.Failed() {
				t.Errorf("the result was refused: %s", reply.ErrorMessage)
			}
			t.Log(describe(reply))
		})
	}
}

func TestRealModelDropsNothing(t *testing.T) {
	for _, window := range []int{8192, 100_000} {
		req := realRequest(t, chat, user(strings.Repeat("word ", 9000)), said(chat, ai.Text{Text: "Noted."}), user("Say hello."))
		req.Model.Provider, req.Model.ContextWindow = "ollama", window
		failure := complete(t, req).Failure
		if failure == nil || failure.Kind != ai.FailureOverflow || window > 8192 && failure.Window != 8192 {
			t.Errorf("a full context of %d gave %+v", window, failure)
		}
	}
}
