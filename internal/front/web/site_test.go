package web

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/session"
)

// payload runs if any text reaches a page as markup.
const payload = `"><img src=x onerror=window.hacked=1><script>window.hacked=1<`

// labURL is never reached, since the tests' model stands in for the provider.
const labURL = "http://lab.invalid"

const modelsJSON = `{"providers":{"lab":{"baseUrl":"` + labURL + `","api":"openai-completions","apiKey":"secret-in-models","models":[
	{"id":"swift","name":"Swift","input":["text","image"],"reasoning":true,"contextWindow":200000,"cost":{"input":3,"output":15,"cacheRead":0,"cacheWrite":0}},
	{"id":"deep","name":"Deep","reasoning":true}]}}}`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// site is a running server with a home and a project of its own.
type site struct {
	t             testing.TB
	server        *Server
	listener      *cuttableListener
	url           string
	dir, agentDir string
	model         *aitest.Provider
	client        *http.Client
	options       harness.Options
	stop          func()
}

func newSite(t testing.TB, configure ...func(*harness.Options)) *site {
	home := must(filepath.EvalSymlinks(t.TempDir()))
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		t.Setenv(name, home)
	}
	t.Setenv("PI_CODING_AGENT_SESSION_DIR", "")
	t.Setenv("PI_OFFLINE", "1")
	s := &site{t: t, dir: filepath.Join(home, "shop"), agentDir: filepath.Join(home, "agent"), model: aitest.NewProvider()}
	s.write("README.md", "# Shop\n")
	s.write("../agent/models.json", modelsJSON)
	s.write("../agent/settings.json", `{"defaultProvider":"lab","defaultModel":"swift","compaction":{"keepRecentTokens":1}}`)
	options := harness.Options{Dir: s.dir, AgentDir: s.agentDir, Provider: s.model}
	for _, change := range configure {
		change(&options)
	}
	s.options = options
	s.serve("127.0.0.1:0")
	return s
}

func (s *site) serve(address string) {
	s.server = must(New(Config{Warn: func(message string) { s.t.Error(message) }, Options: app.Options{Options: s.options}}))
	s.listener = &cuttableListener{Listener: must(net.Listen("tcp", address))}
	s.url = "http://" + s.listener.Addr().String()
	ctx, stop := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := s.server.Serve(ctx, s.listener); err != nil {
			s.t.Error(err)
		}
	})
	s.stop = func() { stop(); serving.Wait() }
	s.t.Cleanup(s.stop)
	s.client = &http.Client{Jar: must(cookiejar.New(nil))}
	s.get(s.server.Path())
}

// restart ends the server, starts another on the same port, and opens a page of that.
func (b *tab) restart(path string) {
	b.stop()
	b.serve(b.listener.Addr().String())
	b.visit(b.server.Path())
	b.visit(path)
}

func withExtension(load func(context.Context, *harness.API) error) func(*harness.Options) {
	return func(o *harness.Options) { o.Extensions = append(o.Extensions, harness.ExtensionFunc(load)) }
}

// cuttableListener can drop every connection, as a network does.
type cuttableListener struct {
	net.Listener
	conns sync.Map
}

func (l *cuttableListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err == nil {
		l.conns.Store(conn, nil)
	}
	return conn, err
}

func (l *cuttableListener) cut() {
	for conn := range l.conns.Range {
		conn.(net.Conn).Close()
	}
}

// write makes a file, named from the project's folder, and returns its path.
func (s *site) write(name, content string) string {
	path := filepath.Join(s.dir, name)
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	must(0, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (s *site) read(name string) string { return string(must(os.ReadFile(filepath.Join(s.dir, name)))) }

func (s *site) git(args ...string) {
	s.t.Helper()
	cmd := exec.Command(testenv.Need(s.t, "git"), append([]string{"-c", "user.name=T", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Dir = s.dir
	if output, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
}

// terminal returns an open session of the project in which the user and the model take turns to say texts.
func (s *site) terminal(texts ...string) *session.Session {
	store := must(session.New(session.Options{CWD: s.dir, Dir: session.ProjectDir(filepath.Join(s.agentDir, "sessions"), s.dir)}))
	s.t.Cleanup(func() { store.Close() })
	for i, text := range texts {
		if i%2 == 0 {
			must(store.AppendMessage(ai.NewUserMessage(text)))
		} else {
			must(store.AppendMessage(&ai.AssistantMessage{Content: ai.TextContents(text), Provider: "lab", Model: "swift", StopReason: ai.StopEnd}))
		}
	}
	return store
}

// stored is like terminal, but closes the session and returns its address.
func (s *site) stored(texts ...string) string {
	store := s.terminal(texts...)
	must(0, store.Close())
	return sessionURL(store.Path())
}

func (s *site) project() string { return place(s.dir).URL() }

func (s *site) do(request *http.Request) (int, string) {
	response, err := s.client.Do(request)
	must(0, err)
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func (s *site) get(path string) (int, string) {
	return s.do(must(http.NewRequest(http.MethodGet, s.url+path, nil)))
}

func (s *site) post(path string, form url.Values) (int, string) {
	request := must(http.NewRequest(http.MethodPost, s.url+path, strings.NewReader(form.Encode())))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return s.do(request)
}

func (s *site) newSession() string {
	_, body := s.post(s.project()+"new", nil)
	var o outcome
	must(0, jsonx.Unmarshal([]byte(body), &o))
	return o.Go
}

// lastRequest returns the JSON of the messages that the model last got.
func (s *site) lastRequest() string {
	requests := s.model.Requests()
	return string(jsonx.Must(requests[len(requests)-1].Messages))
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

const patience = 45 * time.Second
