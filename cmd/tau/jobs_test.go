//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/dev/testenv"
)

// untilGo is shell code that waits for the test to make the file "go", or to end.
const untilGo = `until [ -e go ] || [ ! -d "$PWD" ]; do sleep 0.05; done`

func runs(commands ...string) (replies []aitest.Reply) {
	for _, command := range commands {
		replies = append(replies, aitest.Call("bash", map[string]any{"command": command}))
	}
	return append(replies, aitest.Say("done"))
}

// patiently is a call that does not yield, however slow the machine is.
func patiently(command string) aitest.Reply {
	return aitest.Call("bash", map[string]any{"command": command, "timeout": 100})
}

func (w *world) yieldSoon() { w.settings(`"tau":{"commandYieldSeconds":0.2}`) }

func (w *world) waitFor(what string, done func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatal("still waiting for " + what)
		}
	}
}

func (w *world) waitForText(path, text string) {
	w.t.Helper()
	w.waitFor(text+" in "+path, func() bool {
		data, _ := os.ReadFile(path)
		return strings.Contains(string(data), text)
	})
}

// pidIn returns the process that a command has named in a file.
func (w *world) pidIn(name string) int {
	w.t.Helper()
	w.waitForText(filepath.Join(w.dir, name), "\n")
	pid, _ := strconv.Atoi(strings.TrimSpace(w.read(name)))
	return pid
}

func (w *world) waitForEnd(pid int) {
	w.t.Helper()
	w.waitFor(fmt.Sprint("the end of process ", pid), func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
	})
}

func logIn(text string) string { return regexp.MustCompile(`/[^ ]*job-\d+\.log`).FindString(text) }

func TestAYieldedCommandCanBeAwaitedAndKilled(t *testing.T) {
	for _, place := range []string{"here", "sandbox", "wrapper"} {
		t.Run(place, func(t *testing.T) {
			w := newWorld(t,
				runs(untilGo + "; echo late-$((1+1)); exit 3")[0], runs("sleep 100")[0],
				patiently("tau jobs; tau jobs wait 1 0; echo first=$?; touch go; tau jobs wait 1; echo second=$?"),
				patiently("tau jobs send 2 x; tau jobs kill 2; tau jobs kill 9"), aitest.Say("done"))
			w.yieldSoon()
			args := []string{"-p", "go"}
			switch place {
			case "sandbox":
				testenv.Need(t, "bwrap")
				args = append(args, "--sandbox")
			case "wrapper":
				wrapper := w.write(filepath.Join(w.home, "wrapper"), "#!/bin/sh\nexec env -i PATH=/usr/bin:/bin sh \"$@\"\n")
				if err := os.Chmod(wrapper, 0o755); err != nil {
					t.Fatal(err)
				}
				w.settings(fmt.Sprintf(`"shellPath":%q,"tau":{"commandYieldSeconds":0.2}`, wrapper))
			}
			wantNone(t, w.run(args...).stderr, "sleep 100") // the model needs no news of a job that it killed
			wantAll(t, w.sent(), "as job 1", "Job 2 (sleep 100) is still running", "first=124", "late-2", "exited with code 3", "second=3",
				"job 2 has no input", "Job 2 (sleep 100) was killed", "there is no job")
			wantAll(t, w.read(logIn(w.sent())), "late-2")
		})
	}
}

func TestTheModelIsToldOfAnEndAndTheExitStopsJobs(t *testing.T) {
	w := newWorld(t, runs(untilGo+"; exit 4", "echo $$ > pid; exec sleep 100")...)
	w.yieldSoon()
	c := w.rpc()
	c.prompt("go")
	wantAll(t, strings.Join(c.seen, ""), "2 jobs running")
	w.write("go", "")
	wantAll(t, c.until(`"tau.job"`), "Job 1", "exited with code 4", `"display":true`)
	pid := w.pidIn("pid")
	c.close()
	w.waitForEnd(pid)
	w.model.Plan(aitest.Say("again"))
	w.run("-c", "-p", "and now?")
	wantAll(t, w.sent(), "exited with code 4", "was stopped, because Tau exited")
}

