package provider_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/base/jsonx"
)

var update = flag.Bool("update", false, "rewrite the requests in testdata")

var modelIDs = map[string]string{
	chat: "gpt-5", mistral: "magistral-medium", claude: "claude-sonnet-4-5", openAI: "gpt-5", azure: "gpt-5", codex: "gpt-5",
	gemini: "gemini-3-flash", vertex: "gemini-2.5-flash", bedrock: "us.anthropic.claude-sonnet-4-5-v1:0",
}

var planned = aitest.Reply{
	Content: ai.Contents{ai.Thinking{Thinking: "Let me look at both."}, ai.Text{Text: "Grüße 你好 🙂"}, readCall("call_a"), readCall("call_b")},
	Usage:   ai.Usage{Input: 100, Output: 10, CacheRead: 50},
}

const plannedInShort = `~Let me look at both. | Grüße 你好 🙂 | read{"path":"f"} | read{"path":"f"} | toolUse`

// plannedStream returns the planned reply as the API streams it.
func plannedStream(t testing.TB, api string) string {
	if api == bedrock {
		return frames(
			"messageStart", `{"role":"assistant"}`,
			"contentBlockDelta", `{"contentBlockIndex":0,"delta":{"reasoningContent":{"text":"Let me look at both."}}}`,
			"contentBlockDelta", `{"contentBlockIndex":0,"delta":{"reasoningContent":{"signature":"c2lnbmVk"}}}`,
			"contentBlockStop", `{"contentBlockIndex":0}`,
			"contentBlockDelta", `{"contentBlockIndex":1,"delta":{"text":"Grüße 你好 🙂"}}`,
			"contentBlockStop", `{"contentBlockIndex":1}`,
			"contentBlockStart", `{"contentBlockIndex":2,"start":{"toolUse":{"toolUseId":"call_a","name":"read"}}}`,
			"contentBlockDelta", `{"contentBlockIndex":2,"delta":{"toolUse":{"input":"{\"path\""}}}`,
			"contentBlockDelta", `{"contentBlockIndex":2,"delta":{"toolUse":{"input":":\"f\"}"}}}`,
			"contentBlockStop", `{"contentBlockIndex":2}`,
			"contentBlockStart", `{"contentBlockIndex":3,"start":{"toolUse":{"toolUseId":"call_b","name":"read"}}}`,
			"contentBlockDelta", `{"contentBlockIndex":3,"delta":{"toolUse":{"input":"{\"path\":\"f\"}"}}}`,
			"contentBlockStop", `{"contentBlockIndex":3}`,
			"messageStop", `{"stopReason":"tool_use"}`,
			"metadata", `{"usage":{"inputTokens":100,"outputTokens":10,"cacheReadInputTokens":50}}`)
	}
	server := aitest.NewServer(planned)
	defer server.Close()
	path := map[string]string{
		chat: "/chat/completions", mistral: "/chat/completions", claude: "/messages",
		openAI: "/responses", azure: "/responses", codex: "/responses", gemini: "/m:streamGenerateContent", vertex: "/m:streamGenerateContent",
	}[api]
	resp, err := http.Post(server.URL+path, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	stream, _ := io.ReadAll(resp.Body)
	return string(stream)
}

// recorder answers every request with a body, and keeps the latest request as text.
type recorder struct {
	url    string
	mu     sync.Mutex
	body   string
	latest string
}

func record(t testing.TB, body string) *recorder {
	r := &recorder{body: body}
	r.url = serve(t, func(w http.ResponseWriter, req *http.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		var text bytes.Buffer
		fmt.Fprintln(&text, req.Method, req.URL.RequestURI())
		_ = req.Header.WriteSubset(&text, map[string]bool{"Accept-Encoding": true, "Content-Length": true, "User-Agent": strings.HasPrefix(req.UserAgent(), "Tau/")})
		sent, _ := io.ReadAll(req.Body)
		_ = json.Indent(&text, sent, "", " ")
		r.latest = strings.ReplaceAll(text.String(), "\r", "") + "\n"
		_, _ = io.WriteString(w, r.body)
	})
	return r
}

func (r *recorder) request() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.latest
}

func (r *recorder) answerWith(body string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.body = body
}

