package provider_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
)

// TestRealModel talks to llama.cpp in each protocol that it speaks. Start it with testdata/realmodel/serve.
func TestRealModel(t *testing.T) {
	url := os.Getenv("TAU_REAL_MODEL_URL")
	if url == "" {
		t.Skip("opt in by setting TAU_REAL_MODEL_URL; see docs/protocols.md")
	}
	weather := ai.Tool{
		Name: "get_weather", Description: "Gets the weather in a city.",
		Parameters: []byte(`{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`),
	}
	// A small model seldom thinks of a tool by itself, so the history shows it some examples.
	lesson := []ai.Message{&ai.SystemMessage{ToolsAdded: []ai.Tool{weather}}}
	for _, city := range []string{"Rome", "Oslo"} {
		lesson = append(lesson, user("What is the weather in "+city+"?"),
			said("other", ai.ToolCall{ID: city, Name: weather.Name, Arguments: []byte(`{"city":"` + city + `"}`)}),
			result(city, ai.Text{Text: "rainy"}), said("other", ai.Text{Text: "It is rainy in " + city + "."}))
	}
	for _, api := range []string{chat, claude, openAI} {
		ask := func(t *testing.T, messages ...ai.Message) *ai.AssistantMessage {
			req := newRequest(api, url+"/v1", messages...)
			req.Model.Reasoning, req.MaxTokens = false, 48
			reply := complete(t, req)
			t.Logf("%s %s (%d tokens in, %d cached, %d out)", describe(reply), reply.ErrorMessage, reply.Usage.Input, reply.Usage.CacheRead, reply.Usage.Output)
			return reply
		}
		t.Run(api, func(t *testing.T) {
			messages := append(lesson[:len(lesson):len(lesson)], user("What is the weather in Paris?"))
			reply := ask(t, messages...)
			if !strings.Contains(describe(reply), "Paris") || reply.StopReason != ai.StopToolUse || reply.Usage.Output == 0 {
				t.Fatal("want a call about Paris")
			}
			reply = ask(t, append(messages, reply, result(reply.Content.ToolCalls()[0].ID, ai.Text{Text: "sunny"}))...)
			contains(t, reply.Content.Text(), "sunny")
			if failure := ask(t, user(strings.Repeat("word ", 10_000))).Failure; failure == nil || failure.Kind != ai.FailureOverflow {
				t.Errorf("a full context gave %+v", failure)
			}
		})
	}
}
