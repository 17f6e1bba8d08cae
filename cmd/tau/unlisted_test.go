package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// vendors points built-in providers at the scripted model, behind a server that has this list of models.
func (w *world) vendors(list string, providers ...string) (asked *atomic.Int32) {
	asked = new(atomic.Int32)
	model, _ := url.Parse(w.model.URL)
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			httputil.NewSingleHostReverseProxy(model).ServeHTTP(out, r)
			return
		}
		asked.Add(1)
		fmt.Fprint(out, list)
	}))
	w.t.Cleanup(server.Close)
	var entries []string
	for _, provider := range providers {
		entries = append(entries, fmt.Sprintf(`%q:{"baseUrl":%q,"apiKey":"test-key"}`, provider, server.URL))
	}
	w.write(filepath.Join(w.agent, "models.json"), `{"providers":{`+strings.Join(entries, ",")+`}}`)
	w.write(filepath.Join(w.agent, "settings.json"), "{}")
	return asked
}

func TestAGuessIsSaidOnceAndNotSent(t *testing.T) {
	w := newWorld(t)
	asked := w.vendors(`{"data":[{"id":"gpt-99"}]}`, "openai", "deepseek", "google", "anthropic")
	for _, name := range []string{"openai/gpt-99", "deepseek/deepseek-v99", "google/gemini-9-pro", "anthropic/claude-opus-9"} {
		result := w.run("--model", name, "--mode", "json", "one", "two")
		if n := strings.Count(result.stdout+result.stderr, name+" is not a listed model"); n != 1 {
			t.Errorf("%s was announced %d times: %s", name, n, result.stderr)
		}
		wantAll(t, result.stdout, `"unknown":true`)
		wantNone(t, w.sent(), `"reasoning":`, "reasoning_effort", `"thinking`, "max_output_tokens", "maxOutputTokens")
		if strings.Contains(w.sent(), "max_tokens") != strings.HasPrefix(name, "anthropic") {
			t.Errorf("%s: %s", name, w.sent())
		}
	}
	w.run("--model", "openai/gpt-99:high", "-p", "go")
	w.run("-c", "-p", "go")
	wantAll(t, w.sent(), `"effort":"high"`)
	if asked.Load() != 4 {
		t.Errorf("the providers were asked %d times", asked.Load())
	}
}

func TestTheProviderIsAskedAndRemembered(t *testing.T) {
	w := newWorld(t)
	asked := w.vendors(`{"data":[{"id":"lab/new-1","context_length":900000,"top_provider":{"max_completion_tokens":4321},
		"pricing":{"prompt":"0.000002","completion":"0.00001"},"supported_parameters":["reasoning"],"architecture":{"input_modalities":["text"]}}]}`, "openrouter")
	if w.run("context", "--model", "openrouter/lab/new-1"); asked.Load() != 0 {
		t.Error("a look at the context asked the provider")
	}
	for range 2 {
		wantNone(t, w.run("--model", "openrouter/lab/new-1", "-p", "go").stderr, "listed")
		wantAll(t, w.sent(), ":4321", `"effort":"medium"`)
	}
	wantAll(t, w.run("--list-models", "lab/new").stdout, "lab/new-1")
	if asked.Load() != 1 {
		t.Errorf("the provider was asked %d times", asked.Load())
	}
}

func TestPisCacheComesBeforeTheProvider(t *testing.T) {
	w := newWorld(t)
	asked := w.vendors("", "deepseek")
	w.write(filepath.Join(w.agent, "models-store.json"), "\ufeff"+`{"deepseek":{"models":[{"id":"deepseek-v9","api":"openai-completions",
		"baseUrl":"http://127.0.0.1:1","headers":{"X-Other":"1"},"contextWindow":500000,"maxTokens":4321,"cost":{"input":1,"output":2}}]}}`)
	wantNone(t, w.run("--model", "deepseek-v9", "-p", "go").stderr, "listed")
	wantAll(t, w.sent(), `"max_tokens":4321`)
	wantAll(t, w.run("--list-models").stdout, "deepseek-v9", "deepseek-flash")
	if asked.Load() != 0 || w.model.Requests()[0].Header.Get("X-Other") != "" {
		t.Errorf("asked %d times, with %v", asked.Load(), w.model.Requests()[0].Header)
	}
}

