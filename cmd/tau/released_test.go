package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/dev/testenv"
)

// testdata/released holds what Tau 0.1.0 (commit 871a4b7) wrote in this project, and the settings that it ran with.
// Never write those files anew: they stand for what users have on their disks.
const releasedProject = "/tmp/example/project"

// withReleasedFiles copies the files into a new world. It changes only what names the project's folder.
func withReleasedFiles(t *testing.T, replies ...aitest.Reply) *world {
	testenv.Need(t, "git")
	w := newWorld(t, replies...)
	dashed := func(path string) string { return strings.ReplaceAll(path, "/", "-") }
	store := func(path string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(path))) }
	moved := strings.NewReplacer(releasedProject, w.dir, dashed(releasedProject), dashed(w.dir), store(releasedProject), store(w.dir))
	for from, to := range map[string]string{"agent": w.agent, "project": w.dir} {
		files := os.DirFS(filepath.Join("testdata", "released", from))
		err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(files, name)
			w.write(filepath.Join(to, moved.Replace(name)), moved.Replace(string(data)))
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	// A repository cannot hold the store's empty folder.
	if err := os.Mkdir(filepath.Join(w.agent, "checkpoints", store(w.dir), "refs"), 0o755); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestAReleasedSessionGoesOn(t *testing.T) {
	w := withReleasedFiles(t, aitest.Call("bash", `{"command":"touch made"}`), aitest.Say("Still planning."))
	file := w.sessions()[0]
	before := w.read(file)
	wantAll(t, w.run("-c", "-p", "Go on").stdout, "Still planning.")
	wantAll(t, w.sent(), "Remember two things", "site.pem is protected", "Rewritten.", "I would shorten it.", "The build needs make 4.", "Writes British English.")
	if !strings.HasPrefix(w.read(file), before) || len(w.sessions()) != 1 {
		t.Error("the session was rewritten or forked")
	}
	if _, err := os.Stat(filepath.Join(w.dir, "made")); err == nil {
		t.Error("the session has left plan mode")
	}
}

func TestReleasedSettingsAndMemoryApply(t *testing.T) {
	w := withReleasedFiles(t, aitest.Call("write", `{"path":"a.pem","content":""}`), aitest.Call("bash", `{"command":"terraform apply"}`),
		aitest.Call("bash", `{"command":"rm -rf build/x; echo removed-$((1 + 1))"}`), aitest.Say("Done."))
	wantNone(t, w.run("-p", "Go").stderr, "settings.json")
	wantAll(t, w.sent(), "a.pem is protected", "removed-2", "The build needs make 4.", "Writes British English.")
	wantNone(t, w.sent(), "command not found")
}

func TestAReleasedLockIsCompared(t *testing.T) {
	w := withReleasedFiles(t)
	wantNone(t, w.fail("lock", "--check"), "AGENTS.md", "builtin:memory", "mock/one") // Tau's own version and prompt differ
	w.write("AGENTS.md", "Indent with spaces.\n")
	wantAll(t, w.fail("lock", "--check"), "prompt AGENTS.md changed")
}

func TestReleasedHistoryAndCheckpointsAreOffered(t *testing.T) {
	w := withReleasedFiles(t)
	p := w.openPane().enter("$TAU").see("(mock) one")
	p.press("C-r").see("Remember two things").see("Rewrite the plan").see("What would you change?").press("Escape")

	p = w.openPane().enter("$TAU -c").see("Drafts").enter("/fork").see("Rewrite the plan")
	p.press("Up", "Enter").see("plan.txt ").see("Restore the files").press("Down", "Enter").see("are restored")
	if got := w.read("plan.txt"); got != "first draft\n" {
		t.Errorf("after the restore, the file holds %q", got)
	}
}

func TestTheReleasedManualsExamplesRun(t *testing.T) {
	w := newWorld(t, aitest.Call("bash", `{"command":"git push"}`), aitest.Call("headings", `{"path":"page.md"}`), aitest.Say("Listed."),
		aitest.Say("In tests/."), aitest.Call("read", `{"path":".env"}`), aitest.Say("MIT."))
	g := readGuide(t, "testdata/released/examples.md")
	for _, name := range []string{"gate", "style", "headings", "note", "dice"} {
		w.write(filepath.Join(w.agent, "extensions", name+".ts"), g.next("ts"))
	}
	w.write("page.md", "# One\ntext\n## Two\n")
	w.run("-p", "Go")
	wantAll(t, w.sent(), "The user does not want this pushed.", `# One\n## Two`, "Write British English.")
	wantAll(t, w.run("run", w.write("ask.ts", g.next("ts")), "Where are the tests?").stdout, "In tests/.")
	wantAll(t, w.run("run", w.write("agent.ts", g.next("ts"))).stdout, "MIT.")
	wantAll(t, w.sent(), "private")
	wantAll(t, w.run("ext", "test", "-e", filepath.Join(w.agent, "extensions", "gate.ts"), w.write("gate.test.ts", g.next("ts"))).stdout, "1 passed, 0 failed")
	wantAll(t, w.try(`{"type":"prompt","message":"/note seals"}`+"\n", "--mode", "rpc").stdout, `"message":"seals"`)
	w.openPane().enter("$TAU").see("(mock) one").enter("/dice").see("space rolls").press("k").see("You kept")
}
