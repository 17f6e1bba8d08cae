package auth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/oauth2"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/workspace/oauth/oauthtest"
)

// user answers prompts in order, and signs in at every address that is shown.
type user struct {
	answers []string
	server  *oauthtest.Server
	// remote says that the browser cannot reach Tau, so its last address is pasted.
	remote  bool
	landing string
	notices []Notice
}

func (u *user) Show(notice Notice) {
	if u.notices = append(u.notices, notice); notice.Type == NoticeURL {
		u.landing = u.server.Consent(notice.URL)
	}
}

func (u *user) Ask(ctx context.Context, prompt Prompt) (answer string, err error) {
	if prompt.Type != PromptCode {
		answer, u.answers = u.answers[0], u.answers[1:]
		return answer, nil
	}
	if u.remote {
		return u.landing, nil
	}
	if response, err := http.Get(u.landing); err == nil {
		response.Body.Close()
	}
	<-ctx.Done()
	return "", ctx.Err()
}

func signInStore(t *testing.T, files map[string]string) (*Store, *oauthtest.Server) {
	t.Helper()
	s, server := openWith(t, files), oauthtest.New(t)
	s.oauth.Transport = oauthtest.Transport(server.URL)
	return s, server
}

const ownClients = `{"tau": {"oauthClientIds": {"anthropic": "mine", "openai-codex": "mine"}}}`

func expire(t *testing.T, s *Store, provider string) {
	t.Helper()
	credential, _ := s.Saved(provider)
	credential.Expires = 1
	if err := s.Save(t.Context(), provider, credential); err != nil {
		t.Fatal(err)
	}
}

func TestCodeFlowsSignInAndRefresh(t *testing.T) {
	// OpenAI's port is fixed, and another program may have it. So those two paste.
	for provider, remote := range map[string]bool{"anthropic": false, "openai": true, "openai-codex": true} {
		s, server := signInStore(t, map[string]string{"settings.json": ownClients})
		if err := s.Login(t.Context(), provider, TypeOAuth, &user{server: server, remote: remote}); err != nil {
			t.Fatal(provider, err)
		}
		first := resolve(t, s, provider).APIKey
		expire(t, s, provider)
		second := resolve(t, s, provider).APIKey
		if saved, _ := openIn(t, filepath.Dir(s.path)).Saved(provider); first != "access-1" || second != "access-2" || saved.Refresh != "refresh-2" || saved.Expired() {
			t.Errorf("%s: %s, %s, %+v", provider, first, second, saved)
		}
	}
}

func TestChatGPTRegistersOnceUnderTausName(t *testing.T) {
	s, server := signInStore(t, nil)
	u := &user{server: server, remote: true}
	var sent []url.Values
	for i := range 2 {
		if err := s.Login(t.Context(), "openai", TypeOAuth, u); err != nil {
			t.Fatal(err)
		}
		page, _ := url.Parse(u.notices[i].URL)
		sent = append(sent, page.Query())
	}
	if host := sent[0].Get("ext_agent_host_id"); sent[0].Get("agent_name_hint") != "Tau" || sent[1].Get("client_id") != oauthtest.IssuedClient ||
		!strings.HasPrefix(host, "urn:uuid:") || sent[1].Get("ext_agent_host_id") != host {
		t.Errorf("sent %v", sent)
	}
	req := &ai.Request{Model: s.models.Models("openai")[0]}
	if err := s.Authorize(t.Context(), req); err != nil || !strings.Contains(string(req.Model.Compat), `"supportsMaxOutputTokens":false`) {
		t.Errorf("compat %s, %v", req.Model.Compat, err)
	}
}

func TestNoClientIDIsBorrowed(t *testing.T) {
	s, _ := signInStore(t, nil)
	for _, provider := range []string{"anthropic", "openai-codex"} {
		if err := s.Login(t.Context(), provider, TypeOAuth, &user{}); !errors.Is(err, ErrNoClientID) {
			t.Errorf("%s: %v", provider, err)
		}
	}
}

