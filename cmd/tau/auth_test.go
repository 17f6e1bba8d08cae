package main

import "testing"

func TestAuthCommands(t *testing.T) {
	w := newWorld(t)
	for _, step := range []struct {
		stdin  string
		args   []string
		stdout string
		code   int
	}{
		{"", []string{"check", "--provider", "groq", "--json"}, `{"status":"not_ready","provider":"groq","reason":"credentials_not_configured"}`, 1},
		{"", []string{"check", "--provider", "nobody", "--json"}, `{"status":"not_ready","provider":"nobody","reason":"provider_not_found"}`, 1},
		{"", []string{"check", "--model", "no-such-model"}, "invalid", 2},
		{"piped-key\r\n", []string{"login", "groq"}, "Signed in to groq.", 0},
		{"", []string{"check", "--provider=groq", "--json"}, `{"status":"ready","provider":"groq","authType":"api_key"}`, 0},
		{"", []string{"check", "--provider", "groq", "--credentials"}, "piped-key", 0},
		{"", []string{"print-api-key", "--model", "mock/one"}, "test-key", 0},
		{"piped-key\n", []string{"login", "openrouter"}, "Signed in to openrouter.", 0},
		{"", []string{"logout", "groq"}, "Signed out of groq.", 0},
		{"", []string{"logout", "groq"}, "Nothing is stored for groq.", 0},
	} {
		if got := w.try(step.stdin, append([]string{"auth"}, step.args...)...); got.stdout != step.stdout+"\n" || got.code != step.code {
			t.Errorf("%q: got %+v, want %q and %d", step.args, got, step.stdout, step.code)
		}
	}
	wantAll(t, w.fail("auth", "login", "openai-codex"), "oauthClientIds")
	wantNone(t, w.fail("auth", "login", "groq", "--api-key", "typed-secret"), "typed-secret")
}

func TestASignInOfPisThatCannotWork(t *testing.T) {
	w := newWorld(t)
	w.write(w.agent+"/settings.json", "{}")
	w.write(w.agent+"/auth.json", `{"anthropic": {"type": "oauth", "access": "sk-ant-oat01-x", "refresh": "r", "expires": 9999999999999},
		"mock": {"type": "oauth", "access": "old", "refresh": "r", "expires": 1}}`)
	wantAll(t, w.fail("auth", "check", "--provider", "anthropic"), "not_ready", "ANTHROPIC_API_KEY")
	wantAll(t, w.run("-p", "go").stderr, "billed apart", "mock has expired")
	if got := w.model.Requests()[0].Header.Get("Authorization"); got != "Bearer test-key" {
		t.Errorf("sent %q", got)
	}
}

func TestBearerToken(t *testing.T) {
	w := newWorld(t)
	w.write(w.agent+"/auth.json", `{"mock": {"type": "oauth", "access": "token", "refresh": "r", "expires": 9999999999999}}`)
	wantAll(t, w.run("auth", "print-bearer-token", "--provider", "mock", "--min-expiry", "30m").stdout, "token\n")
	wantAll(t, w.fail("auth", "print-api-key", "--provider", "mock"), "print-bearer-token")
}