func TestSteeringMakesACommandYieldAndEndsAWait(t *testing.T) {
	w := newWorld(t, runs("echo one-$((1+1)); sleep 100", "tau jobs; tau jobs wait 1")...)
	c := w.rpc()
	c.ask("prompt", `"message":"go"`)
	c.until("one-2")
	c.ask("steer", `"message":"first thought"`)
	c.until("is still running")
	c.ask("steer", `"message":"second thought"`)
	c.until("agent_settled")
	wantAll(t, w.sent(), "as job 1", "first thought", "second thought")
}

func TestAJobTakesInputAndEndsWithItsReader(t *testing.T) {
	w := newWorld(t, runs(`tau jobs input | { read -r line; echo "got <$line>"; }`)[0], runs("tau jobs input | wc -l")[0],
		patiently("tau jobs send 1 'a  b' --help; tau jobs wait 1"),
		patiently("tau jobs send 2 a; tau jobs send 2; tau jobs close 2; echo lines=$(tau jobs wait 2 | head -1 | tr -d ' ')"), aitest.Say("done"))
	w.run("-p", "go")
	wantAll(t, w.sent(), "tau jobs send 1 TEXT", "a  b --help", "exited with code 0", "lines=2")
	wantAll(t, w.fail("jobs"), "/jobs")
}

func TestAProgramsCallNeverYieldsAndGetsEveryByte(t *testing.T) {
	w := newWorld(t, aitest.Call("outer", map[string]any{}), aitest.Say("done"))
	w.yieldSoon()
	w.extension("outer", `pi.registerTool({ name: "outer", label: "", description: "d", parameters: { type: "object" }, async execute(id, args, signal, update, ctx) {
		const outcome = await ctx.executeTool("bash", { command: "sleep 1; printf 'a\\rb\\0'" });
		return { content: [{ type: "text", text: escape(outcome.result.content[0].text) }] };
	} });`)
	w.run("-p", "go")
	wantAll(t, w.sent(), "a%0Db%00")
}

func TestABackgroundServerOutlivesTauWithABoundedLog(t *testing.T) {
	server := untilGo + `; head -c 30000000 /dev/zero | tr '\0' '\n'; echo late-$((1+1))`
	w := newWorld(t, runs("("+server+") & echo early", "("+untilGo+") >/dev/null 2>&1 & echo $! > pid")...)
	stderr := w.run("-p", "go").stderr
	wantAll(t, stderr, "Left running as process", "job 1", "job 2", strconv.Itoa(w.pidIn("pid")))
	log := logIn(w.sent())
	wantAll(t, w.read(log), "early")
	w.write("go", "")
	w.waitForText(log, "late-2")
	if size := len(w.read(log)); size > 8<<20 {
		t.Errorf("the log has %d bytes", size)
	}
}

func TestTheModelDoesNotSeeTheJobOfAHiddenCommand(t *testing.T) {
	w := newWorld(t, runs("tau jobs")...)
	c := w.rpc()
	wantAll(t, c.ask("bash", fmt.Sprintf(`"command":%q,"excludeFromContext":true`, ": private; "+untilGo+" &")), "as job 1")
	w.write("go", "")
	c.until(") ended.")
	c.prompt("go")
	wantAll(t, w.sent(), "There are no jobs")
	wantNone(t, w.sent(), "private")
}

func TestBackgroundProcessesCanBeKilled(t *testing.T) {
	w := newWorld(t, runs("(trap '' TERM; exec sleep 100) & echo $! > pid", "tau jobs kill 1")...)
	wantNone(t, w.run("-p", "go").stderr, "Left running")
	w.waitForEnd(w.pidIn("pid"))
}

