package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/dev/testenv"
)

// guide hands out the code blocks of a page in their order, so that a test cannot skip one.
type guide struct {
	t      *testing.T
	blocks [][]string
}

func readGuide(t *testing.T, path string) *guide {
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	g := &guide{t, regexp.MustCompile("(?s)```(\\w+)\n(.*?)\n```").FindAllStringSubmatch(string(page), -1)}
	t.Cleanup(func() {
		if !t.Failed() && !t.Skipped() && len(g.blocks) > 0 {
			t.Errorf("this block never ran:\n%s", g.blocks[0][0])
		}
	})
	return g
}

func (g *guide) next(language string) string {
	g.t.Helper()
	if len(g.blocks) == 0 || g.blocks[0][1] != language {
		g.t.Fatalf("the next block is not %s: %q", language, g.blocks)
	}
	block := g.blocks[0][2]
	g.blocks = g.blocks[1:]
	return block
}

// putOnPath lets shells in this world find the program as tau.
func (w *world) putOnPath() {
	program, err := os.Executable()
	if err == nil {
		err = os.Symlink(program, filepath.Join(w.home, "tau"))
	}
	if err != nil {
		w.t.Fatal(err)
	}
	w.env = append(w.env, "PATH="+w.home+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// script runs shell commands in the project, and returns what it printed.
func (w *world) script(script string) string {
	w.t.Helper()
	cmd := exec.CommandContext(w.t.Context(), testenv.Need(w.t, "bash"), "-ec", script)
	cmd.Dir, cmd.Env = w.dir, w.env
	output, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func TestTheFirstHour(t *testing.T) {
	testenv.Need(t, "git")
	w := newWorld(t,
		aitest.Call("bash", `{"command":"bash test.sh"}`),
		aitest.Call("edit", `{"path":"total.sh","edits":[{"oldText":"total + minutes","newText":"total + 10#$minutes"}]}`),
		aitest.Say("010 was octal."),
		aitest.Call("write", `{"path":"total.sh","content":"awk\n"}`), aitest.Say("Now in awk."),
		aitest.Call("duration", `{"minutes":135}`), aitest.Call("bash", `{"command":"git push"}`), aitest.Say("Not pushed."))
	w.putOnPath()
	g := readGuide(t, "../../docs/first-hour.md")
	wantAll(t, g.next("console"), "go install ./cmd/tau") // This test binary stands in for what that builds.

	w.script(g.next("sh"))
	w.dir = filepath.Join(w.dir, "minutes")
	p := w.openPane().enter(g.next("sh")).see("(mock) one")
	p.enter(g.next("text")).see("010 was octal.")
	wantAll(t, w.sent(), "got 43, want 45")
	p.enter(g.next("text")).see("passed")
	fixed := w.read("total.sh")

	regretted := g.next("text")
	p.enter(regretted).see("Now in awk.").enter(g.next("text")).see("user: "+regretted).press("Up", "Up", "Enter")
	p.see("No summary").press("Enter").see("Restore the files").press("Down", "Enter").see("files are restored").press("C-c")
	if got := w.read("total.sh"); got != fixed {
		t.Errorf("after going back, the script is %q", got)
	}

	w.script(g.next("sh"))
	for _, name := range []string{"index.ts", "index.test.ts"} {
		w.write(filepath.Join(w.agent, "extensions", "careful", name), g.next("ts"))
	}
	wantAll(t, w.script(g.next("sh")), "2 passed, 0 failed")
	p.enter(g.next("text")).see("Reloaded").enter(g.next("text")).see("Push?").press("Escape").see("Not pushed.")
	wantAll(t, w.sent(), "010 was octal.", "2 h 15 min", "does not want to push yet")
	wantNone(t, strings.ToLower(w.sent()), "in awk")
}
