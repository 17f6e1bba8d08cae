package provider_test

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/tau/tau/ai"
)

// fakeOllama answers as Ollama 0.24.0 does, for a model of at most 8,192 tokens.
type fakeOllama struct {
	chat   string // the body of a reply from /api/chat
	status int
	slow   bool // the compatible route never answers
	hidden bool // behind a gateway that has only the compatible route

	mu    sync.Mutex
	paths []string
	body  string // of the latest request
}

const ollamaHi = `{"message":{"role":"assistant","content":"hi"},"done":true,"done_reason":"stop"}` + "\n"

func (f *fakeOllama) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if f.slow && r.URL.Path == "/v1/chat/completions" {
		<-r.Context().Done()
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.paths, f.body = append(f.paths, r.URL.Path), string(body)
	switch {
	case r.URL.Path == "/v1/chat/completions":
		_, _ = io.WriteString(w, sse(`{"system_fingerprint":"fp_ollama","choices":[{"delta":{"content":"compatible"},"finish_reason":"stop"}]}`))
	case f.hidden || r.Header.Get("Authorization") != "Bearer "+key:
		http.NotFound(w, r)
	case r.URL.Path == "/api/version":
		_, _ = io.WriteString(w, `{"version":"0.24.0"}`)
	case r.URL.Path == "/api/show":
		_, _ = io.WriteString(w, `{"model_info":{"general.architecture":"llama","llama.context_length":8192}}`)
	default:
		w.WriteHeader(max(f.status, http.StatusOK))
		_, _ = io.WriteString(w, f.chat)
	}
}

func (f *fakeOllama) request(t *testing.T, messages ...ai.Message) *ai.Request {
	req := newRequest(chat, serve(t, f.ServeHTTP)+"/v1", messages...)
	req.Model.ContextWindow = 8192
	return req
}

func TestOllamaIsRecognized(t *testing.T) {
	for name, c := range map[string]struct {
		provider, model string
		hidden          bool
		text, paths     string
	}{
		"by its name":        {"my-ollama", "m", false, "hi", "/api/version /api/show /api/chat /api/chat"},
		"by its reply":       {"box", "m", false, "hi", "/api/chat /api/chat"},
		"not behind a proxy": {"box", "m", true, "compatible", "/v1/chat/completions"},
		"not in its cloud":   {"ollama", "m:cloud", false, "compatible", "/api/version /api/show /v1/chat/completions /v1/chat/completions"},
	} {
		server, p := &fakeOllama{chat: ollamaHi, hidden: c.hidden}, newProvider()
		req := server.request(t)
		req.Model.Provider, req.Model.ID = c.provider, c.model
		for range 2 {
			if reply := ai.Complete(t.Context(), p, req); describe(reply) != c.text+" | stop" {
				t.Errorf("%s: %s %s", name, describe(reply), reply.ErrorMessage)
			}
		}
		// On a slow machine an unnamed server is asked before it has replied, so only the end is certain.
		server.mu.Lock()
		got := strings.Join(server.paths, " ")
		server.mu.Unlock()
		if c.provider != "box" && got != c.paths || !strings.Contains(got, c.paths) {
			t.Errorf("%s: asked for %s", name, got)
		}
	}
	if reply := complete(t, (&fakeOllama{chat: ollamaHi, slow: true}).request(t)); describe(reply) != "hi | stop" {
		t.Errorf("by its silence: %s", reply.ErrorMessage)
	}
}

func TestOllamaGetsTheWholeRequestAndTheWindow(t *testing.T) {
	server := &fakeOllama{chat: `{"message":{"role":"assistant","content":"","thinking":"hm"},"done":false}
{"message":{"role":"assistant","content":"","tool_calls":[{"id":"a","function":{"index":0,"name":"read","arguments":{"path":"x"}}}]},"done":false}
{"message":{"role":"assistant","content":"","tool_calls":[{"function":{"name":"read","arguments":{"path":"y"}}}]},"done":false}
{"message":{"role":"assistant","content":""},"done":true,"done_reason":"stop","prompt_eval_count":70,"eval_count":9}
`}
	req := server.request(t,
		&ai.SystemMessage{Content: "Be brief.", ToolsAdded: []ai.Tool{{Name: "read", Parameters: []byte(`{"type":"object","properties":{}}`)}}},
		ai.NewUserMessage("look", png), said(chat, ai.Thinking{Thinking: "why", Signature: "reasoning"}, readCall("c")), result("c", ai.Text{Text: "found"}))
	req.Model.Extra = members(t, `{"samplingParams":{"temperature":0,"top_k":5,"stop":"END","keep_alive":"1h","options":{"num_thread":1}}}`)
	req.MaxTokens, req.Thinking = 300, ai.ThinkingMinimal
	reply := complete(t, req)
	if got := describe(reply); got != `~hm | read{"path":"x"} | read{"path":"y"} | toolUse` || reply.Usage.Input != 70 || reply.Usage.Output != 9 {
		t.Errorf("%s %+v %s", got, reply.Usage, reply.ErrorMessage)
	}
	contains(t, server.body,
		`"options":{"num_ctx":8192,"num_predict":300,"num_thread":1,"stop":["END"],"temperature":0,"top_k":5},"think":"low","keep_alive":"1h","truncate":false,"shift":false`,
		`"tools":[{"type":"function","function":{"name":"read"`, `{"role":"system","content":"Be brief."}`,
		`{"role":"user","content":"look","images":["`+png.Data+`"]}`,
		`"thinking":"why","tool_calls":[{"id":"c","function":{"name":"read","arguments":{"path":"f"}}}]`,
		`{"role":"tool","content":"found","tool_name":"read","tool_call_id":"c"}`)
}

func TestOllamaIsNotAskedForAnUnstatedWindow(t *testing.T) {
	t.Setenv("OLLAMA_CONTEXT_LENGTH", "6000")
	server := &fakeOllama{chat: ollamaHi}
	req := server.request(t)
	req.Model.ContextWindow = 128_000
	complete(t, req)
	contains(t, server.body, `"num_ctx":6000`)
}

func TestOllamaFailures(t *testing.T) {
	const half = `{"message":{"content":"half"},"done":false}` + "\n"
	for name, c := range map[string]struct {
		status int
		body   string
		want   ai.Failure
	}{
		"too long":  {400, `{"error":"the input length exceeds the context length"}`, ai.Failure{Kind: ai.FailureOverflow, Status: 400, Window: 8192}},
		"filled":    {200, half + `{"done":true,"done_reason":"length","prompt_eval_count":8100,"eval_count":93}`, ai.Failure{Kind: ai.FailureOverflow, Window: 8192}},
		"no memory": {500, `{"error":"model requires more system memory (40 GiB) than is available (8 GiB)"}`, ai.Failure{Status: 500}},
		"cut":       {200, half, ai.Failure{Kind: ai.FailureTransient}},
		"midway":    {200, half + `{"error":"the runner stopped"}`, ai.Failure{}},
	} {
		req := (&fakeOllama{status: c.status, chat: c.body}).request(t)
		req.Model.ContextWindow = 100_000
		if reply := complete(t, req); reply.Failure == nil || *reply.Failure != c.want {
			t.Errorf("%s: %+v %s", name, reply.Failure, reply.ErrorMessage)
		} else if name == "no memory" {
			contains(t, reply.ErrorMessage, "lower contextWindow")
		}
	}
}
