package auth

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/internal/base/jsonx"
)

func TestAddingAnOpenAICompatibleServer(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer server-key" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, `{"data": [{"id": "told", "max_model_len": 4096}, {"id": "untold"}]}`)
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	s := openWith(t, map[string]string{"models.json": "{\n  // mine\n  \"providers\": {}\n}"})
	dir := filepath.Dir(s.path)
	if _, err := s.Connect(t.Context(), NewServer, TypeAPIKey, &user{answers: []string{server.URL, "wrong"}}); err == nil || !strings.Contains(err.Error(), "API key") {
		t.Errorf("with a wrong key: %v", err)
	}
	for _, test := range []struct {
		answers   []string
		base, key string
		size      int
	}{
		{[]string{server.URL, "server-key", "told"}, "/v1", "server-key", 4096},
		{[]string{server.URL + "/v1/chat/completions", "server-key", "untold", "many", "12", "8k"}, "/v1", "server-key", 8000},
		{[]string{strings.TrimPrefix(server.URL, "http://") + "/v1/", "server-key", "untold", "32,768"}, "/v1", "server-key", 32768},
		{[]string{server.URL + "/no/list", "", "typed", "2048"}, "/no/list", "none", 2048},
	} {
		u := &user{answers: test.answers}
		added, err := s.Connect(t.Context(), NewServer, TypeAPIKey, u)
		if err != nil || len(u.answers) > 0 {
			t.Fatalf("%q: %v, with %q left", test.answers, err, u.answers)
		}
		later := openIn(t, dir)
		model, err := later.ModelAfter(added, nil)
		if err != nil || model.ID != test.answers[2] || model.ContextWindow != test.size || model.BaseURL != server.URL+test.base || resolve(t, later, added.Provider).APIKey != test.key {
			t.Errorf("%q: %+v, %v", test.answers, model, err)
		}
	}
	saved, _ := os.ReadFile(filepath.Join(dir, "models.json"))
	if text := string(saved); !strings.Contains(text, "// mine") || strings.Contains(text, "server-key") || strings.Count(text, `"id"`) != 3 || strings.Count(text, "baseUrl") != 2 {
		t.Error(text)
	}
}

func TestLoginAsksForTheContextSizeThatAServerDoesNotTell(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"data": [{"id": "org/first"}, {"id": "second"}]}`)
	}))
	defer server.Close()
	for _, provider := range []string{"vllm", "lmstudio", "llama.cpp"} {
		s := openWith(t, nil)
		for _, answers := range [][]string{{server.URL, "8k"}, {server.URL}} { // It asks only once.
			if _, err := s.Connect(t.Context(), provider, TypeAPIKey, &user{answers: answers}); err != nil {
				t.Fatal(provider, err)
			}
		}
		models := openIn(t, filepath.Dir(s.path)).models.Models(provider)
		if len(models) != 2 || models[0].ContextWindow != 8000 || models[0].MaxTokens != 4000 || models[0].Guessed.Any() || !models[1].Guessed.ContextWindow {
			t.Errorf("%s has %s", provider, jsonx.Must(models))
		}
	}
}
