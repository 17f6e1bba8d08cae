package catwalk_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/internal/catwalk"
)

func TestRefresh(t *testing.T) {
	answer := `[{"id": "openai", "api_endpoint": "http://elsewhere.invalid", "default_large_model_id": "b", "models": [
		{"id": "a", "cost_per_1m_in": 1, "cost_per_1m_out": 4, "cost_per_1m_in_cached": 0.1, "context_window": 1000, "default_max_tokens": 1000},
		{"id": "b", "cost_per_1m_in": 2, "cost_per_1m_out": 8, "cost_per_1m_in_cached": 2.5, "cost_per_1m_out_cached": 0.2,
			"can_reason": true, "reasoning_levels": ["low", "high", "max"], "supports_attachments": true}]},
		{"id": "../stranger", "models": [{"id": "c"}]}]`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v2/providers" {
			_, _ = io.WriteString(w, answer)
		}
	}))
	defer server.Close()
	t.Setenv("CATWALK_URL", server.URL+"/")
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	if n, err := catwalk.Refresh(t.Context()); n != 6 || err != nil { // Azure and Cloudflare resell both
		t.Fatal(n, err)
	}
	for _, answer = range []string{"<html>", "[]"} {
		if _, err := catwalk.Refresh(t.Context()); err == nil {
			t.Errorf("%s was accepted", answer)
		}
	}
	models := catalog.New(catwalk.Dir()).Models("openai")
	b, a := models[0], models[1]
	if b.ID != "b" || b.BaseURL != "https://api.openai.com/v1" || !b.AcceptsImages() || !slices.Equal(b.ThinkingLevels(), []ai.ThinkingLevel{"low", "high", "max"}) ||
		!reflect.DeepEqual(b.Cost, ai.Prices{Input: 2, Output: 8, CacheRead: 0.2, CacheWrite: 2.5}) {
		t.Errorf("got %+v", b)
	}
	if a.MaxTokens != 500 || a.Cost.CacheRead != 0.1 || a.Cost.CacheWrite != 0 {
		t.Errorf("got %+v", a)
	}
}
