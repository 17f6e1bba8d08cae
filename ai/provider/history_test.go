package provider_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/dev/testenv"
)

// anyMessage draws what sessions can hold, good and bad.
func anyMessage(api string) *rapid.Generator[ai.Message] {
	id := rapid.SampledFrom([]string{"", "a", "b", "a|fc_1", "functions.read:0", strings.Repeat("x", 100)})
	block := rapid.Custom(func(t *rapid.T) ai.Content {
		return rapid.SampledFrom([]ai.Content{
			ai.Text{Text: "text"}, ai.Text{Text: " "}, ai.Text{Text: "bad \xff"}, png, ai.Image{}, ai.UnknownContent(`{"type":"new"}`),
			ai.Thinking{Thinking: "hm"}, ai.Thinking{Signature: "s"}, readCall(id.Draw(t, "id")),
			ai.ToolCall{ID: id.Draw(t, "id"), Name: "no such.tool", Arguments: []byte(`{"a":"\ud800"}`)}, ai.ToolCall{Arguments: []byte(`[`)},
		}).Draw(t, "block")
	})
	return rapid.Custom(func(t *rapid.T) ai.Message {
		content := rapid.SliceOfN(block, 0, 3).Draw(t, "content")
		failed := said(api, content...)
		failed.StopReason = ai.StopAborted
		return rapid.SampledFrom([]ai.Message{
			&ai.UserMessage{Content: content}, said(api, content...), said("other", content...), failed,
			result(id.Draw(t, "id"), content...), &ai.SystemMessage{Content: "More rules."},
		}).Draw(t, "message")
	})
}

func TestTheCacheNeverChangesARequest(t *testing.T) {
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		api := rapid.SampledFrom(allAPIs()).Draw(t, "api")
		p, req := newProvider(), newRequest(api, nowhere)
		for range 8 {
			keep := len(req.Messages)
			if rapid.IntRange(0, 3).Draw(t, "branches") == 0 {
				keep = rapid.IntRange(0, keep).Draw(t, "keep")
			}
			req.Messages = append(req.Messages[:keep], rapid.SliceOfN(anyMessage(api), 0, 3).Draw(t, "more")...)
			req.Model.Compat = fmt.Appendf(nil, `{"supportsMidConvoSystemMessages":%t}`, keep > 4)
			got, want := payload(t, p, req), payload(t, newProvider(), req)
			if got != want || !utf8.ValidString(got) || strings.Contains(got, "ud800") {
				t.Fatalf("with the cache:\n%s\nwithout:\n%s", got, want)
			}
		}
	})
}

// Anthropic's rules are the strictest that are documented.
func TestAnyHistoryBecomesOneThatAnthropicAccepts(t *testing.T) {
	plain := regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		var body struct {
			Messages []struct {
				Role    string
				Content []struct {
					Type, Text, ID, Name, Signature string
					Answers                         string `json:"tool_use_id"`
					Input                           map[string]any
				}
			}
		}
		sent := payload(t, newProvider(), newRequest(claude, nowhere, rapid.SliceOfN(anyMessage(claude), 1, 12).Draw(t, "messages")...))
		require := func(ok bool, rule string) {
			if !ok {
				t.Fatalf("%s: %s", rule, sent)
			}
		}
		require(json.Unmarshal([]byte(sent), &body) == nil, "the shape is right")
		var waiting, seen []string
		previous := "assistant"
		for _, message := range body.Messages {
			require(len(message.Content) > 0, "no message is empty")
			require(message.Role == "user" || previous == "user", "each reply follows the user")
			var calls, answers []string
			for i, block := range message.Content {
				switch block.Type {
				case "text":
					require(strings.TrimSpace(block.Text) != "", "no text is blank")
				case "thinking":
					require(block.Signature != "" && i < len(message.Content)-1, "thinking is signed and not last")
				case "tool_use":
					require(plain.MatchString(block.ID) && plain.MatchString(block.Name) && block.Input != nil && !slices.Contains(seen, block.ID), "calls are valid")
					calls, seen = append(calls, block.ID), append(seen, block.ID)
				case "tool_result":
					answers = append(answers, block.Answers)
				}
			}
			require(slices.Equal(answers, waiting), "results answer the calls, in order")
			waiting, previous = calls, message.Role
		}
		require(previous == "user", "the user speaks last")
	})
}

