// Package harbor_test runs whole trials through the real Harbor, in bubblewrap and with a scripted model.
package harbor_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/dev/testenv"
)

func TestTrials(t *testing.T) {
	testenv.Need(t, "harbor")
	if out, err := exec.CommandContext(t.Context(), testenv.Need(t, "bwrap"), "--bind", "/", "/", "true").CombinedOutput(); err != nil {
		testenv.Missing(t, fmt.Sprintf("bubblewrap cannot run here: %s", out))
	}
	program := filepath.Join(t.TempDir(), "tau")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program, "../../cmd/tau")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	t.Run("the job beside Pi is valid", func(t *testing.T) {
		job := harbor(t, t.TempDir(), "--config", "beside-pi.yaml", "--dry-run")
		job.Env = append(job.Env, "ANTHROPIC_API_KEY=test-key", "PATH="+filepath.Dir(program)+":"+os.Getenv("PATH"))
		if out, err := job.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
	})
	t.Run("passing", func(t *testing.T) { passingTrial(t, program) })
	t.Run("failing", func(t *testing.T) { failingTrial(t, program) })
}

func passingTrial(t *testing.T, program string) {
	t.Helper()
	model := aitest.NewServer(aitest.Call("bash", `{"command":"echo hello > greeting.txt"}`), aitest.Say("It is written."))
	defer model.Close()
	models := `{"providers":{"mock":{"baseUrl":"` + model.URL + `","api":"openai-completions","apiKey":"test-key",
		"models":[{"id":"one","reasoning":true,"cost":{"input":1,"output":2,"cacheRead":0,"cacheWrite":0}}]}}}`
	var heard atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		heard.Store(r.Header.Get("Authorization"))
		http.NotFound(w, r)
	}))
	defer server.Close()
	servers := save(t, "mcp.json", `{"mcpServers":{"notes":{"type":"http","url":"`+server.URL+`","headers":{"Authorization":"Bearer ${NOTES_TOKEN}"}}}}`)
	skill := save(t, "knit/SKILL.md", "---\nname: knit\ndescription: Knits socks\n---\nCast on.")
	got, folder := trial(t, "--model", "mock/one", "--effort", "high", "--ak", "binary="+program, "--ak", "max_cost=1",
		"--ak", "agent_dir="+filepath.Dir(save(t, "models.json", models)), "--skill", filepath.Dir(skill), "--mcp-config", servers, "--ae", "NOTES_TOKEN=test-token")

	if got.Exception.Type != "" || got.Verifier.Rewards.Reward != 1 {
		t.Fatalf("the trial gave %+v", got)
	}
	if used := got.Usage; used.Input != 200 || used.Output != 20 || math.Abs(used.Cost-240e-6) > 1e-12 {
		t.Errorf("Harbor counted %+v", used)
	}
	if got.Agent.Name != "tau" || !strings.Contains(got.Agent.Version, ".") {
		t.Errorf("the agent is %+v", got.Agent)
	}
	contains(t, string(model.Requests()[0].Body), `"reasoning_effort":"high"`, `--- Write the word \"hello\"`, "$(anything else)", "Knits socks")
	if heard.Load() != "Bearer test-token" {
		t.Errorf("the MCP server got the header %q", heard.Load())
	}

	var trajectory struct {
		Steps []struct{ Source, Message string }
	}
	decode(t, filepath.Join(folder, "agent", "trajectory.json"), &trajectory)
	if steps := trajectory.Steps; len(steps) != 3 || steps[0].Source != "user" || steps[2].Message != "It is written." {
		t.Errorf("the trajectory is %+v", steps)
	}
}

// A trial that a budget stops is graded, whatever phrases of a network's failure the model and its commands wrote.
func failingTrial(t *testing.T, program string) {
	t.Helper()
	model := aitest.NewServer(aitest.Call("bash", `{"command":"echo Connection refused | tee greeting.txt"}`), aitest.Say("Done."))
	defer model.Close()
	got, _ := trial(t, "--model", "openai/two", "--base-url", model.URL, "--api-format", "openai_chat_completions",
		"--ae", "OPENAI_API_KEY=test-key", "--ak", "binary="+program, "--ak", "max_turns=2", "--ak", "until=cat greeting.txt; false")

	if got.Exception.Type != "NonZeroAgentExitCodeError" || got.Verifier == nil || got.Verifier.Rewards.Reward != 0 || got.Usage.Input != 200 {
		t.Fatalf("the trial gave %+v", got)
	}
	contains(t, got.Exception.Message, "tau: The run was stopped")
	if requests := model.Requests(); len(requests) != 2 || requests[0].Header.Get("Authorization") != "Bearer test-key" {
		t.Errorf("the model got %d requests: %+v", len(requests), requests)
	}
}

// result is what these tests read of a trial's result.json.
type result struct {
	Agent struct{ Name, Version string } `json:"agent_info"`
	Usage struct {
		Input  int     `json:"n_input_tokens"`
		Output int     `json:"n_output_tokens"`
		Cost   float64 `json:"cost_usd"`
	} `json:"agent_result"`
	Verifier  *struct{ Rewards struct{ Reward float64 } } `json:"verifier_result"`
	Exception struct {
		Type    string `json:"exception_type"`
		Message string `json:"exception_message"`
	} `json:"exception_info"`
}

// trial runs the task in testdata once, and returns the result and the trial's folder.
func trial(t *testing.T, args ...string) (got result, folder string) {
	t.Helper()
	home := t.TempDir()
	out, err := harbor(t, home, append(args, "--agent", "tau_harbor:Tau")...).CombinedOutput()
	found, _ := filepath.Glob(filepath.Join(home, "job", "*", "result.json"))
	if err != nil || len(found) != 1 {
		t.Fatalf("harbor left %d results (%v):\n%s", len(found), err, out)
	}
	decode(t, found[0], &got)
	return got, filepath.Dir(found[0])
}

// harbor returns a `harbor run` on the task in testdata, which keeps all its files in home.
func harbor(t *testing.T, home string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "harbor", "run", "--quiet", "--yes", "--path", "testdata/greet",
		"--env", "bubblewrap:Bubblewrap", "--jobs-dir", home, "--job-name", "job")
	cmd.Args = append(cmd.Args, args...)
	cmd.Env = []string{
		"HOME=" + home, "TMPDIR=" + home, "PATH=" + os.Getenv("PATH"), "PYTHONPATH=.:testdata",
		"HARBOR_TELEMETRY=0", "LITELLM_LOCAL_MODEL_COST_MAP=True", // each would reach the internet otherwise
	}
	return cmd
}

// save writes a file in a new folder, and returns its path.
func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func decode(t *testing.T, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
