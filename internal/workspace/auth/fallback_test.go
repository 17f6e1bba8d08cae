package auth

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
)

const (
	past   = 1
	future = 9999999999999
)

// piSignIn returns an auth.json as Pi writes it.
func piSignIn(provider, access string, expires int) map[string]string {
	return map[string]string{"auth.json": fmt.Sprintf(`{%q: {"type": "oauth", "access": %q, "refresh": "pi-refresh", "expires": %d}}`, provider, access, expires)}
}

func notices(s *Store) *[]string {
	var told []string
	s.OnNotice(func(message string) { told = append(told, message) })
	return &told
}

func TestASignInThatCannotWorkGivesWayToAKey(t *testing.T) {
	for _, test := range []struct {
		provider, variable, access string
		expires                    int
		worthTrying                bool
	}{
		{"anthropic", "ANTHROPIC_API_KEY", "sk-ant-oat01-x", past, false},
		{"anthropic", "ANTHROPIC_API_KEY", "sk-ant-oat01-x", future, true},
		{"github-copilot", "COPILOT_GITHUB_TOKEN", "tid=1", past, true},
		{"xai", "XAI_API_KEY", "x", past, false},
		{"openai", "OPENAI_API_KEY", "x", past, false},
	} {
		t.Run(test.provider, func(t *testing.T) {
			s := openWith(t, piSignIn(test.provider, test.access, test.expires))
			if s.Status(test.provider).Ready || s.Has(test.provider) != test.worthTrying || !strings.Contains(fmt.Sprint(s.Unready()), "/login") {
				t.Errorf("without a key: %+v, %q", s.Status(test.provider), s.Unready())
			}
			t.Setenv(test.variable, "the-key")
			told := notices(s)
			resolve(t, s, test.provider)
			if key := resolve(t, s, test.provider).APIKey; key != "the-key" || s.Status(test.provider).OAuth {
				t.Errorf("used %q", key)
			}
			if len(*told) != 1 || !strings.Contains((*told)[0], test.variable) || !strings.Contains((*told)[0], "billed") {
				t.Errorf("told %q", *told)
			}
		})
	}
}

func TestASignInThatWorksOutranksAKey(t *testing.T) {
	t.Setenv("XAI_API_KEY", "the-key")
	s := openWith(t, piSignIn("xai", "token", future))
	if told := notices(s); resolve(t, s, "xai").APIKey != "token" || len(*told) > 0 {
		t.Errorf("status %+v, told %q", s.Status("xai"), *told)
	}
}

func TestARefusedRenewalGivesWayUntilTheNextSignIn(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "the-key")
	s, server := signInStore(t, map[string]string{"auth.json": `{"openai": {"type": "oauth", "access": "a", "refresh": "spent", "expires": 1, "clientId": "c"}}`})
	told := notices(s)
	if grant := resolve(t, s, "openai"); grant.APIKey != "the-key" || grant.Compat != nil || len(*told) != 1 {
		t.Errorf("got %+v, told %q", grant, *told)
	}
	if err := s.Login(t.Context(), "openai", TypeOAuth, &user{server: server, remote: true}); err != nil || resolve(t, s, "openai").APIKey != "access-1" {
		t.Error(err, s.Status("openai"))
	}
}

// send returns the types of a reply's start and end events, and the reply.
func send(t *testing.T, s *Store, model *aitest.Provider, provider string) (types []ai.EventType, reply *ai.AssistantMessage) {
	t.Helper()
	for event := range s.Send(t.Context(), model, &ai.Request{Model: providerAsSuch(provider)}) {
		if reply = event.Message; !strings.Contains(string(event.Type), "_") {
			types = append(types, event.Type)
		}
	}
	return types, reply
}

func TestRefusalsAreExplained(t *testing.T) {
	for _, test := range []struct {
		provider, access, answer, want string
		kind                           ai.FailureKind
	}{
		{"anthropic", "sk-ant-oat01-x", "429 Error (rate_limit_error)", "ANTHROPIC_API_KEY", ai.FailureAuth},
		{"anthropic", "sk-ant-oat01-x", "400 Third-party apps now draw from your extra usage", "ANTHROPIC_API_KEY", ai.FailureAuth},
		{"anthropic", "sk-ant-oat01-x", "429 This request would exceed your account's rate limit (rate_limit_error)", "exceed", ai.FailureTransient},
		{"github-copilot", "tid=1", "400 bad request: missing Editor-Version header for IDE auth", "OAuth app", ai.FailureAuth},
		{"kimi-coding", "x", "401 no", "KIMI_API_KEY", ai.FailureAuth},
	} {
		s, model := openWith(t, piSignIn(test.provider, test.access, future)), aitest.NewProvider(aitest.Fail(test.answer))
		_, reply := send(t, s, model, test.provider)
		if reply.Failure.Kind != test.kind || !strings.Contains(reply.ErrorMessage, test.want) || len(model.Requests()) != 1 {
			t.Errorf("%s: %+v, %q", test.answer, reply.Failure, reply.ErrorMessage)
		}
	}
}

func TestARefusedRequestGoesOutAgainWithTheKey(t *testing.T) {
	t.Setenv("XAI_API_KEY", "the-key")
	s, model := openWith(t, piSignIn("xai", "token", future)), aitest.NewProvider(aitest.Fail("401 revoked"), aitest.Say("hi"))
	told := notices(s)
	types, _ := send(t, s, model, "xai")
	if sent := model.Requests(); !slices.Equal(types, []ai.EventType{ai.EventStart, ai.EventDone}) || len(sent) != 2 || sent[1].APIKey != "the-key" || len(*told) != 1 {
		t.Errorf("events %v, told %q", types, *told)
	}
}

func TestAKeyIsStoredBesideASignIn(t *testing.T) {
	s := openWith(t, piSignIn("anthropic", "sk-ant-oat01-x", future))
	if err := s.Login(t.Context(), "anthropic", TypeAPIKey, &user{answers: []string{"the-key"}}); err != nil {
		t.Fatal(err)
	}
	s = openIn(t, filepath.Dir(s.path))
	told := notices(s)
	if kept := s.entry("anthropic"); kept.Refresh != "pi-refresh" || resolve(t, s, "anthropic").APIKey != "the-key" || len(*told) > 0 {
		t.Errorf("kept %+v, told %q", kept, *told)
	}
	if got := s.SavedProviders(); !slices.Equal(got, []string{"anthropic"}) {
		t.Error(got)
	}
	err := s.Logout(t.Context(), "anthropic")
	if left, _ := os.ReadFile(s.path); err != nil || strings.Contains(string(left), "anthropic") {
		t.Errorf("%s, %v", left, err)
	}
}
