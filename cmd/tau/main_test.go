package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/app/sessionproc"
)

// TestMain lets the test binary stand in for tau, so that tests run the real program without building it.
// Only go test passes options that start with -test.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || !strings.HasPrefix(os.Args[1], "-test.") {
		main()
		return
	}
	os.Exit(m.Run())
}

// world is a scratch home and project with a scripted model, mock/one and mock/two.
type world struct {
	t                *testing.T
	home, agent, dir string
	env              []string
	model            *aitest.Server
}

func newWorld(t *testing.T, replies ...aitest.Reply) *world {
	t.Helper()
	t.Parallel()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := &world{t: t, home: filepath.Join(root, "home"), dir: filepath.Join(root, "project"), model: aitest.NewServer(replies...)}
	t.Cleanup(w.model.Close)
	t.Cleanup(w.endLive)
	w.agent = filepath.Join(w.home, ".pi", "agent")
	w.env = []string{"HOME=" + w.home, "USERPROFILE=" + w.home, "TMPDIR=" + root, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "PI_OFFLINE=1"}
	w.write(filepath.Join(w.agent, "models.json"), fmt.Sprintf(`{"providers":{"mock":{"baseUrl":%q,"api":"openai-completions","apiKey":"test-key",
		"models":[{"id":"one","input":["text","image"]},{"id":"two","reasoning":true}]}}}`, w.model.URL))
	w.settings("")
	if err := os.Mkdir(w.dir, 0o755); err != nil {
		t.Fatal(err)
	}
	return w
}

// settings writes the user's settings, with more members if given.
func (w *world) settings(members string) {
	w.write(filepath.Join(w.agent, "settings.json"), `{"defaultProvider":"mock","defaultModel":"one","retry":{"baseDelayMs":1},`+members+`}`)
}

// write writes a file and returns its path. A relative path is in the project.
func (w *world) write(path, content string) string {
	w.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.dir, path)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		w.t.Fatal(err)
	}
	return path
}

func (w *world) read(path string) string {
	w.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.dir, path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		w.t.Fatal(err)
	}
	return string(data)
}

// extension installs a user's extension whose factory has this body.
func (w *world) extension(name, body string) string {
	return w.write(filepath.Join(w.agent, "extensions", name+".ts"), "export default function (pi) {\n"+body+"\n}\n")
}

func (w *world) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(w.t.Context(), 2*time.Minute)
	w.t.Cleanup(cancel)
	program, err := os.Executable()
	if err != nil {
		w.t.Fatal(err)
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = w.dir, w.env
	return cmd
}

// endLive ends the live sessions, so that none writes to a home that is being removed.
func (w *world) endLive() {
	tau := func(args ...string) []byte {
		program, _ := os.Executable()
		cmd := exec.Command(program, args...) // The test's context has ended by now.
		cmd.Env = w.env
		output, _ := cmd.Output() // A session may be ending by itself.
		return output
	}
	var all []sessionproc.Status
	_ = json.Unmarshal(tau("ps", "--json"), &all) // Windows has no list.
	for _, session := range all {
		tau("kill", session.ID)
	}
}

type outcome struct {
	stdout, stderr string
	code           int
}

// try runs tau with text on its standard input.
func (w *world) try(stdin string, args ...string) outcome {
	w.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := w.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		w.t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run runs tau, which must succeed.
func (w *world) run(args ...string) outcome {
	w.t.Helper()
	result := w.try("", args...)
	if result.code != 0 {
		w.t.Fatalf("tau %q exited with %d:\n%s%s", args, result.code, result.stdout, result.stderr)
	}
	return result
}

// fail runs tau, which must exit with 1, and returns all that it printed.
func (w *world) fail(args ...string) string {
	w.t.Helper()
	result := w.try("", args...)
	if result.code != 1 {
		w.t.Fatalf("tau %q exited with %d, want 1:\n%s%s", args, result.code, result.stdout, result.stderr)
	}
	return result.stdout + result.stderr
}

// sent returns the body of the latest request.
func (w *world) sent() string {
	w.t.Helper()
	requests := w.model.Requests()
	if len(requests) == 0 {
		w.t.Fatal("the model got no request")
	}
	return string(requests[len(requests)-1].Body)
}

func (w *world) sessions() []string {
	files, _ := filepath.Glob(filepath.Join(w.agent, "sessions", "*", "*.jsonl"))
	return files
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.4000s", part, text)
		}
	}
}

func wantNone(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%.4000s", part, text)
		}
	}
}