func TestEachRequestStartsWithTheOneBefore(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		p, req := newProvider(), newRequest(api, nowhere, &ai.SystemMessage{Content: "Rules.", ToolsAdded: []ai.Tool{{Name: "read"}}}, user("go"))
		req.CacheRetention = "none" // cache marks move to the end
		before := ""
		for range 4 {
			now := payload(t, p, req)
			if !strings.HasPrefix(now, strings.TrimSuffix(before, "]}")) {
				t.Fatalf("%s\ndoes not start with\n%s", now, before)
			}
			before, req.Messages = now, append(req.Messages, said(api, readCall("same")), result("same", ai.Text{Text: "ok"}))
		}
	})
}

func TestChangesToTheSystemPrompt(t *testing.T) {
	req := newRequest(chat, nowhere,
		&ai.SystemMessage{Sections: ai.Sections{{Name: "style", Text: "Be terse."}}, ToolsAdded: []ai.Tool{{Name: "old"}}}, user("q"),
		&ai.SystemMessage{Sections: ai.Sections{{Name: "style", Text: "Be warm."}}, ToolsAdded: []ai.Tool{{Name: "new"}}, ToolsRemoved: []ai.ToolReference{{Name: "old"}}})
	contains(t, payload(t, newProvider(), req), `[{"role":"system","content":"Be warm."}`, "!terse", `"new"`, `!"old"`, `"parameters":{"type":"object","properties":{}}`)
	req.Model.Compat = []byte(`{"supportsMidConvoSystemMessages":true}`)
	contains(t, payload(t, newProvider(), req), `[{"role":"system","content":"Be terse."}`, `Be warm."}]}`, `"new"`, `!"old"`)
}

func TestASchemaOfAlternativesBecomesOneObject(t *testing.T) {
	schema := `{"anyOf":[{"properties":{"a":{"type":"string"}}},{"properties":{"b":{"anyOf":[]}}}]}`
	req := newRequest(claude, nowhere, &ai.SystemMessage{ToolsAdded: []ai.Tool{{Name: "t", Parameters: []byte(schema)}}}, user("q"))
	contains(t, payload(t, newProvider(), req), `"input_schema":{"type":"object","properties":{"a":{"type":"string"},"b":{}}}`)
}

func TestImagesThatWouldBeRefusedBecomeNotes(t *testing.T) {
	send := func(change func(*ai.Model), images ...ai.Image) string {
		req := newRequest(claude, nowhere)
		for _, image := range images {
			req.Messages = append(req.Messages, ai.NewUserMessage("look", image))
		}
		change(req.Model)
		return payload(t, newProvider(), req)
	}
	asItIs := func(*ai.Model) {}
	contains(t, send(func(m *ai.Model) { m.Input = nil }, png), "cannot see images", "!base64")
	contains(t, send(asItIs, ai.Image{MimeType: "image/jpeg", Data: png.Data}), "image/png", "!image/jpeg")
	contains(t, send(asItIs, ai.Image{MimeType: "image/svg+xml", Data: "PHN2Zz4="}), "not a PNG", "!base64")
	contains(t, send(asItIs, ai.Image{MimeType: "image/png", Data: strings.Repeat("A", 6<<20)}), "too large", "!base64")
	limited := func(m *ai.Model) {
		m.Extra = map[string]json.RawMessage{"inputLimits": []byte(`{"images":{"maxPerRequest":4}}`)}
	}
	for count, kept := range map[int]int{4: 4, 5: 3, 6: 4} {
		if got := strings.Count(send(limited, slices.Repeat([]ai.Image{png}, count)...), "base64"); got != kept {
			t.Errorf("%d of %d images were sent", got, count)
		}
	}
}

// BenchmarkToolLoop is a conversation of 300 turns that each read 2 KB, with the server's work included.
func BenchmarkToolLoop(b *testing.B) {
	stream := deltas(piece(`"index":0,"id":"x",`, "read", `{"path":"f"}`))
	url := serve(b, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, stream)
	})
	file := ai.Text{Text: strings.Repeat("a line of source 12\n", 100)}
	b.ReportAllocs()
	for b.Loop() {
		p, req := newProvider(), newRequest(chat, url)
		for range 300 {
			req.Messages = append(req.Messages, ai.Complete(b.Context(), p, req), result("x", file))
		}
	}
}
