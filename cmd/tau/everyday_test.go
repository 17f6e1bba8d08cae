package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/dev/testenv"
)

func TestAFlagOfAnExtensionThatIsOffSaysHowToTurnItOn(t *testing.T) {
	w := newWorld(t)
	wantAll(t, w.fail("--plan", "-p", "go"), "plan-mode, which is off", "-e builtin:plan-mode")
	if len(w.model.Requests()) > 0 {
		t.Error("the model was called")
	}
}

func TestAFlagOfAnExtensionThatIsOffOffersIt(t *testing.T) {
	w := newWorld(t, aitest.Call("write", map[string]string{"path": "f", "content": "x"}), aitest.Say("It was refused"))
	p := w.openPane().enter("$TAU --plan go").see("Turn on plan-mode?").press("Escape").see("add -e builtin:plan-mode")
	p.enter("clear; $TAU --plan go").see("Turn on plan-mode?").press("Enter").see("It was refused")
	wantAll(t, w.sent(), "You are planning")
	if _, err := os.Stat(filepath.Join(w.dir, "f")); err == nil {
		t.Error("the file was written")
	}
	wantNone(t, w.read(filepath.Join(w.agent, "settings.json")), "plan-mode")
}

func TestACommandOnTheCommandLineOffersItsExtension(t *testing.T) {
	w := newWorld(t, aitest.Say("It is planned"))
	id := w.inBackground("/plan the port")
	w.openPane().enter("$TAU attach " + id).see("Turn on plan-mode?").press("Enter").see("It is planned")
	wantAll(t, w.sent(), "You are planning", "the port")
	wantAll(t, w.run("wait", w.inBackground("diff the two")).stdout, "done")
}

func TestUndoIsOfferedAndThenTakesAPromptBack(t *testing.T) {
	testenv.Need(t, "git")
	w := newWorld(t, aitest.Call("write", map[string]string{"path": "f", "content": "new line\n"}), aitest.Say("It is written"))
	w.write("f", "old line\n")
	w.write(filepath.Join(w.agent, "prompts", "undocumented.md"), "The menu's first guess")
	p := w.openPane().enter("$TAU").see("(mock) one").press("-l", "/undo").see("undocumented").press("Enter")
	p.see("Turn on checkpoints?").press("Down", "Enter").see("There is no prompt to take back")
	wantAll(t, w.read(filepath.Join(w.agent, "settings.json")), "+builtin:checkpoints")
	p.enter("change it").see("It is written").enter("/undo").see("Take back “change it”?").press("Down", "Enter").see("is taken back")
	if got := w.read("f"); got != "old line\n" {
		t.Errorf("the file has %q", got)
	}
}

func TestContextShowsEachNestedFile(t *testing.T) {
	w := newWorld(t, aitest.Call("read", map[string]string{"path": "sub/f"}))
	w.settings(`"extensions":["+builtin:nested-context"],"defaultProjectTrust":"always"`)
	w.write("CLAUDE.md", "See @docs/style.md and @docs/tests.md")
	w.write("docs/style.md", "Use tabs")
	w.write("docs/tests.md", "Use tabs\n\nTest it")
	w.write("sub/AGENTS.md", "Use spaces")
	w.write(".claude/skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Ships it\n---\nSteps")
	w.run("-p", "go")
	report := w.run("context", "-c").stdout
	wantAll(t, report, "style.md", "tests.md", "sub/AGENTS.md", ".claude/skills/deploy")
	if err := os.Remove(filepath.Join(w.dir, "docs", "tests.md")); err != nil {
		t.Fatal(err)
	}
	wantNone(t, w.run("context").stdout, "tests.md", "sub/AGENTS.md")
}
