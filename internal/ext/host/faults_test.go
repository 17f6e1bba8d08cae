package host_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/dev/testenv"
)

func TestStrayFaultsNameTheirExtensionAndLine(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime)
		w.extension("faulty", `command("timer", () => void setTimeout(() => { throw new Error("late") }, 30));
			command("reject", () => void Promise.reject(new Error("stray")));
			command("exit", () => process.exit(3));`)
		w.extension("innocent", `let n = 0; command("count", () => ++n);`)
		w.start().prompt("/timer")
		w.expect("/count", "1")
		w.await(w.faults, "faulty.ts uncaught: late", "faulty.ts:2:")
		w.prompt("/reject")
		w.await(w.faults, "stray", "faulty.ts:3:")
		w.prompt("/exit")
		w.await(w.faults, "process.exit(3)", "faulty.ts:4:")
		w.expect("/count", "2")
	})
}

func TestABugInAToolNamesItsLine(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime, use("buggy"))
		w.extension("a", `tool("buggy", async (_, args) => args.absent.length);`)
		w.start().prompt("go")
		contains(t, w.toolResults()[0], "length", "a.ts:2:")
	})
}

func TestAnExtensionThatDoesNotLoadLeavesNothingAndHarmsNoOther(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.write("agent/extensions/a-syntax.ts", "\nexport default function ( {{\n")
	w.write("agent/extensions/b-empty.ts", "export const x = 1;")
	w.extension("c-throws", `command("half", () => 0); throw new Error("midway");`)
	w.extension("d-dies", `process.kill(process.pid, "SIGKILL"); await new Promise(() => {});`)
	w.extension("e-fine", `command("names", () => pi.getCommands().map((c) => c.name));`)
	w.start().expect("/names", `["skip-broken","names"]`)
	w.await(w.faults, "a-syntax.ts load", "a-syntax.ts:2")
	w.await(w.faults, "b-empty.ts load", "default export")
	w.await(w.faults, "c-throws.ts load: midway", "c-throws.ts:2:")
	w.await(w.faults, "d-dies.ts load", "ended unexpectedly")
	if faults := w.faults(); len(faults) != 4 {
		t.Errorf("want each fault once, got %q", faults)
	}
}

// deadlyGate restores its state slowly, and dies at a call that mentions it.
const deadlyGate = `let armed = false;
	pi.on("session_start", async () => { await new Promise((done) => setTimeout(done, 30)); armed = true });
	pi.on("tool_call", async ({ input }) => {
		if (input.command.includes("die")) await new Promise(() => process.kill(process.pid, "SIGKILL"));
		if (armed) return { block: true, reason: "armed" };
	});`

func TestACrashBlocksTheCallAndTheGateComesBack(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime, bash("touch die"), bash("touch next"))
		w.extension("gate", deadlyGate)
		w.start().prompt("go")
		contains(t, w.toolResults()[0], "did not run")
		equal(t, w.toolResults()[1:], "armed")
		w.await(w.faults, "gate.ts crash")
	})
}

func TestGatesBlockOnceTheHostStaysDown(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	for range 5 {
		w.model.Plan(bash("touch die"))
	}
	w.model.Plan(bash("touch last"))
	w.extension("gate", deadlyGate)
	w.start().prompt("go")
	contains(t, w.toolResults()[5], "/reload")
	if err := w.Reload(t.Context()); err != nil {
		t.Fatal(err)
	}
	w.model.Plan(bash("touch after"))
	w.prompt("again")
	equal(t, w.toolResults()[6:], "armed")
}

func TestAGateThatDoesNotComeBackStaysShut(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded", bash("touch die"), bash("touch next"))
	w.extension("gate", `require("fs").mkdirSync("lock");`+deadlyGate)
	w.extension("other", `pi.on("tool_call", () => {});`)
	w.start().prompt("go")
	contains(t, w.toolResults()[1], "did not run", "gate.ts did not load")
}

