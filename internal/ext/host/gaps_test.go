package host_test

import (
	"testing"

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
	warnings := func() (messages []string) {
		for _, warning := range eventsOf[*harness.Warning](w) {
			messages = append(messages, warning.Message)
		}
		return messages
	}
	w.start().expect("/idle", "1")
	equal(t, warnings())
	w.expect("/work", `"ERR_NEEDS_NODE"`)
	w.expect("/work", `"ERR_NEEDS_NODE"`)
	w.await(warnings, "needy.ts: Worker of node:worker_threads", "Install Node.js")
	if got := warnings(); len(got) != 1 {
		t.Errorf("warnings: %q", got)
	}
}