func TestCopilotSignsInThroughTheUsersOwnApp(t *testing.T) {
	t.Parallel() // polling takes seconds
	s, _ := signInStore(t, piSignIn("github-copilot", "tid=1;proxy-ep=proxy.business.example", past))
	if grant := resolve(t, s, "github-copilot"); grant.BaseURL != "https://api.business.example" || grant.APIKey != "pi-refresh" {
		t.Errorf("from Pi's entry: %+v", grant)
	}
	u := &user{answers: []string{"mine", ""}}
	if err := s.Login(t.Context(), "github-copilot", TypeOAuth, u); err != nil || u.notices[1].UserCode != "USER-CODE" {
		t.Fatal(err, u.notices)
	}
	s = openIn(t, filepath.Dir(s.path))
	expire(t, s, "github-copilot")
	if grant := resolve(t, s, "github-copilot"); grant.APIKey != "access-1" || grant.BaseURL != "" || !s.Status("github-copilot").Ready {
		t.Errorf("got %+v", grant)
	}
	if id, _ := s.clientID("github-copilot"); id != "mine" || s.entry("github-copilot").Refresh != "pi-refresh" {
		t.Errorf("the client id is %q, and Pi's entry %+v", id, s.entry("github-copilot"))
	}
}

func TestOpenRouterIssuesAKey(t *testing.T) {
	s, server := signInStore(t, nil)
	u := &user{server: server}
	server.Mux.HandleFunc("POST /api/v1/auth/keys", func(w http.ResponseWriter, r *http.Request) {
		var sent map[string]string
		_ = json.NewDecoder(r.Body).Decode(&sent)
		page, _ := url.Parse(u.notices[0].URL)
		asked := page.Query()
		if asked.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(sent["code_verifier"]) || sent["code_challenge_method"] != "S256" ||
			!strings.HasPrefix(u.landing, asked.Get("callback_url")+"?code="+sent["code"]+"&") {
			w.WriteHeader(http.StatusForbidden)
		}
		_, _ = io.WriteString(w, `{"key": "!not a $COMMAND"}`)
	})
	if err := s.Login(t.Context(), "openrouter", TypeOAuth, u); err != nil {
		t.Fatal(err)
	}
	if key := resolve(t, s, "openrouter").APIKey; key != "!not a $COMMAND" || s.Status("openrouter").OAuth {
		t.Errorf("the key is %q", key)
	}
}

func expiredStore(t *testing.T) (*Store, *oauthtest.Server) {
	t.Helper()
	s, server := signInStore(t, nil)
	if err := s.Login(t.Context(), "openai", TypeOAuth, &user{server: server, remote: true}); err != nil {
		t.Fatal(err)
	}
	expire(t, s, "openai")
	return s, server
}

// The server accepts each refresh token once, so a second refresh fails its process.
func TestProcessesRefreshOnce(t *testing.T) {
	if dir := os.Getenv("RACE_DIR"); dir != "" {
		s := openIn(t, dir)
		s.oauth.Transport = oauthtest.Transport(os.Getenv("RACE_SERVER"))
		stale, _ := s.Saved("openai")
		if response, err := http.Get(os.Getenv("RACE_SERVER") + "/barrier"); err == nil {
			response.Body.Close()
		}
		grant, err := s.oauthGrant(t.Context(), "openai", stale, refreshMargin)
		fmt.Println(grant.APIKey, err)
		return
	}
	const processes = 3
	s, server := expiredStore(t)
	var arrived, running sync.WaitGroup
	arrived.Add(processes)
	server.Mux.HandleFunc("/barrier", func(http.ResponseWriter, *http.Request) { arrived.Done(); arrived.Wait() })
	for range processes {
		running.Go(func() {
			child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestProcessesRefreshOnce$")
			child.Env = append(os.Environ(), "RACE_DIR="+filepath.Dir(s.path), "RACE_SERVER="+server.URL)
			if out, err := child.CombinedOutput(); err != nil || !strings.HasPrefix(string(out), "access-2 <nil>") {
				t.Errorf("%s %v", out, err)
			}
		})
	}
	running.Wait()
}

