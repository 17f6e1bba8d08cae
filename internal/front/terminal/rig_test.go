package terminal

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/base/atomicfile"
	"github.com/tau/tau/internal/tui/term"
)

// The keys that tests press, as a terminal sends them.
const (
	enter    = "\r"
	altEnter = "\x1b\r"
	escape   = "\x1b"
	tab      = "\t"
	shiftTab = "\x1b[Z"
	up       = "\x1b[A"
	down     = "\x1b[B"
	altUp    = "\x1b[1;3A"
	pageUp   = "\x1b[5~"
	ctrlLeft = "\x1b[1;5D"
)

func ctrl(letter byte) string { return string(letter & 0x1f) }

// TestMain hides the developer's keys and terminal from the tests.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); !strings.Contains(" PATH TMPDIR TEMP TMP SYSTEMROOT CI ", " "+strings.ToUpper(name)+" ") {
			os.Unsetenv(name)
		}
	}
	os.Exit(m.Run())
}

// emulated is a terminal emulator that tests type at.
type emulated struct {
	mu       sync.Mutex
	emulator *vt.Emulator
	written  strings.Builder
	handle   func(term.Event)
}

func (e *emulated) Start(handle func(term.Event)) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.handle = handle
	return nil
}

func (e *emulated) Write(s string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.written.WriteString(s)
	_, _ = e.emulator.WriteString(s)
}

func (e *emulated) Size() (width, height int) { return e.emulator.Width(), e.emulator.Height() }
func (*emulated) Stop()                       {}
func (*emulated) Notify(string)               {}
func (*emulated) SetTitle(string)             {}
func (*emulated) SetProgress(bool)            {}
func (*emulated) SetStatus(term.Status)       {}
func (*emulated) CellAspect() float64         { return 2 }

// A rig is the whole interface, on a real session in a scratch home, with a scripted model behind HTTP.
type rig struct {
	testing.TB
	home, dir     string
	width, height int
	model         *aitest.Server
	options       harness.Options
	session       *app.Session
	withSurface   func(*Surface)
	terminal      *emulated
	exited        chan struct{}
}

func newRig(t testing.TB, replies ...aitest.Reply) *rig {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	r := &rig{TB: t, home: home, dir: filepath.Join(home, "project"), width: 80, height: 40, model: aitest.NewServer(replies...)}
	t.Cleanup(r.model.Close)
	r.write("notes.txt", "one\nthe old line\nthree\n")
	r.write("../.pi/agent/models.json", fmt.Sprintf(`{"providers": {"mock": {"baseUrl": %q, "api": "openai-completions", "apiKey": "k", "models": [
		{"id": "large", "reasoning": true, "contextWindow": 1000000, "cost": {"input": 3, "output": 15, "cacheRead": 0, "cacheWrite": 0}},
		{"id": "small", "contextWindow": 32000}]}}}`, r.model.URL))
	r.settings("")
	return r
}

func (r *rig) write(path, content string) {
	r.Helper()
	path = filepath.Join(r.dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		r.Fatal(err)
	}
	if err := atomicfile.Write(path, []byte(content), 0o600); err != nil { // the program may be reading it
		r.Fatal(err)
	}
}

func (r *rig) read(path string) string {
	data, _ := os.ReadFile(filepath.Join(r.dir, path))
	return string(data)
}

func (r *rig) settings(members string) {
	r.write("../.pi/agent/settings.json", `{"theme": "dark", "retry": {"baseDelayMs": 60000}, `+members+`}`)
}

func (r *rig) extend(load func(api *harness.API)) {
	r.options.Extensions = append(r.options.Extensions, harness.ExtensionFunc(func(_ context.Context, api *harness.API) error {
		load(api)
		return nil
	}))
}

func (r *rig) start() *rig {
	r.Helper()
	r.options.Dir = r.dir
	made, err := harness.New(r.options)
	if err != nil {
		r.Fatal(err)
	}
	session := app.Wrap(made)
	terminal, exited := &emulated{emulator: vt.NewEmulator(r.width, r.height)}, make(chan struct{})
	r.session, r.terminal, r.exited = session, terminal, exited
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer close(exited)
		if err := Run(ctx, session, Options{Terminal: terminal, OnSurface: r.withSurface}); err != nil {
			r.Error(err)
		}
		if err := session.Close(context.Background()); err != nil {
			r.Error(err)
		}
	}()
	r.Cleanup(func() { cancel(); <-exited })
	return r.see("──")
}

func (r *rig) quit() {
	r.submit("/quit")
	<-r.exited
}

func (r *rig) screen() string {
	r.terminal.mu.Lock()
	defer r.terminal.mu.Unlock()
	lines := strings.Split(r.terminal.emulator.String(), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(lines, "\n")
}

// output returns every byte that the terminal got.
func (r *rig) output() string {
	r.terminal.mu.Lock()
	defer r.terminal.mu.Unlock()
	return r.terminal.written.String()
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

func (r *rig) await(what string, holds func() bool) *rig {
	r.Helper()
	if !eventually(holds) {
		r.Fatalf("still waiting for %s on:\n%s", what, r.screen())
	}
	return r
}

// shows ignores where the screen has wrapped the text.
func (r *rig) shows(text string) bool {
	return strings.Contains(strings.Join(strings.Fields(r.screen()), " "), text)
}

func (r *rig) see(text string) *rig {
	r.Helper()
	return r.await(fmt.Sprintf("%q", text), func() bool { return r.shows(text) })
}

func (r *rig) gone(text string) *rig {
	r.Helper()
	return r.await(fmt.Sprintf("%q to go", text), func() bool { return !r.shows(text) })
}

func (r *rig) send(event term.Event) *rig {
	r.terminal.mu.Lock()
	defer r.terminal.mu.Unlock()
	r.terminal.handle(event)
	return r
}

func (r *rig) press(keys ...string) *rig {
	for _, key := range keys {
		r.send(term.Key(key))
	}
	return r
}

func (r *rig) typing(text string) *rig { return r.press(strings.Split(text, "")...) }

// submit pastes, so that no list of completions opens.
func (r *rig) submit(text string) *rig { return r.press("\x1b[200~"+text+"\x1b[201~", enter) }

// turn sends a prompt and waits until its run is over.
func (r *rig) turn(prompt, answer string) *rig {
	r.Helper()
	return r.submit(prompt).see(answer).await("the run to end", func() bool { return !r.session.Running() }).gone("Working")
}

// prompts returns what the user has said in the session's context.
func (r *rig) prompts() string {
	var said []string
	for _, message := range r.session.Store().Context().Messages {
		if user, ok := message.(*ai.UserMessage); ok {
			said = append(said, user.Content.Text())
		}
	}
	return strings.Join(said, "|")
}

func (r *rig) expectPrompts(want string) *rig {
	r.Helper()
	if !eventually(func() bool { return r.prompts() == want }) {
		r.Fatalf("the prompts are %q, want %q, on:\n%s", r.prompts(), want, r.screen())
	}
	return r
}