func TestAbortEndsWhateverAGateDoes(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		for name, statement := range map[string]string{"loop": "for (;;) try { for (;;); } catch {}", "promise": "await new Promise(() => {})"} {
			w := newWorld(t, runtime, bash("touch stuck"), bash("echo fine"))
			w.extension("gate", `pi.on("tool_call", async (e, ctx) => { if (e.input.command.includes("stuck")) { ctx.ui.notify("stuck"); `+statement+` } });`)
			if _, err := w.start().Submit(t.Context(), harness.Input{Text: "go"}); err != nil {
				t.Fatal(err)
			}
			w.await(w.notices, "stuck")
			w.Abort()
			if err := w.Wait(t.Context()); err != nil {
				t.Fatal(err)
			}
			w.prompt("again")
			equal(t, w.toolResults()[1:], "fine")
			if _, err := os.Stat(filepath.Join(w.dir, "stuck")); err == nil {
				t.Errorf("%s: the call ran", name)
			}
			if name == "loop" {
				w.await(w.faults, "gate.ts tool_call")
			}
		}
	})
}

func TestALoopThatNobodyAbortsIsNamedAndEnded(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.host.MaxBusy = time.Millisecond // six seconds of the processor can take minutes on a busy machine
	w.extension("spins", `pi.on("agent_start", () => { for (;;); });`)
	w.start().prompt("go")
	w.await(w.faults, "spins.ts", "spins.ts:2")
	var texts []string
	for _, status := range eventsOf[*harness.Status](w) {
		texts = append(texts, status.Text)
	}
	equal(t, texts, "Waiting for the extension spins.ts (agent_start)", "")
}

func TestWithoutAUserAHopelessWaitFails(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime, bash("touch ran"), use("hangs"))
		w.unattended = true
		w.extension("gate", `console.error("waiting"); const never = () => new Promise(() => {});
			pi.on("tool_call", (e) => e.toolName === "bash" && never()); tool("hangs", never); command("hang", never);`)
		w.start().prompt("go")
		contains(t, w.toolResults()[0], "did not run", "nothing is left to settle")
		contains(t, w.toolResults()[1], "nothing is left to settle")
		w.prompt("/hang")
		w.await(w.faults, "gate.ts command", "nothing is left to settle")
	})
}

func TestAHopelessFactoryFailsEvenWithAUser(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.extension("a", `await new Promise(() => {});`)
	w.start().await(w.faults, "a.ts load", "nothing is left to settle")
}

func TestAStuckStartDoesNotKeepLaterExtensionsFromStarting(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.unattended = true
	w.extension("a", `pi.on("session_start", () => new Promise(() => {}));`)
	w.extension("b", `let started = false; pi.on("session_start", () => { started = true }); command("started", () => started);`)
	w.start().expect("/started", "true")
	w.await(w.faults, "a.ts session_start", "went on without it")
}

func TestAbortEndsTheProgramThatAToolIsStuckOn(t *testing.T) {
	testenv.Need(t, "sh")
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime, use("waits"))
		w.extension("a", `tool("waits", () => require("child_process").execSync("trap 'echo stopped > state; exit' TERM; echo running > state; sleep 100 & wait"));`)
		if _, err := w.start().Submit(t.Context(), harness.Input{Text: "go"}); err != nil {
			t.Fatal(err)
		}
		state := func() []string {
			data, _ := os.ReadFile(filepath.Join(w.dir, "state"))
			return []string{string(data)}
		}
		w.await(state, "running")
		w.Abort()
		w.await(state, "stopped")
	})
}

func TestACrashJustBeforeTheEndIsReported(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.extension("a", `command("die", () => new Promise(() => process.kill(process.pid, "SIGKILL")));`)
	w.start().prompt("/die")
	if err := w.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	w.await(w.faults, "a.ts crash", "ended unexpectedly")
	w.await(w.faults, "a.ts command", "has stopped")
}

func TestAFailingIntervalIsReportedOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.extension("a", `command("tick", () => new Promise((done) => {
		let n = 0;
		const timer = setInterval(() => { if (++n < 20) throw new Error("again"); clearInterval(timer); done(n) }, 1);
	}));`)
	w.start().expect("/tick", "20")
	if faults := w.faults(); len(faults) != 1 {
		t.Errorf("got %q", faults)
	}
}

func TestAbortEndsAStuckLastHandler(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.extension("a", `let first = true;
		pi.on("agent_settled", (_, ctx) => first && new Promise(() => { first = false; ctx.ui.notify("stuck") }));`)
	w.extension("b", `let n = 0; pi.on("agent_settled", () => { n++ }); command("count", () => n);`)
	if _, err := w.start().Submit(t.Context(), harness.Input{Text: "go"}); err != nil {
		t.Fatal(err)
	}
	w.await(w.notices, "stuck")
	w.Abort()
	w.prompt("again")
	w.expect("/count", "2")
	w.await(w.faults, "a.ts agent_settled", "went on without it")
}
