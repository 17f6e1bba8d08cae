//go:build unix

package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/app/sessionproc"
	"github.com/tau/tau/internal/base/unixsock"
	"github.com/tau/tau/internal/dev/testenv"
)

func (w *world) live() (all []sessionproc.Status) {
	w.t.Helper()
	if err := json.Unmarshal([]byte(w.run("ps", "--json").stdout), &all); err != nil || all == nil {
		w.t.Fatal("tau ps --json printed no array", err)
	}
	return all
}

// awaitLive waits until the one live session satisfies a condition.
func (w *world) awaitLive(what string, is func(sessionproc.Status) bool) (found sessionproc.Status) {
	w.t.Helper()
	w.waitFor("a session that is "+what, func() bool {
		all := w.live()
		if len(all) == 1 {
			found = all[0]
		}
		return len(all) == 1 && is(found)
	})
	return found
}

func (w *world) awaitNoneLive() {
	w.t.Helper()
	w.waitFor("the sessions to end", func() bool { return len(w.live()) == 0 })
}

func (w *world) inBackground(args ...string) (id string) {
	w.t.Helper()
	return strings.TrimSpace(w.run(append([]string{"--background"}, args...)...).stdout)
}

func (w *world) sockets() []string {
	cache := ".cache"
	if _, err := os.Stat(filepath.Join(w.home, "Library")); err == nil {
		cache = "Library/Caches"
	}
	sockets, _ := filepath.Glob(filepath.Join(w.home, cache, "tau/scratch/live/*"))
	return sockets
}

func TestABackgroundRunIsListedAndWaitedFor(t *testing.T) {
	w := newWorld(t, patiently(untilGo), aitest.Say("the answer"), aitest.Say("the second answer"))
	id := strings.TrimSpace(w.try("piped words", "--background", "--name", "chores", "go").stdout)
	if all := w.live(); len(all) != 1 || all[0].ID != id || all[0].State != "working" || all[0].CWD != w.dir || all[0].Model != "mock/one" {
		t.Fatalf("the list is %+v, and the id %q", all, id)
	}
	w.awaitLive("in its command", func(s sessionproc.Status) bool { return strings.HasPrefix(s.Doing, "bash until") })
	wantAll(t, w.run("ps").stdout, id, "working", "chores")
	w.write("go", "")
	wantAll(t, w.run("wait", id[:10]).stdout, "the answer")
	wantAll(t, w.sent(), `piped words\n\ngo`)

	wantAll(t, w.fail("--background", "-c", "--sandbox", "more"), "--sandbox cannot apply")
	if again := w.inBackground("-c", "--name=chores", "more"); again != id {
		t.Errorf("-c went on in %s, not in %s", again, id)
	}
	wantAll(t, w.run("wait", id).stdout, "the second answer")
	w.run("kill", id)
	if all := w.live(); len(all) != 0 || len(w.sessions()) != 1 {
		t.Errorf("after the kill there are %v and %v", all, w.sessions())
	}
	wantAll(t, w.run("wait", id).stdout, "the second answer")
	wantAll(t, w.fail("kill", id), "no such session is live")
}

func TestPrintModeTakesOverAnIdleSession(t *testing.T) {
	w := newWorld(t, aitest.Say("about walruses"), aitest.Say("about seals"))
	w.run("wait", w.inBackground("go"))
	wantAll(t, w.run("-p", "-c", "more").stdout, "about seals")
	if all := w.live(); len(all) != 0 || len(w.sessions()) != 1 {
		t.Errorf("there are %v and %v", all, w.sessions())
	}
}

func TestWaitFailsAsPrintModeDoes(t *testing.T) {
	w := newWorld(t, aitest.Fail("400 no good"))
	id := w.inBackground("--session-dir", filepath.Join(w.home, "elsewhere"), "go")
	wantAll(t, w.fail("wait", id), "no good")
	w.run("kill", id)
	wantAll(t, w.fail("wait", id), "no good")
}

