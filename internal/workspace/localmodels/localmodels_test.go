package localmodels_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tau/tau/internal/workspace/localmodels"
)

// list serves answers by a request's address and body, and describes the models in a line each.
func list(t *testing.T, lister localmodels.Lister, answers map[string]string) (lines []string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		answer, ok := answers[r.URL.String()+string(body)]
		if !ok {
			t.Errorf("unexpected request %s %s", r.URL, body)
		}
		_, _ = io.WriteString(w, answer)
	}))
	defer server.Close()
	models, err := lister(t.Context(), localmodels.Server{Root: server.URL})
	if err != nil {
		return []string{strings.ReplaceAll(err.Error(), server.URL, "")}
	}
	for _, m := range models {
		lines = append(lines, fmt.Sprint(m.ID, " ", m.ContextWindow, m.Input, m.ThinkingLevels()))
	}
	return lines
}

func TestLists(t *testing.T) {
	t.Setenv("OLLAMA_CONTEXT_LENGTH", "")
	for name, test := range map[string]struct {
		lister  localmodels.Lister
		answers map[string]string
		want    []string
	}{
		"llama-server": {localmodels.LlamaCpp, map[string]string{
			"/v1/models": `{"data": [{"id": "a", "meta": {"n_ctx_train": 8192}}]}`,
			"/props":     `{"default_generation_settings": {"n_ctx": 4096}, "modalities": {"vision": true}, "chat_template": "{% if enable_thinking %}"}`,
		}, []string{"a 4096 [text image] [off medium]"}},
		"router": {localmodels.LlamaCpp, map[string]string{
			"/v1/models":                          `{"data": [{"id": "cold", "status": {"value": "unloaded", "args": ["--ctx-size", "2048"]}}, {"id": "o/hot", "status": {"value": "sleeping"}, "meta": {"n_ctx": 512}}]}`,
			"/props":                              `{"role": "router", "models_autoload": true}`,
			"/props?autoload=false&model=o%2Fhot": `{"chat_template_caps": {"reasoning_effort_levels": ["none", "low", "xhigh"]}}`,
		}, []string{"o/hot 512 [text] [off low xhigh]", "cold 2048 [text] [off]"}},
		"router with several slots": {localmodels.LlamaCpp, map[string]string{
			"/v1/models": `{"data": [{"id": "split", "status": {"value": "unloaded", "args": ["--ctx-size", "4096", "--parallel", "2"]}},
				{"id": "shared", "context_length": 8192, "status": {"value": "unloaded", "args": ["--parallel", "2", "--kv-unified"]}},
				{"id": "judge", "status": {"value": "unloaded"}, "architecture": {"output_modalities": ["decisions"]}}]}`,
			"/props": `{}`,
		}, []string{"split 2048 [text] [off]", "shared 8192 [text] [off]"}},
		"router that loads nothing by itself": {localmodels.LlamaCpp, map[string]string{
			"/v1/models": `{"data": [{"id": "cold", "status": {"value": "unloaded"}}]}`,
			"/props":     `{"models_autoload": false}`,
		}, nil},
		"Ollama": {localmodels.Ollama, map[string]string{
			"/api/tags":                  `{"models": [{"name": "a:7b"}, {"name": "b"}, {"name": "c"}, {"name": "embed"}]}`,
			"/api/ps":                    `{"models": [{"name": "a:7b", "context_length": 4096}]}`,
			`/api/show{"model":"a:7b"}`:  `{"capabilities": ["completion", "thinking"], "parameters": "num_ctx 1"}`,
			`/api/show{"model":"b"}`:     `{"capabilities": ["completion", "vision"], "parameters": "stop \"x\"\nnum_ctx     16384\n"}`,
			`/api/show{"model":"c"}`:     `{"model_info": {"general.architecture": "q", "q.context_length": 40960}}`,
			`/api/show{"model":"embed"}`: `{"capabilities": ["embedding"]}`,
		}, []string{"a:7b 4096 [text] [off low medium high]", "b 16384 [text image] [off]", "c 32768 [text] [off]"}},
		"LM Studio": {localmodels.LMStudio, map[string]string{
			"/api/v0/models": `{"data": [{"id": "a", "type": "vlm", "max_context_length": 32000}, {"id": "e", "type": "embeddings"},
				{"id": "b", "type": "llm", "state": "loaded", "max_context_length": 32000, "loaded_context_length": 4096}]}`,
		}, []string{"b 4096 [text] [off]", "a 32000 [text image] [off]"}},
		"vLLM": {localmodels.VLLM, map[string]string{
			"/v1/models": `{"data": [{"id": "a", "max_model_len": 1000}, {"id": "lora", "max_model_len": null}]}`,
		}, []string{"a 1000 [text] [off]", "lora 32768 [text] [off]"}},
		"another program": {localmodels.VLLM, map[string]string{"/v1/models": "<html>"}, []string{"/v1/models did not answer with a list of models"}},
	} {
		if got := list(t, test.lister, test.answers); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestRoot(t *testing.T) {
	for typed, want := range map[string]string{
		"box": "http://box:99", ":8080": "http://127.0.0.1:8080", " box:1/v1/ ": "http://box:1", "[::1]": "http://[::1]:99", "https://box/llm/v1": "https://box/llm",
	} {
		if got := localmodels.Root(typed, "99"); got != want {
			t.Errorf("Root(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestRealModelIsListed(t *testing.T) {
	address := os.Getenv("TAU_REAL_MODEL_URL")
	if address == "" {
		t.Skip("set TAU_REAL_MODEL_URL to a server from ai/provider/testdata/realmodel/serve")
	}
	models, err := localmodels.Ollama(t.Context(), localmodels.Server{Root: localmodels.Root(address, "")})
	if err != nil || len(models) != 1 || models[0].ID != "real:latest" || models[0].ContextWindow != 8192 {
		t.Errorf("got %+v, %v", models, err)
	}
}
