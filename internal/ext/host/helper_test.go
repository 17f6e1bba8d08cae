package host_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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
	"github.com/tau/tau/internal/ext/host"
)

// TestMain lets the test binary stand in for Tau: as the host process, and as the agent that an extension starts.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) > 1 && os.Args[1] == host.ChildCommand:
		code, err := host.Serve(os.Args[2:])
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(code)
	case len(os.Args) > 1 && os.Args[1] == "--who":
		fmt.Print("tau")
		return
	}
	home, err := os.MkdirTemp("", "tau-host-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME", "LocalAppData", "PI_CODING_AGENT_DIR"} {
		os.Setenv(name, home)
	}
	m.Run()
}

// world is a session with TypeScript extensions, a scripted model, and a user who records what is shown.
type world struct {
	*harness.Session
	t          testing.TB
	dir        string
	model      *aitest.Provider
	options    harness.Options
	host       host.Options
	unattended bool
	answer     func(harness.Dialog) (string, bool)

	mu     sync.Mutex
	events []harness.Event
}

func newWorld(t testing.TB, runtime string, replies ...aitest.Reply) *world {
	t.Helper()
	if runtime == "node" {
		testenv.Need(t, "node")
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := &world{t: t, dir: dir, model: aitest.NewProvider(replies...)}
	w.options = harness.Options{
		Dir: dir, AgentDir: filepath.Join(dir, "agent"), FixedModel: aitest.Model(), Provider: w.model,
		Settings: fmt.Sprintf(`{"tau": {"extensionRuntime": %q}, "compaction": {"keepRecentTokens": 10}, "retry": {"baseDelayMs": 1}}`, runtime),
	}
	return w
}

// onBothRuntimes runs a test on the embedded engine and on Node.
func onBothRuntimes(t *testing.T, test func(t *testing.T, runtime string)) {
	t.Parallel()
	for _, runtime := range []string{"embedded", "node"} {
		t.Run(runtime, func(t *testing.T) {
			t.Parallel()
			test(t, runtime)
		})
	}
}

func (w *world) write(name, content string) string {
	w.t.Helper()
	path := filepath.Join(w.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		w.t.Fatal(err)
	}
	return path
}

// extension installs a factory with this body, which starts on line 2. In it, command(name, f) notifies what f returns.
func (w *world) extension(name, body string) string {
	return w.write("agent/extensions/"+name+".ts", `import * as agent from "@earendil-works/pi-coding-agent"; import * as ai from "@earendil-works/pi-ai"; `+
		`export default async function (pi) { `+
		`const command = (name, f) => pi.registerCommand(name, { async handler(args, ctx) { ctx.ui.notify(JSON.stringify(await f(ctx, args)) ?? "undefined") } }); `+
		`const text = (text) => ({ content: [{ type: "text", text }] }); `+
		`const tool = (name, execute, more) => pi.registerTool({ name, description: "d", parameters: { type: "object" }, execute, ...more });`+
		"\n"+body+"\n}\n")
}

func (w *world) start() *world {
	w.t.Helper()
	w.host.WorkspaceOf = app.WorkspaceOf
	w.options.Extensions = []harness.Extension{host.New(w.host)}
	var err error
	if w.Session, err = harness.New(w.options); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { w.Close(context.Background()) })
	w.Subscribe(func(event harness.Event) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.events = append(w.events, event)
	})
	ask := func(_ context.Context, dialog harness.Dialog) (string, bool) { return w.answer(dialog) }
	frontend := harness.Frontend{Mode: "rpc", Ask: ask}
	if w.unattended {
		frontend = harness.Frontend{}
	}
	if err := w.Start(w.t.Context(), frontend); err != nil {
		w.t.Fatal(err)
	}
	return w
}

func (w *world) prompt(text string) {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), time.Minute)
	defer cancel()
	if _, err := w.Prompt(ctx, text); err != nil {
		w.t.Fatalf("%s: %v; faults: %v", text, err, w.faults())
	}
}

// expect runs a command and compares the JSON of its result.
func (w *world) expect(command, want string) {
	w.t.Helper()
	before := len(w.notices())
	w.prompt(command)
	if notices := w.notices()[before:]; len(notices) == 0 || notices[len(notices)-1] != want {
		w.t.Errorf("%s gave %s, want %s; faults: %v", command, notices, want, w.faults())
	}
}

func eventsOf[E harness.Event](w *world) (found []E) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, event := range w.events {
		if typed, ok := event.(E); ok {
			found = append(found, typed)
		}
	}
	return found
}

func (w *world) notices() (messages []string) {
	for _, notice := range eventsOf[*harness.Notice](w) {
		messages = append(messages, notice.Message)
	}
	return messages
}

// faults returns each error of an extension as "file event: message".
func (w *world) faults() (faults []string) {
	for _, e := range eventsOf[*harness.ExtensionError](w) {
		faults = append(faults, fmt.Sprintf("%s %s: %s", filepath.Base(e.Path), e.Event, e.Error))
	}
	return faults
}

// await waits until an item of the list has all the parts.
func (w *world) await(list func() []string, parts ...string) {
	w.t.Helper()
	matches := func(item string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(item, part) })
	}
	for deadline := time.Now().Add(time.Minute); !slices.ContainsFunc(list(), matches); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatalf("nothing with %q in %q; faults: %q", parts, list(), w.faults())
		}
	}
}

func (w *world) toolResults() (texts []string) {
	for _, message := range w.Store().Context().Messages {
		if result, ok := message.(*ai.ToolResultMessage); ok {
			texts = append(texts, strings.TrimSpace(result.Content.Text()))
		}
	}
	return texts
}

// sent returns the JSON of the last request's messages.
func (w *world) sent() string {
	requests := w.model.Requests()
	return string(jsonx.Must(requests[len(requests)-1].Messages))
}

func bash(command string) aitest.Reply {
	return aitest.Call("bash", map[string]string{"command": command})
}

func use(tool string) aitest.Reply { return aitest.Call(tool, map[string]string{}) }

func equal[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %s", part, text)
		}
	}
}
