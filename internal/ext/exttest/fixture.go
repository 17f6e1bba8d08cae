package exttest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
)

// fixtures makes a home, a project and a scripted model for one test after another.
type fixtures struct {
	root       string
	extensions []string
	model      *aitest.Server
}

// fixture tells a test how to start its agent.
type fixture struct {
	Program  string            `json:"program"`
	Args     []string          `json:"args"`
	Dir      string            `json:"dir"`
	AgentDir string            `json:"agentDir"`
	Env      map[string]string `json:"env"`
}

func (f *fixtures) begin(context.Context, struct{}) (fixture, error) {
	program, err := os.Executable()
	if err != nil {
		return fixture{}, err
	}
	home, err := os.MkdirTemp(f.root, "home")
	if err != nil {
		return fixture{}, err
	}
	f.model = aitest.NewServer()
	next := fixture{
		Program: program, Args: []string{"--mode", "rpc", "--approve", "--model", "test/scripted"},
		Dir: filepath.Join(home, "project"), AgentDir: filepath.Join(home, ".pi", "agent"), Env: environment(home),
	}
	for _, extension := range f.extensions {
		next.Args = append(next.Args, "--extension", extension)
	}
	models := fmt.Appendf(nil, `{"providers":{"test":{"baseUrl":%q,"api":"openai-completions","apiKey":"none",
		"models":[{"id":"scripted","input":["text","image"],"cost":{"input":1,"output":2}}]}}}`, f.model.URL)
	return next, errors.Join(os.Mkdir(next.Dir, 0o700), os.MkdirAll(next.AgentDir, 0o700), os.WriteFile(filepath.Join(next.AgentDir, "models.json"), models, 0o600))
}

// environment has none of the user's keys, so that no test can reach a real provider.
func environment(home string) map[string]string {
	env := map[string]string{"HOME": home, "USERPROFILE": home}
	for _, name := range []string{"PATH", "PATHEXT", "LANG", "TMPDIR", "TEMP", "SystemRoot", "LocalAppData"} {
		if value, set := os.LookupEnv(name); set {
			env[name] = value
		}
	}
	if cache, err := os.UserCacheDir(); err == nil {
		env["XDG_CACHE_HOME"] = cache // or every test would compile the runtime again
	}
	return env
}

func (f *fixtures) end() {
	if f.model != nil {
		f.model.Close()
		f.model = nil
	}
}

type reply struct {
	Text  string `json:"text"`
	Calls []struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"calls"`
	Error string `json:"error"`
	Hang  bool   `json:"hang"`
}

func (f *fixtures) plan(replies []reply) {
	for _, r := range replies {
		planned := aitest.Reply{Error: r.Error}
		if r.Text != "" {
			planned.Content = ai.TextContents(r.Text)
		}
		for _, call := range r.Calls {
			planned.Content = append(planned.Content, aitest.ToolCall(call.Name, string(call.Arguments)))
		}
		if r.Hang {
			planned.Wait = make(chan struct{})
		}
		f.model.Plan(planned)
	}
}

func (f *fixtures) requests() (bodies []string) {
	for _, request := range f.model.Requests() {
		bodies = append(bodies, string(request.Body))
	}
	return bodies
}