func TestAnAbortDoesNotLoseARotatedToken(t *testing.T) {
	s, server := expiredStore(t)
	ctx, abort := context.WithCancel(t.Context())
	answer := make(chan struct{})
	server.OnToken(func() { abort(); <-answer })
	if _, err := s.Resolve(ctx, &ai.Model{Provider: "openai"}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	close(answer)
	s.Close()
	if saved, _ := openIn(t, filepath.Dir(s.path)).Saved("openai"); saved.Refresh != "refresh-2" {
		t.Errorf("saved %+v", saved)
	}
}

func TestARotatedTokenOutlivesAFailedSave(t *testing.T) {
	s, server := expiredStore(t)
	away := s.path + ".away"
	server.OnToken(func() { _, _ = os.Rename(s.path, away), os.Mkdir(s.path, 0o700) })
	first := resolve(t, s, "openai").APIKey
	server.OnToken(nil)
	if err := errors.Join(os.Remove(s.path), os.Rename(away, s.path)); err != nil {
		t.Fatal(err)
	}
	second := resolve(t, s, "openai").APIKey
	if saved, _ := s.Saved("openai"); first != "access-2" || second != first || saved.Refresh != "refresh-2" {
		t.Errorf("%s, %s, %+v", first, second, saved)
	}
}

func TestARefusedRefreshKeepsTheEntryAndTellsNoSecret(t *testing.T) {
	s, _ := signInStore(t, map[string]string{"auth.json": `{"openai": {"type": "oauth", "access": "a", "refresh": "spent-secret", "expires": 1, "clientId": "c"}}`})
	_, err := s.Resolve(t.Context(), &ai.Model{Provider: "openai"})
	if message := fmt.Sprint(err); !strings.Contains(message, "invalid_grant") || !strings.Contains(message, "/login") || strings.Contains(message, "spent-secret") || !s.Has("openai") {
		t.Error(err)
	}
	if kind := failureOf(err).Kind; kind != ai.FailureAuth {
		t.Errorf("the failure is of kind %d", kind)
	}
}

func TestAnOutageAsksForNoNewSignIn(t *testing.T) {
	s, server := expiredStore(t)
	closed := httptest.NewServer(nil)
	closed.Close()
	s.oauth.Transport = oauthtest.Transport(closed.URL)
	_, err := s.Resolve(t.Context(), &ai.Model{Provider: "openai"})
	if failureOf(err).Kind != ai.FailureTransient || strings.Contains(fmt.Sprint(err), "/login") {
		t.Error(err)
	}
	s.oauth.Transport = oauthtest.Transport(server.URL)
	if got := resolve(t, s, "openai").APIKey; got != "access-2" {
		t.Errorf("afterwards the key is %q", got)
	}
}

func TestAnExtensionsAccount(t *testing.T) {
	s := openWith(t, map[string]string{"models.json": `{"providers": {"corp": {}}}`})
	s.RegisterAccount("corp", Account{
		Name:  "Corp",
		Login: func(context.Context, UI) (Credential, error) { return Credential{}.with("team", "blue"), nil },
		Refresh: func(_ context.Context, c Credential) (Credential, error) {
			c.Access, c.Expires = "new", 1e15
			return c, nil
		},
		Grant: func(_ context.Context, c Credential) (Grant, error) {
			return Grant{APIKey: c.Access + c.text("team")}, nil
		},
	})
	if methods := fmt.Sprint(s.Methods()); !strings.Contains(methods, "{corp oauth Corp false}") || strings.Contains(methods, "{corp api_key") {
		t.Error(methods)
	}
	if err := s.Login(t.Context(), "corp", TypeOAuth, nil); err != nil || resolve(t, s, "corp").APIKey != "newblue" {
		t.Error(err)
	}
}

func TestOwnServers(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer local" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, `{"data": [{"id": "m", "max_model_len": 4096}]}`)
	}))
	defer server.Close()
	s := openWith(t, nil)
	if models := s.Available(); len(models) > 0 {
		t.Fatalf("without an address: %v", models)
	}
	t.Setenv("VLLM_BASE_URL", server.URL)
	s.Rediscover()
	if len(s.Available()) > 0 || !strings.Contains(fmt.Sprint(s.Problem()), "vllm: the server wants a valid API key") {
		t.Errorf("without the key: %v", s.Problem())
	}
	if got := resolve(t, s, "vllm").BaseURL; got != server.URL+"/v1" {
		t.Errorf("an unlisted model goes to %q", got)
	}
	t.Setenv("VLLM_BASE_URL", "")
	if err := s.Login(t.Context(), "vllm", TypeAPIKey, &user{answers: []string{server.URL + "/v1/", "local"}}); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"models.json": fmt.Sprintf(`{"providers": {"vllm": {"baseUrl": %q, "apiKey": "local"}}}`, server.URL)})
	for _, s := range []*Store{s, openIn(t, dir)} {
		if models := s.Available(); len(models) != 1 || models[0].ContextWindow != 4096 || models[0].BaseURL != server.URL+"/v1" || s.Problem() != nil {
			t.Errorf("got %v, %v", models, s.Problem())
		}
	}
}