func eachAPI(t *testing.T, test func(t *testing.T, api string)) {
	for _, api := range allAPIs() {
		t.Run(api, func(t *testing.T) { test(t, api) })
	}
}

// The reply is stored and read back, as in a session, and goes to the server
// again with results, images and the leavings of another model.
func TestRoundTrip(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		server := record(t, plannedStream(t, api))
		req := newRequest(api, server.url,
			&ai.SystemMessage{Content: "Be brief.", ToolsAdded: []ai.Tool{{Name: "read", Description: "Reads.", Parameters: []byte(`{"type":"object"}`)}}},
			ai.NewUserMessage("What is this?", png),
			said("other", ai.Thinking{Thinking: "foreign", Signature: "x"}, readCall("a.b:0|item")),
			user("Go on."))
		req.Model.ID, req.Thinking, req.SessionID = modelIDs[api], ai.ThinkingMedium, "session-1"
		reply := complete(t, req)
		if got := describe(reply); got != plannedInShort {
			t.Fatalf("got %s %s", got, reply.ErrorMessage)
		}
		if u := reply.Usage; u.Input != 100 || u.Output != 10 || u.CacheRead != 50 || u.TotalTokens != 160 || math.Abs(u.Cost.Total-120e-6) > 1e-12 {
			t.Errorf("usage %+v", u)
		}
		stored, err := ai.DecodeMessage(jsonx.Must(reply))
		if err != nil {
			t.Fatal(err)
		}
		calls := reply.Content.ToolCalls()
		failure := result(calls[1].ID, ai.Text{Text: "No such file."}, png)
		failure.IsError = true
		req.Messages = append(req.Messages, stored, failure, result(calls[0].ID, ai.Text{Text: "A picture."}, png))
		complete(t, req)
		compareWithFile(t, filepath.Join("testdata", api+".txt"), server.request())
	})
}

func compareWithFile(t *testing.T, path, got string) {
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(want), "\r", "") != got {
		t.Errorf("the request differs from %s (%v); see how with -update:\n%s", path, err, got)
	}
}

func TestAStreamCutAnywhereIsWholeOrWorthRetrying(t *testing.T) {
	eachAPI(t, func(t *testing.T, api string) {
		stream, server := plannedStream(t, api), record(t, "")
		for cut := 0; cut < len(stream); cut += 23 {
			server.answerWith(stream[:cut])
			reply := complete(t, newRequest(api, server.url))
			if describe(reply) != plannedInShort && (reply.Failure == nil || reply.Failure.Kind != ai.FailureTransient) {
				t.Fatalf("cut at %d: %s %s", cut, describe(reply), reply.ErrorMessage)
			}
		}
	})
}

func TestTruncatedRepliesAndErrorsInTheStream(t *testing.T) {
	for _, api := range []string{chat, claude, openAI, gemini} {
		server := aitest.NewServer(
			aitest.Reply{Content: ai.TextContents("half"), Truncated: true},
			aitest.Reply{Content: ai.TextContents("half"), Error: "Overloaded"},
			aitest.Fail("400 prompt is too long"))
		defer server.Close()
		req := newRequest(api, server.URL)
		if got := describe(complete(t, req)); got != "half | length" {
			t.Errorf("%s: %s", api, got)
		}
		if reply := complete(t, req); describe(reply) != "half | error" || reply.ErrorMessage != "Overloaded" || reply.Failure.Kind != ai.FailureTransient {
			t.Errorf("%s: %+v", api, reply)
		}
		if reply := complete(t, req); *reply.Failure != (ai.Failure{Kind: ai.FailureOverflow, Status: 400}) {
			t.Errorf("%s: %+v", api, reply)
		}
	}
}

func TestAnUnknownAPIIsNamed(t *testing.T) {
	contains(t, complete(t, newRequest("smoke-signals", "")).ErrorMessage, "smoke-signals", claude)
}

func FuzzStream(f *testing.F) {
	apis := allAPIs()
	for i, api := range apis {
		f.Add(uint8(i), plannedStream(f, api))
	}
	server := record(f, "")
	f.Fuzz(func(t *testing.T, protocol uint8, stream string) {
		server.answerWith(stream)
		req := newRequest(apis[int(protocol)%len(apis)], server.url)
		req.Messages = append(req.Messages, complete(t, req))
		payload(t, newProvider(), req) // whatever came can be sent back
	})
}