func TestEndingASessionEndsItsCommandAndLeavesNoGhost(t *testing.T) {
	for name, end := range map[string]func(*world, sessionproc.Status){
		"tau kill": func(w *world, s sessionproc.Status) { w.run("kill", s.ID) },
		"SIGKILL":  func(_ *world, s sessionproc.Status) { _ = syscall.Kill(s.PID, syscall.SIGKILL) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, patiently("echo $$ > pid; "+untilGo))
			id := w.inBackground("go")
			pid := w.pidIn("pid")
			end(w, w.live()[0])
			w.awaitNoneLive()
			w.waitForEnd(pid)
			wantAll(t, w.fail("wait", id), "ended before its run did")
		})
	}
}

func TestABackgroundStartThatCannotWorkFails(t *testing.T) {
	w := newWorld(t)
	wantAll(t, w.fail("--background"), "needs a task")
	wantAll(t, w.fail("--background", "-p", "go"), "does not go with")
	wantAll(t, w.fail("--background", "--nonsense=1", "go"), "unknown option")
	wantAll(t, w.fail("--background", "@missing.txt"), "missing.txt")
	gone := w.write("gone.jsonl", `{"type":"session","version":3,"id":"gone","timestamp":"2026-01-01T00:00:00Z","cwd":"/no/such/folder"}`+"\n")
	wantAll(t, w.fail("--background", "--session", gone, "go"), "/no/such/folder is gone", "--fork")
	w.extension("broken", `throw new Error("out of order");`)
	wantAll(t, w.fail("--background", "go"), "out of order")
	if all := w.live(); len(all) != 0 || len(w.model.Requests()) != 0 {
		t.Errorf("%v are live, after %d requests", all, len(w.model.Requests()))
	}
}

func TestAnIdleSessionExits(t *testing.T) {
	w := newWorld(t, patiently("sleep 0.5"), aitest.Say("the answer"))
	w.settings(`"tau":{"idleExitMinutes":0.001}`)
	id := w.inBackground("go")
	w.awaitNoneLive()
	wantAll(t, w.run("wait", id).stdout, "the answer")
}

func TestTheSocketIsPrivateAndRefusesAnotherVersion(t *testing.T) {
	w := newWorld(t, aitest.Say("done"))
	id := w.inBackground("go")
	socket := w.sockets()[0]
	for _, path := range []string{socket, filepath.Dir(socket)} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
	conn, err := unixsock.Dial(socket)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	request, _ := http.NewRequest(http.MethodPost, "http://session/_live/terminal", nil)
	request.Header.Set("Tau-Version", "99.0.0+1")
	request.Close = true
	if err := request.Write(conn); err != nil {
		t.Fatal(err)
	}
	response, _ := io.ReadAll(conn)
	wantAll(t, string(response), "409", "this is Tau 99.0.0", "tau kill "+id)
}

func TestASandboxedCommandFindsNoSocket(t *testing.T) {
	w := newWorld(t, patiently("tau ps --json"), aitest.Say("looked"))
	testenv.Need(t, "bwrap")
	w.run("wait", w.inBackground("--sandbox", "go"))
	wantAll(t, w.sent(), `"content":"[]`)
}

func TestDetachingKeepsTheRunAndTheQueue(t *testing.T) {
	w := newWorld(t, patiently("echo once >> effects; "+untilGo), aitest.Say("the answer"))
	p := w.openPane().enter(checked).see("(mock) one").enter("go")
	w.waitForText(filepath.Join(w.dir, "effects"), "once")
	p.press("-l", "afterwards").press("M-Enter").see("afterwards").enter("/detach").see("status 0, modes kept").see("tau attach")
	p.tmux("resize-window", "-x", "50", "-y", "20")
	p.enter("clear; $TAU attach").see("Attach to a session").press("Enter").see("afterwards").see("\n" + strings.Repeat("─", 50) + "\n")
	w.write("go", "")
	p.see("the answer")
	if effects := w.read("effects"); effects != "once\n" || len(w.sessions()) != 1 {
		t.Errorf("the effects are %q, in %v", effects, w.sessions())
	}
}

func TestContinuingALiveSessionTakesItOver(t *testing.T) {
	w := newWorld(t, aitest.Say("about walruses"))
	first := w.openPane().enter("$TAU hello").see("about walruses").press("-l", "half a thought").see("half a thought")
	second := w.openPane().enter("$TAU -c").see("about walruses").see("half a thought")
	first.see("Another terminal has attached")
	first.enter("clear; $TAU").see("(mock) one").enter("/resume").see("hello").press("Enter").see("half a thought")
	second.see("Another terminal has attached")
	w.awaitLive("the only one left", func(s sessionproc.Status) bool { return s.Attached })
	if len(w.sessions()) != 1 {
		t.Errorf("the session was forked: %v", w.sessions())
	}
}

