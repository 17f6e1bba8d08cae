package host_test

import (
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
)

func TestAProgramThatCannotStartHasNodesCode(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime)
		w.extension("a", `const attempt = (program, cwd) => pi.exec(program, [], { cwd }).then((r) => r.stderr, (error) => error.code);
			command("try", async () => (await Promise.all([attempt("no-such"), attempt("/etc/passwd"), attempt("ls", "/etc/passwd"), attempt("")])).join());`)
		w.start().expect("/try", `"spawn no-such ENOENT,spawn /etc/passwd EACCES,ENOTDIR,ERR_INVALID_ARG_VALUE"`)
	})
}

func TestNodeIsMentionedOnlyWhenItIsMissed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	w := newWorld(t, "auto")
	w.extension("needy", `const { Worker } = await import("node:worker_threads");
		command("idle", () => 1);
		command("work", () => { try { new Worker("x") } catch (error) { return error.code } });`)
	warnings := w.warnings
	w.start().expect("/idle", "1")
	equal(t, warnings())
	w.expect("/work", `"ERR_NEEDS_NODE"`)
	w.expect("/work", `"ERR_NEEDS_NODE"`)
	w.await(warnings, "needy.ts: Worker of node:worker_threads", "Install Node.js")
	if got := warnings(); len(got) != 1 {
		t.Errorf("warnings: %q", got)
	}
}

func TestAProbeAtTheStartIsMentionedOnlyWhenItMatters(t *testing.T) {
	t.Parallel()
	for _, prompt := range []string{"/again", "/fails", "call the tool"} {
		w := newWorld(t, "embedded", use("fails"), aitest.Say("done"))
		w.write("agent/extensions/node_modules/eager/index.js", `(async () => WebAssembly.compile(new Uint8Array()))().catch();`)
		w.extension("probes", `await import("eager"); await new Promise((done) => setTimeout(done));
			const probe = () => { try { WebAssembly.compile(new Uint8Array()); } catch {} };
			const fail = () => { throw new Error("no parser"); };
			probe(); pi.on("session_start", probe); command("idle", () => 1); command("again", probe); command("fails", fail); tool("fails", fail);`)
		w.start().expect("/idle", "1")
		equal(t, w.warnings())
		w.prompt(prompt)
		w.await(w.warnings, "probes.ts: WebAssembly.compile")
	}
}

func TestAGapThatNothingCatchesIsMentionedAtTheStart(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.extension("stray", `setTimeout(() => WebAssembly.compile(new Uint8Array()));`)
	w.start().await(w.warnings, "stray.ts: WebAssembly.compile")
}

func (w *world) warnings() (messages []string) {
	for _, warning := range eventsOf[*harness.Warning](w) {
		messages = append(messages, warning.Message)
	}
	return messages
}
