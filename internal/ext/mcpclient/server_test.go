package mcpclient_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tau/tau/internal/ext/mcpclient"
	"github.com/tau/tau/internal/workspace/auth"
	"github.com/tau/tau/internal/workspace/oauth/oauthtest"
)

// TestMain lets the test binary stand in for a server on standard input.
func TestMain(m *testing.M) {
	switch os.Getenv("MCP_TEST_SERVER") {
	case "":
		os.Exit(m.Run())
	case "broken":
		fmt.Fprintln(os.Stderr, "missing DATABASE_URL")
		os.Exit(3)
	case "mute":
		_, _ = io.Copy(io.Discard, os.Stdin)
	default:
		fmt.Println("Listening... {")
		_ = newServer().Run(context.Background(), &sdk.StdioTransport{})
	}
}

func newServer() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "test"}, nil)
	add := func(name string, run func(context.Context, *sdk.CallToolRequest) string) {
		server.AddTool(&sdk.Tool{Name: name, InputSchema: map[string]any{"type": "object"}}, func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: run(ctx, r)}}}, nil
		})
	}
	add("pid", func(context.Context, *sdk.CallToolRequest) string { return fmt.Sprint(os.Getpid()) })
	add("crash", func(context.Context, *sdk.CallToolRequest) string { os.Exit(1); return "" })
	add("grow", func(context.Context, *sdk.CallToolRequest) string { add("new", nil); return "" })
	add("hang", func(ctx context.Context, r *sdk.CallToolRequest) string {
		_ = r.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 1, Total: 2})
		<-ctx.Done()
		return ""
	})
	return server
}

func open(t *testing.T, config mcpclient.Config, options mcpclient.Options) *mcpclient.Server {
	t.Helper()
	if options.Dir = t.TempDir(); options.AgentDir == "" {
		options.AgentDir = t.TempDir()
	}
	server := mcpclient.Open(mcpclient.Entry{Name: "s", Config: config}, options)
	t.Cleanup(server.Close)
	return server
}

func process(kind string) mcpclient.Config {
	program, _ := os.Executable()
	return mcpclient.Config{Command: program, Env: map[string]string{"MCP_TEST_SERVER": kind}}
}

// call returns a tool's text, or the error.
func call(ctx context.Context, server *mcpclient.Server, tool string) string {
	result, err := server.Call(ctx, tool, []byte("{}"), func(string) {})
	if err != nil {
		return "error: " + err.Error()
	}
	return result.Content[0].(*sdk.TextContent).Text
}

func watch() (mcpclient.Options, func(func(mcpclient.Status) bool)) {
	changes := make(chan mcpclient.Status, 100)
	return mcpclient.Options{OnChange: func(s *mcpclient.Server) { changes <- s.Status() }}, func(reached func(mcpclient.Status) bool) {
		for status := range changes {
			if reached(status) {
				return
			}
		}
	}
}

func TestAServersOwnPathAndFolder(t *testing.T) {
	config := process("good")
	config.Env["PATH"], config.Command = filepath.Split(config.Command)
	if status := open(t, config, mcpclient.Options{}).Wait(t.Context()); status.Err != nil {
		t.Error(status.Err)
	}
	config.Dir = "gone"
	if err := fmt.Sprint(open(t, config, mcpclient.Options{}).Wait(t.Context()).Err); !strings.HasPrefix(err, "cwd: ") || !strings.Contains(err, "gone") {
		t.Errorf("got %s", err)
	}
}

func TestAProcessThatChattersChangesAndCrashes(t *testing.T) {
	for _, protocol := range []string{"auto", "2026-07-28"} {
		config := process("good")
		config.Protocol = protocol
		options, await := watch()
		server := open(t, config, options)
		first := call(t.Context(), server, "pid")
		if protocol == "auto" { // the stateless revision subscribes in the background
			call(t.Context(), server, "grow")
			await(func(s mcpclient.Status) bool { return len(s.Tools) == 5 })
		}
		crashed := call(t.Context(), server, "crash")
		await(func(s mcpclient.Status) bool { return s.State == mcpclient.Disconnected })
		second := call(t.Context(), server, "pid")
		if strings.Contains(first+second, "error") || first == second || !strings.HasPrefix(crashed, "error: MCP server s") {
			t.Errorf("%s: got %q, %q, %q", protocol, first, crashed, second)
		}
	}
}

