package auth

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/catalog"
	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/workspace/config"
)

// TestMain keeps the credentials of whoever runs the tests out of them.
func TestMain(m *testing.M) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		for _, part := range []string{"KEY", "TOKEN", "AWS_", "AZURE_", "GOOGLE_", "CLOUDFLARE_", "OLLAMA_", "_BASE_URL"} {
			if strings.Contains(name, part) {
				os.Unsetenv(name)
			}
		}
	}
	os.Exit(m.Run())
}

func openIn(t *testing.T, dir string) *Store {
	t.Helper()
	models := catalog.New("")
	if err := models.Load(filepath.Join(dir, "models.json")); err != nil {
		t.Fatal(err)
	}
	s := Open(dir, models, config.Open(dir, dir), nil)
	t.Cleanup(s.Close)
	return s
}

func openWith(t *testing.T, files map[string]string) *Store {
	t.Helper()
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, files)
	return openIn(t, dir)
}

func resolve(t *testing.T, s *Store, provider string) Grant {
	t.Helper()
	grant, err := s.Resolve(t.Context(), &ai.Model{Provider: provider})
	if err != nil {
		t.Fatal(err)
	}
	return grant
}

func needShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are for a POSIX shell")
	}
}

func TestKeysInOrderOfStrength(t *testing.T) {
	s := openWith(t, nil)
	if _, err := s.Resolve(t.Context(), &ai.Model{Provider: "groq"}); s.Has("groq") || !errors.Is(err, ErrNoCredentials) || !strings.Contains(err.Error(), "GROQ_API_KEY") {
		t.Errorf("without a key: %v", err)
	}
	for _, step := range []struct {
		origin Origin
		add    func() error
	}{
		{FromEnvironment, func() error { t.Setenv("GROQ_API_KEY", " environment\r\n"); return nil }},
		{FromDefinition, func() error { return s.models.Register("groq", catalog.Definition{APIKey: "definition"}) }},
		{FromSaved, func() error { return s.Save(t.Context(), "groq", Credential{Type: TypeAPIKey, Key: "stored"}) }},
		{FromRuntime, func() error { s.SetRuntimeKey("groq", "runtime"); return nil }},
	} {
		if err := step.add(); err != nil {
			t.Fatal(err)
		}
		if key, status := resolve(t, s, "groq").APIKey, s.Status("groq"); key != string(step.origin) || status.Origin != step.origin || !status.Ready {
			t.Errorf("got %q, %+v; want %s", key, status, step.origin)
		}
	}
}

func TestValue(t *testing.T) {
	needShell(t)
	t.Setenv("A", "1")
	for text, want := range map[string]string{
		"plain": "plain", "$A-${A}x$B": "1-1x2", "$$A $!x": "$A !x", "$5 ${ $": "$5 ${ $", "!echo ' x '": "x",
		"Bearer $NOPE":         "the environment variable NOPE is not set",
		"pa$sword":             "it names an environment variable that is not set (write $$ for a dollar sign)",
		"!echo secret; exit 3": "its command failed: exit status 3",
		"!true":                "its command printed nothing",
	} {
		got, err := Value(t.Context(), text, environ.New().With(map[string]string{"B": "2"}))
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("Value(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWhenCommandsRun(t *testing.T) {
	needShell(t)
	t.Chdir(t.TempDir())
	s := openWith(t, map[string]string{
		"auth.json":   `{"groq": {"type": "api_key", "key": "!echo >>saved; grep -c ^ saved"}}`,
		"models.json": `{"providers": {"xai": {"apiKey": "!echo >>defined; grep -c ^ defined"}}}`,
	})
	if files, _ := os.ReadDir("."); len(s.Available()) == 0 || !s.Has("xai") || len(files) > 0 {
		t.Errorf("listing ran %v", files)
	}
	var got string
	for _, provider := range []string{"groq", "groq", "xai", "xai"} {
		got += resolve(t, s, provider).APIKey
	}
	if got != "1112" {
		t.Errorf("got %s", got)
	}
}

func TestAuthorizeFillsARequest(t *testing.T) {
	s := openWith(t, map[string]string{
		"auth.json":   `{"mine": {"type": "api_key", "key": "k-$TEAM", "env": {"TEAM": "blue"}}}`,
		"models.json": `{"providers": {"mine": {"api": "x", "baseUrl": "http://a", "authHeader": true, "headers": {"X-Team": "$TEAM", "X-Own": "file"}, "models": [{"id": "m"}]}}}`,
	})
	req := &ai.Request{Model: s.models.Find("mine", "m"), Options: ai.Options{Headers: map[string]string{"x-own": "caller"}}}
	if err := s.Authorize(t.Context(), req); err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"Authorization": "Bearer k-blue", "X-Team": "blue", "x-own": "caller"}
	if req.APIKey != "k-blue" || req.Env["TEAM"] != "blue" || !maps.Equal(req.Headers, want) || req.Model.Headers != nil {
		t.Errorf("got %+v", req.Options)
	}
}

func TestProvidersThatNeedMoreOrLessThanAKey(t *testing.T) {
	s := openWith(t, nil)
	for _, step := range []struct {
		provider, variable string
		ready              bool
	}{
		{"amazon-bedrock", "AWS_PROFILE", true},
		{"cloudflare-workers-ai", "CLOUDFLARE_API_KEY", false},
		{"cloudflare-workers-ai", "CLOUDFLARE_ACCOUNT_ID", true},
		{"azure", "AZURE_OPENAI_API_KEY", false},
		{"azure", "AZURE_OPENAI_RESOURCE_NAME", true},
		{"anthropic", "ANTHROPIC_AUTH_TOKEN", true},
	} {
		if t.Setenv(step.variable, "x"); s.Has(step.provider) != step.ready {
			t.Errorf("%+v", step)
		}
	}
	if got := resolve(t, s, "anthropic").Headers; !maps.Equal(got, map[string]string{"Authorization": "Bearer x", "x-api-key": ""}) {
		t.Errorf("got %v", got)
	}
	if got := resolve(t, s, "amazon-bedrock").APIKey; got != "" {
		t.Errorf("got %q", got)
	}
}

func TestTheFileIsPrivateAndKeepsOtherEntries(t *testing.T) {
	const others = "{\n  // mine\n  \"odd\": {\"type\": \"future\"}\n}\n"
	s := openWith(t, map[string]string{"auth.json": others})
	if problem := fmt.Sprint(s.Problem()); !strings.Contains(problem, "auth.json: line 3: odd") {
		t.Error(problem)
	}
	if err := s.Login(t.Context(), "groq", TypeAPIKey, &user{answers: []string{" typed\n"}}); err != nil || resolve(t, openIn(t, filepath.Dir(s.path)), "groq").APIKey != "typed" {
		t.Fatal(err)
	}
	if info, _ := os.Stat(s.path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
	err := s.Logout(t.Context(), "groq")
	if left, _ := os.ReadFile(s.path); err != nil || string(left) != others || s.Has("groq") {
		t.Errorf("left %q, %v", left, err)
	}
}
