package catalog_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv"
)

func load(t *testing.T, models string) (*catalog.Catalog, error) {
	t.Helper()
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"models.json": models})
	c := catalog.New("")
	return c, c.Load(filepath.Join(dir, "models.json"))
}

func ids(models []*ai.Model) (names []string) {
	for _, m := range models {
		names = append(names, m.ID)
	}
	return names
}

func TestBuiltInModelsAreComplete(t *testing.T) {
	c, withKeyAlone := catalog.New(""), 0
	for _, p := range c.Providers() {
		models := c.Models(p.ID)
		if p.KeyVariable != "" && p.BaseURL != "" && !strings.Contains(p.BaseURL, "{") && len(models) > 0 {
			withKeyAlone++
		}
		for _, m := range models {
			if m.API == "" || m.Provider != p.ID || m.MaxTokens <= 0 || m.MaxTokens > m.ContextWindow || len(m.ThinkingLevels()) == 0 || m.Cost.CacheRead > m.Cost.Input {
				t.Errorf("%+v", m)
			}
		}
	}
	if withKeyAlone < 25 {
		t.Errorf("%d providers work with a key alone", withKeyAlone)
	}
	files, _ := filepath.Glob("data/*.json")
	for _, file := range files {
		if id := strings.TrimSuffix(filepath.Base(file), ".json"); len(c.Models(id)) == 0 {
			t.Errorf("%s gives no models", file)
		}
	}
}

func TestFileAddsAndChangesModels(t *testing.T) {
	first := catalog.New("").Models("anthropic")[0]
	c, err := load(t, fmt.Sprintf(`{"providers": {
		"anthropic": {"baseUrl": "http://proxy", "modelOverrides": {%q: {"cost": {"input": 99}, "thinkingLevelMap": {"low": null}, "headers": {"b": "2"}}}},
		"mine": {"baseUrl": "http://mine", "api": "openai-completions", "headers": {"a": "$SECRET"}, "compat": {"x": 1, "y": 1},
			"models": [{"id": "m", "compat": {"y": 2}, "headers": {"c": "3"}, "samplingParams": {"top_k": 5}}, {"id": "painter", "type": "image"}]}}}`, first.ID))
	if err != nil {
		t.Fatal(err)
	}
	changed := c.Find("anthropic", first.ID)
	if changed.BaseURL != "http://proxy" || changed.Cost.Input != 99 || changed.Cost.Output != first.Cost.Output ||
		slices.Contains(changed.ThinkingLevels(), ai.ThinkingLow) || c.Headers(changed)["b"] != "2" {
		t.Errorf("got %+v", changed)
	}
	const want = `[{"id":"m","name":"m","api":"openai-completions","provider":"mine","baseUrl":"http://mine","reasoning":false,"input":["text"],` +
		`"cost":{"input":0,"output":0,"cacheRead":0,"cacheWrite":0},"contextWindow":128000,"maxTokens":16384,"compat":{"x":1,"y":2},"samplingParams":{"top_k":5}}]`
	if got := jsonx.Must(c.Models("mine")); string(got) != want {
		t.Errorf("got %s", got)
	}
	if got := c.Headers(c.Find("mine", "m")); !maps.Equal(got, map[string]string{"a": "$SECRET", "c": "3"}) {
		t.Errorf("headers = %v", got)
	}
}

func TestFaultsInTheFileSpareTheRest(t *testing.T) {
	c, err := load(t, `{"providers": {
		"a": {"api": "x", "models": [{"id": "homeless"}, {"id": "ok", "baseUrl": "http://a", "contextWindow": "big"}]},
		"b": {"baseUrl": "http://b", "models": [{"id": "mute"}], "modelOverrides": {"m": {"maxTokens": true}}}}}`)
	for _, want := range []string{`line 2: providers.a: model homeless needs a "baseUrl"`, "line 2: providers.a.models.1.contextWindow", `line 3: providers.b: model mute needs an "api"`, "modelOverrides.m.maxTokens"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v lacks %q", err, want)
		}
	}
	if got := ids(c.Models("a")); !slices.Equal(got, []string{"ok"}) {
		t.Errorf("got %v", got)
	}
	if _, err := load(t, `{"mine": {"baseUrl": "http://a"}}`); !strings.Contains(fmt.Sprint(err), `"providers"`) {
		t.Errorf("a file without providers gave %v", err)
	}
}

