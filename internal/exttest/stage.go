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

// stages sets the scene for one test after another.
type stages struct {
	root       string
	extensions []string
	model      *aitest.Server
}

// stage tells a test how to start its agent.
type stage struct {
	Program  string            `json:"program"`
	Args     []string          `json:"args"`
	Dir      string            `json:"dir"`
	AgentDir string            `json:"agentDir"`
	Env      map[string]string `json:"env"`
}

func (s *stages) begin(context.Context, struct{}) (*stage, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	home, err := os.MkdirTemp(s.root, "home")
	if err != nil {
		return nil, err
	}
	s.model = aitest.NewServer()
	st := &stage{
		Program: program, Args: []string{"--mode", "rpc", "--approve", "--model", "test/scripted"},
		Dir: filepath.Join(home, "project"), AgentDir: filepath.Join(home, ".pi", "agent"), Env: environment(home),
	}
	for _, extension := range s.extensions {
		st.Args = append(st.Args, "--extension", extension)
	}
	models := fmt.Appendf(nil, `{"providers":{"test":{"baseUrl":%q,"api":"openai-completions","apiKey":"none",
		"models":[{"id":"scripted","input":["text","image"],"cost":{"input":1,"output":2}}]}}}`, s.model.URL)
	return st, errors.Join(os.Mkdir(st.Dir, 0o700), os.MkdirAll(st.AgentDir, 0o700), os.WriteFile(filepath.Join(st.AgentDir, "models.json"), models, 0o600))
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

func (s *stages) end() {
	if s.model != nil {
		s.model.Close()
		s.model = nil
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

func (s *stages) plan(replies []reply) {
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
		s.model.Plan(planned)
	}
}

func (s *stages) requests() (bodies []string) {
	for _, request := range s.model.Requests() {
		bodies = append(bodies, string(request.Body))
	}
	return bodies
}