func TestARunningCommandEndsWithTau(t *testing.T) {
	for signal, code := range map[syscall.Signal]int{syscall.SIGKILL: -1, syscall.SIGQUIT: 131} {
		t.Run(signal.String(), func(t *testing.T) {
			w := newWorld(t, runs("(trap '' TERM; exec sleep 100) & echo $! > deaf; set -m; sleep 100 & echo $! > apart; echo $$ > shell; wait")...)
			cmd := w.command("-p", "go")
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			w.pidIn("shell")
			if _, _ = cmd.Process.Signal(signal), cmd.Wait(); cmd.ProcessState.ExitCode() != code {
				t.Errorf("tau ended with %v", cmd.ProcessState)
			}
			for _, name := range []string{"shell", "deaf", "apart"} {
				w.waitForEnd(w.pidIn(name))
			}
		})
	}
}

func TestGitOpensNoEditorButOneThatTheCommandNames(t *testing.T) {
	testenv.Need(t, "git")
	w := newWorld(t, runs(`git init -q && git config user.name n && git config user.email n@example.com && git config sequence.editor "$EDITED"
		git commit -q --allow-empty -m one && git commit -q --allow-empty --amend && git rebase -qi --root && echo amended-$?
		git -c core.editor='echo two-$((1+1)) >' commit -q --allow-empty --amend && git log --format=%s`)...)
	const editor = "touch opened; :"
	w.env = append(w.env, "EDITED="+editor, "GIT_EDITOR="+editor, "VISUAL="+editor)
	w.run("-p", "go")
	wantAll(t, w.sent(), "amended-0", "two-2")
	if _, err := os.Stat(filepath.Join(w.dir, "opened")); err == nil {
		t.Error("the user's editor ran")
	}
}

func TestWhatMustFollowAYieldedCommandDoesNotOvertakeIt(t *testing.T) {
	for name, mode := range map[string]string{"together": "parallel", "one by one": "sequential"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, aitest.Reply{Content: ai.Contents{
				aitest.ToolCall("bash", map[string]any{"command": untilGo + "; cp f f.bak"}),
				aitest.ToolCall("write", map[string]any{"path": "f", "content": "new"}),
				aitest.ToolCall("other", "{}"),
			}}, patiently("touch go; tau jobs wait 1"), aitest.Say("done"))
			w.extension("other", `pi.registerTool({name: "other", description: "x", parameters: {type: "object"}, executionMode: "`+mode+`",
				execute: async () => ({content: [{type: "text", text: "other ran"}]})});`)
			w.write("f", "old")
			w.yieldSoon()
			w.run("-p", "go")
			if got := w.read("f.bak") + w.read("f"); got != "oldold" || strings.Count(w.sent(), "This call did not run") != 2 {
				t.Errorf("the files hold %q after %s", got, w.sent())
			}
		})
	}
}

func TestStartingTheSameServerAgainAndAgainMeetsTheBrake(t *testing.T) {
	w := newWorld(t, runs(slices.Repeat([]string{untilGo}, 9)...)...)
	w.yieldSoon()
	wantAll(t, w.fail("-p", "go"), "the model is in a loop")
	w.wantRequests(8)
}

func TestAKillInTheSandboxHidesNoChangeFromGit(t *testing.T) {
	testenv.Need(t, "bwrap")
	testenv.Need(t, "git")
	w := newWorld(t, patiently("git ls-files -t > inside; "+untilGo))
	git := func(script string) string {
		cmd := exec.Command("sh", "-c", script)
		cmd.Dir, cmd.Env = w.dir, w.env
		out, _ := cmd.Output()
		return string(out)
	}
	git("git init -q; mkdir .pi; echo {} > .pi/mcp.json; git add .; echo >> .pi/mcp.json")
	tau := w.command("--sandbox", "-p", "go")
	if err := tau.Start(); err != nil {
		t.Fatal(err)
	}
	w.waitForText(filepath.Join(w.dir, "inside"), "S .pi/mcp.json")
	_, _ = tau.Process.Kill(), tau.Wait()
	w.waitFor("the bit to be cleared", func() bool { return git("git ls-files -t") == "H .pi/mcp.json\n" })
}