func TestProgressAndAbort(t *testing.T) {
	server := open(t, process("good"), mcpclient.Options{})
	ctx, abort := context.WithCancelCause(t.Context())
	_, err := server.Call(ctx, "hang", []byte("{}"), func(progress string) { abort(fmt.Errorf("aborted at %s", progress)) })
	if got := fmt.Sprint(err); got != "MCP server s: aborted at 1/2" || strings.Contains(call(t.Context(), server, "pid"), "error") {
		t.Error(got)
	}
}

func TestFailuresSayWhy(t *testing.T) {
	mute := process("mute")
	mute.Timeout = 0.1
	closed := httptest.NewServer(nil)
	closed.Close()
	for want, config := range map[string]mcpclient.Config{
		"missing DATABASE_URL":          process("broken"),
		"no answer in 100ms":            mute,
		`put its arguments in "args"`:   {Command: "npx -y server"},
		"env.A: the environment":        {Command: os.Args[0], Env: map[string]string{"A": "${NOT_SET}"}},
		"the server is not available: ": {URL: closed.URL + "/?key=secret"},
	} {
		server := open(t, config, mcpclient.Options{})
		if status := server.Wait(t.Context()); status.State != mcpclient.Failed || !strings.Contains(server.Details(), want) || strings.Contains(server.Details(), "secret") {
			t.Errorf("got %s, want %q", server.Details(), want)
		}
	}
}

func handler() http.Handler {
	server := newServer()
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
}

func TestHTTPSurvivesABusyStartAndARestart(t *testing.T) {
	var requests atomic.Int32
	var current atomic.Value
	current.Store(handler())
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 || r.Header.Get("X-Key") != "k" {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			current.Load().(http.Handler).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(remote.Close)
	t.Setenv("MCP_KEY", "k")
	server := open(t, mcpclient.Config{URL: remote.URL, Headers: map[string]string{"x-key": "${MCP_KEY}"}}, mcpclient.Options{})
	for range 2 {
		if got := call(t.Context(), server, "pid"); got != fmt.Sprint(os.Getpid()) {
			t.Error(got)
		}
		current.Store(handler())
	}
}

func TestHeadersDoNotFollowARedirect(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	remote := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer remote.Close()
	if status := open(t, mcpclient.Config{URL: remote.URL, Headers: map[string]string{"x-key": "k"}}, mcpclient.Options{}).Wait(t.Context()); status.State != mcpclient.Failed {
		t.Error(status)
	}
}

// user consents, and pastes the address that the browser ends on.
type user struct {
	issuer  *oauthtest.Server
	landing string
}

func (u *user) Show(notice auth.Notice)                          { u.landing = u.issuer.Consent(notice.URL) }
func (u *user) Ask(context.Context, auth.Prompt) (string, error) { return u.landing, nil }

func TestSignIn(t *testing.T) {
	issuer, protected := oauthtest.New(t), handler()
	reply := func(path string, status int, body string) {
		issuer.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, strings.ReplaceAll(body, "URL", issuer.URL))
		})
	}
	reply("/about", http.StatusOK, `{"resource": "URL/mcp", "authorization_servers": ["URL"], "scopes_supported": ["read"]}`)
	reply("/.well-known/oauth-authorization-server", http.StatusOK, `{"issuer": "URL", "authorization_endpoint": "URL/authorize",
		"token_endpoint": "URL/token", "registration_endpoint": "URL/register", "code_challenge_methods_supported": ["S256"]}`)
	reply("/register", http.StatusCreated, `{"client_id": "registered"}`)
	var accepted atomic.Value
	accepted.Store("Bearer access-1")
	issuer.Mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == accepted.Load() {
			protected.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+issuer.URL+`/about"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	agentDir := t.TempDir()
	server := open(t, mcpclient.Config{URL: issuer.URL + "/mcp"}, mcpclient.Options{AgentDir: agentDir})
	if status := server.Wait(t.Context()); status.State != mcpclient.NeedsSignIn {
		t.Fatal(status)
	}
	if err := server.SignIn(t.Context(), &user{issuer: issuer}); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if got := call(t.Context(), server, "pid"); got != fmt.Sprint(os.Getpid()) {
			t.Error(got)
		}
		accepted.Store("Bearer access-2") // the first token is revoked early
	}
	err := server.SignOut(t.Context())
	left, _ := os.ReadFile(filepath.Join(agentDir, "mcp-auth.json"))
	if status := server.Wait(t.Context()); err != nil || status.State != mcpclient.NeedsSignIn || strings.Contains(string(left), "access") {
		t.Errorf("%v, %v, %s", err, status, left)
	}
}