func TestTheDefaultModelIsNotSwapped(t *testing.T) {
	w := newWorld(t)
	w.vendors("", "openai", "anthropic")
	settings := filepath.Join(w.agent, "settings.json")
	for _, provider := range []string{"google", "gone"} {
		w.write(settings, `{"defaultProvider":"`+provider+`","defaultModel":"gemini-4-argon","enabledModels":["anthropic/*"]}`)
		wantAll(t, w.fail("-p", "go"), provider+"/gemini-4-argon", "--model")
	}
	w.write(settings, `{"enabledModels":["google/*"]}`)
	wantAll(t, w.fail("-p", "go"), "google/*")
	w.write(settings, `{}`)
	wantAll(t, w.fail("--models", "google/*", "-p", "go"), "google/*")
	if len(w.model.Requests()) > 0 {
		t.Fatalf("another vendor got %s", w.sent())
	}
	for _, enabled := range []string{`"anthropic/*"`, `"anthropic/*","openai/gpt-5"`, `"anthropic/*","gpt-*"`} {
		w.write(settings, `{"defaultProvider":"openai","defaultModel":"gpt-5","enabledModels":[`+enabled+`]}`)
		w.run("-p", "go")
		wantAll(t, w.sent(), `"model":"gpt-5"`)
	}
	for _, choice := range []string{`"defaultModel":"claude-opus-5-5","enabledModels":["openai/*"]`, `"enabledModels":["openai/*"]`, `"enabledModels":["openai/*","claude-*"]`} {
		w.write(settings, `{"defaultProvider":"anthropic",`+choice+`}`)
		w.run("-p", "go")
		wantAll(t, w.sent(), `"model":"claude-`)
	}
}

func TestASessionsModelIsNotSwapped(t *testing.T) {
	w := newWorld(t)
	for earlier, provider := range []string{"google", "gone"} {
		w.write(filepath.Join(w.agent, "sessions", "some", "t_"+provider+".jsonl"), fmt.Sprintf(`{"type":"session","version":3,"id":%[2]q,"timestamp":"2026-01-01T00:00:00Z","cwd":%[1]q}
{"type":"model_change","id":"a","parentId":null,"timestamp":"2026-01-01T00:00:00Z","provider":%[2]q,"modelId":"private-1"}
{"type":"message","id":"b","parentId":"a","timestamp":"2026-01-01T00:00:00Z","message":{"role":"user","content":"a secret","timestamp":1}}
`, w.dir, provider))
		wantAll(t, w.fail("--session", provider, "-p", "go"), provider+"/private-1", "--model")
		e := w.acpEditor("")
		e.session = provider
		wantAll(t, e.open("session/load", w.dir), `"currentValue":"`+provider+`/private-1"`)
		for range 2 { // The second prompt follows a reload.
			if response := e.response(e.begin("session/prompt", acpPrompt, "go")); response.Error == nil || len(w.model.Requests()) > earlier {
				t.Fatalf("the prompt gave %s, after %d requests", response.Result, len(w.model.Requests()))
			}
		}
		e.call("session/set_config_option", `{SESSION,"configId":"model","value":"mock/one"}`)
		e.prompt("go", "end_turn")
		wantAll(t, w.sent(), "a secret")
	}
}

func TestASummarySendsNoGuessedLimit(t *testing.T) {
	w := newWorld(t)
	w.vendors("", "deepseek")
	w.write(filepath.Join(w.agent, "settings.json"), `{"defaultProvider":"deepseek","defaultModel":"deepseek-v99","compaction":{"keepRecentTokens":1}}`)
	e := w.acpEditor("").inProject()
	for _, text := range []string{"one", "two", "/compact"} {
		e.prompt(text, "end_turn")
	}
	e.expect("was summarized")
	wantNone(t, w.sent(), "max_tokens", "max_completion_tokens", `"tools"`)
}

func TestWhatHasNoEffectIsNamedOnce(t *testing.T) {
	w := newWorld(t)
	w.settings(`"transport":"websocket","enableAnalytics":false,"defaultTools":["+teleport","+grep"]`)
	w.run("context")
	said := w.run("-p", "go").stderr
	wantAll(t, said, "settings.json", "transport", `"teleport"`)
	wantNone(t, said, "enableAnalytics", "grep")
	wantNone(t, w.run("-p", "go").stderr, "no effect")
}