func TestAQuestionWaitsForATerminal(t *testing.T) {
	w := newWorld(t, aitest.Call("bash", map[string]any{"command": "touch made"}), aitest.Say("all done"))
	w.extension("gate", `pi.on("tool_call", async (_, ctx) => ({ block: !(await ctx.ui.confirm("Go ahead?", "")) }));`)
	id := w.inBackground("go")
	w.awaitLive("waiting", func(s sessionproc.Status) bool { return s.State == "waiting" && s.Doing == "Go ahead?" })
	p := w.openPane().enter("$TAU attach " + id).see("Go ahead?")
	w.waitFor("the state in the title", func() bool { return strings.Contains(p.tmux("display-message", "-p", "#{pane_title}"), "waiting") })
	p.press("Enter").see("all done")
	w.read("made")
}

func TestClosingTheTerminal(t *testing.T) {
	for _, keepRunning := range []string{"false", "true"} {
		t.Run("keepRunning "+keepRunning, func(t *testing.T) {
			w := newWorld(t, patiently("echo $$ > pid; "+untilGo), aitest.Say("the answer"))
			w.settings(`"tau":{"keepRunning":` + keepRunning + `}`)
			p := w.openPane().enter("$TAU go")
			pid := w.pidIn("pid")
			p.press("-l", "not sent yet").see("not sent yet").tmux("respawn-pane", "-k", "sleep 600")
			if keepRunning == "true" {
				s := w.awaitLive("detached", func(s sessionproc.Status) bool { return !s.Attached })
				w.write("go", "")
				wantAll(t, w.run("wait", s.ID).stdout, "the answer")
			} else {
				w.awaitNoneLive()
				w.waitForEnd(pid)
			}
			w.openPane().enter("$TAU -c").see("not sent yet")
		})
	}
}

func TestTheDraftOfAnEmptySessionComesBackInItsFolder(t *testing.T) {
	w := newWorld(t)
	p := w.openPane().enter("$TAU").see("(mock) one").press("-l", "a first thought").see("a first thought")
	w.run("kill", w.live()[0].ID)
	p.enter("clear; echo back-$((1 + 1))").see("back-2").enter("$TAU").see("(mock) one").see("a first thought")
}

func TestTheTerminalIsGivenBackWhenTheSessionsProcessDies(t *testing.T) {
	w := newWorld(t)
	p := w.openPane().enter(checked).see("(mock) one").enter("!kill -KILL $PPID").see("status 137, modes kept").see("ended unexpectedly")
	if flags := p.tmux("display-message", "-p", "#{alternate_on}#{mouse_any_flag}#{cursor_flag}#{wrap_flag}"); flags != "0011\n" {
		t.Errorf("the alternate screen, mouse, cursor and wrap flags are %s", flags)
	}
}

func TestCtrlZInTheExternalEditorReturnsToTheShell(t *testing.T) {
	w := newWorld(t)
	p := w.openPane(`EDITOR=echo editing; until read -r line; do :; done; echo "$line" >`).enter("$TAU").see("(mock) one")
	p.press("C-g").see("editing").press("C-z").see("Stopped").enter("fg")
	w.waitFor("the terminal to be raw", func() bool { return p.tmux("display-message", "-p", "#{pane_current_command}") != "bash\n" })
	p.enter("from the editor").see("(mock) one").see("from the editor")
}

func TestWhatTheEditorLeavesRunningOutlastsTau(t *testing.T) {
	w := newWorld(t)
	p := w.openPane("EDITOR=(" + untilGo + "; echo still here > left) & echo edited >").enter(checked).see("(mock) one")
	p.press("C-g").see("edited").press("C-u").press("C-d").see("status 0")
	w.waitFor("the socket to go", func() bool { return len(w.sockets()) == 0 })
	w.write("go", "")
	w.waitForText(filepath.Join(w.dir, "left"), "still here")
}
