package provider_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
)

func TestALeadingThinkBlockIsReasoningHoweverItIsCut(t *testing.T) {
	for text, want := range map[string][2]string{
		"\n<think>\na < b</think>\n\nyes </think>": {"a < b", "yes </think>"},
		"<think>\n\n</think>\n\nyes":               {"", "yes"},
		"<think>cut at </thi":                      {"cut at </thi", ""},
		"Write <think> and </think>.":              {"", "Write <think> and </think>."},
		" <thin":                                   {"", " <thin"},
	} {
		for size := 1; size <= len(text); size++ {
			var events []string
			for part := range slices.Chunk([]byte(text), size) {
				events = append(events, fmt.Sprintf(`{"choices":[{"delta":{"content":%s}}]}`, jsonx.Must(string(part))))
			}
			reply := answer(t, chat, sse(append(events, "[DONE]")...)) // it needs no finish reason
			got := [2]string{"", reply.Content.Text()}
			if thinking, ok := reply.Content[0].(ai.Thinking); ok {
				got[0] = thinking.Thinking
			}
			if got != want || reply.StopReason != ai.StopEnd {
				t.Fatalf("%q in pieces of %d gave %q and %s", text, size, got, reply.StopReason)
			}
		}
	}
}