func TestRegisterAndUnregister(t *testing.T) {
	c := catalog.New("")
	original := ids(c.Models("groq"))
	register := func(def catalog.Definition) {
		if err := c.Register("groq", def); err != nil {
			t.Fatal(err)
		}
	}
	register(catalog.Definition{BaseURL: "http://proxy"})
	if models := c.Models("groq"); !slices.Equal(ids(models), original) || models[0].BaseURL != "http://proxy" {
		t.Errorf("redirected: %+v", models[0])
	}
	register(catalog.Definition{Models: []ai.Model{{ID: "only"}}})
	if models := c.Models("groq"); len(models) != 1 || models[0].BaseURL != "http://proxy" {
		t.Errorf("replaced: %v", ids(models))
	}
	c.Unregister("groq")
	if models := c.Models("groq"); !slices.Equal(ids(models), original) || models[0].BaseURL == "http://proxy" {
		t.Errorf("restored: %+v", models[0])
	}
	if err := c.Register("new", catalog.Definition{Models: []ai.Model{{ID: "m"}}}); err == nil {
		t.Error("a provider without an API was accepted")
	}
}

func TestRefreshedListsReplaceBuiltInOnesUnlessDamaged(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"groq.json": "[\n{\"id\":\"new\"}\n]\n", "xai.json": "[\n{\"id\":\"cut\"},\n{"})
	c := catalog.New(dir)
	if got := ids(c.Models("groq")); !slices.Equal(got, []string{"new"}) {
		t.Errorf("got %v", got)
	}
	if got, want := jsonx.Must(c.Models("xai")), jsonx.Must(catalog.New("").Models("xai")); string(got) != string(want) {
		t.Errorf("got %s", got)
	}
}

func TestASourceIsAskedOnceAndOnlyOnDemand(t *testing.T) {
	c, calls := catalog.New(""), 0
	c.SetSource("ollama", func() []ai.Model { calls++; return []ai.Model{{ID: "local"}} })
	if _, err := c.Resolve("", "groq/x", nil); err != nil || calls != 0 {
		t.Errorf("%d calls, %v", calls, err)
	}
	c.Models("ollama")
	if err := c.Load(os.DevNull); err != nil || c.Find("ollama", "local") == nil || calls != 1 {
		t.Errorf("%d calls, %v", calls, err)
	}
}

func TestDefaultsAreNotFreeTiers(t *testing.T) {
	c := catalog.New("")
	for _, p := range c.Providers() {
		if m := c.Default(func(id string) bool { return id == p.ID }); m != nil && strings.HasSuffix(m.ID, "free") {
			t.Errorf("the default is %s", m.Ref())
		}
	}
}

func TestDecomposedIDsMatchAndAreNamed(t *testing.T) {
	c, err := load(t, `{"providers": {"lab": {"baseUrl": "http://a", "api": "x", "models": [{"id": "cafe\u0301"}, {"id": "th\u00e9"}],
		"modelOverrides": {"the\u0301": {"contextWindow": 7}}}}}`)
	if !strings.Contains(fmt.Sprint(err), "decomposed Unicode") || c.Find("lab", "caf\u00e9") == nil {
		t.Errorf("got %v", err)
	}
	if m := c.FindOrAssume("lab", "the\u0301"); m.ID != "th\u00e9" || m.ContextWindow != 7 || m.Guessed.Any() {
		t.Errorf("got %+v", m)
	}
}

func TestWhatTheUserStatesIsNoGuess(t *testing.T) {
	c, _ := load(t, `{"providers": {"openai": {"modelOverrides": {"gpt-99": {"maxTokens": 9, "cost": {"input": 1}}}}}}`)
	if got := c.FindOrAssume("openai", "gpt-99").Guessed; got != (ai.Guesses{ContextWindow: true, Reasoning: true, Input: true}) {
		t.Errorf("got %+v", got)
	}
}

func BenchmarkOneModelOfLargestProvider(b *testing.B) {
	for b.Loop() {
		_, _ = catalog.New("").Resolve("", "openrouter/z-ai/glm-5.3", nil)
	}
}

func BenchmarkLargestProvider(b *testing.B) {
	for b.Loop() {
		catalog.New("").Models("openrouter")
	}
}
