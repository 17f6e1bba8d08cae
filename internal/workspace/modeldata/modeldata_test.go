package modeldata

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv"
)

func TestProvidersAnswersAreRead(t *testing.T) {
	for _, test := range []struct{ api, path, header, body, want string }{
		{"anthropic-messages", "/v1/models?limit=1000", "X-Api-Key", `{"data":[{"id":"m","max_input_tokens":1000,"max_tokens":100,
			"capabilities":{"thinking":{"supported":true},"image_input":{"supported":true}}}]}`, `m 1000 100 true true 0 {"cost":true}`},
		{"google-generative-ai", "/models?pageSize=1000", "X-Goog-Api-Key", `{"models":[{"name":"models/m","inputTokenLimit":1000,"outputTokenLimit":100,"thinking":true}]}`,
			`m 1000 100 true false 0 {"cost":true,"input":true}`},
		{"anthropic-messages", "/v1/models?limit=1000", "X-Api-Key", `{"data":[{"id":"m","context_window":1000,"max_tokens":1000,"tags":["vision"],
			"pricing":{"input":"0.0000003","output":"0.000001"}}]}`, `m 1000 500 false true 0.3 {}`},
		{"mistral-conversations", "/v1/models", "Authorization", `{"data":[{"id":"m","max_context_length":1000,"capabilities":{"vision":false}}]}`,
			`m 1000 0 false false 0 {"maxTokens":true,"cost":true,"reasoning":true}`},
		{"openai-completions", "/models", "Authorization", `[{"id":"m","context_length":1000,"max_tokens":null,"pricing":{"prompt":"-1","completion":"-1"}}]`,
			`m 1000 0 false false 0 {"maxTokens":true,"cost":true,"reasoning":true,"input":true}`},
		{"openai-responses", "/models", "Authorization", `{"data":[{"id":"m"},{"id":"n","context_length":1e30},null]}`, ""},
		{"openai-responses", "/models", "Authorization", `<html>`, ""},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.RequestURI != test.path || !strings.HasSuffix(r.Header.Get(test.header), "secret") {
				t.Errorf("%s was asked at %s with %v", test.api, r.RequestURI, r.Header)
			}
			fmt.Fprint(w, test.body)
		}))
		models, err := ask(t.Context(), &ai.Request{Model: &ai.Model{API: test.api, BaseURL: server.URL}, Options: ai.Options{APIKey: "secret"}})
		server.Close()
		got := ""
		for _, m := range models {
			got += fmt.Sprintf("%s %d %d %v %v %v %s", m.ID, m.ContextWindow, m.MaxTokens, m.Reasoning, m.AcceptsImages(), m.Cost.Input, jsonx.Must(m.Guessed))
		}
		if err != nil || got != test.want {
			t.Errorf("%s gave %s, %v; want %s", test.body, got, err, test.want)
		}
	}
}

func TestARedirectGetsNoKey(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer other.Close()
	server := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusFound))
	defer server.Close()
	if _, err := ask(t.Context(), &ai.Request{Model: &ai.Model{API: "anthropic-messages", BaseURL: server.URL}}); err == nil {
		t.Error("a redirect counted as a list")
	}
}

func TestGenerateTakesOnlyFacts(t *testing.T) {
	source, dir := t.TempDir(), t.TempDir()
	testenv.WriteFiles(t, source, map[string]string{
		"package/dist/providers/data/.manifest.json": `{"schemaVersion": 6}`,
		"package/dist/providers/data/stranger.json":  `{"x": {"a": {"id": "a", "contextWindow": 1}}}`,
		"package/dist/providers/data/opencode.json": `{"anthropic-messages": {
			"a": {"id": "a-free", "api": "anthropic-messages", "contextWindow": 100},
			"b": {"id": "painter", "type": "image", "contextWindow": 100},
			"c": {"id": "paid", "api": "anthropic-messages", "baseUrl": "https://elsewhere.invalid", "headers": {"a": "b"}, "contextWindow": 100, "maxTokens": 100,
				"cost": {"output": 2, "tiers": [{"inputTokensAbove": 50, "output": 4}]}, "promptCache": {"short": 300},
				"compat": {"supportsTemperature": false, "openRouterRouting": {"only": ["x"]}}}}}`,
	})
	npm := []string{testenv.Need(t, "sh"), "-c", `"$1" -czf pack.tgz -C "$0" package`, source, testenv.Need(t, "tar")}
	if count, err := Generate(t.Context(), npm, "latest", dir); count != 2 || err != nil {
		t.Fatalf("%d models, %v", count, err)
	}
	m := catalog.New(dir).Models("opencode")[0]
	const want = `paid https://opencode.ai/inference/anthropic 50 1 {"supportsTemperature":false} {"promptCache":{"short":300}}`
	if got := fmt.Sprintf("%s %s %d %d %s %s", m.ID, m.BaseURL, m.MaxTokens, len(m.Cost.Tiers), m.Compat, jsonx.Must(m.Extra)); got != want {
		t.Errorf("got %s", got)
	}
	if _, err := Generate(t.Context(), []string{filepath.Join(source, "no-npm")}, "latest", dir); !strings.Contains(fmt.Sprint(err), "npm cannot download") {
		t.Errorf("without npm: %v", err)
	}
}

func TestEachDefaultIsListedFirst(t *testing.T) {
	for provider, id := range defaults() {
		if got := catalog.New("").Models(provider)[0].ID; got != id {
			t.Errorf("the default of %s is %s, want %s", provider, got, id)
		}
	}
}
