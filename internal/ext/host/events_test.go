package host_test

import (
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/dev/testenv"
)

func TestHandlersChainAcrossExtensions(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime, aitest.Call("echo", map[string]string{"word": "w"}))
		for _, name := range []string{"a", "b"} {
			w.extension(name, strings.ReplaceAll(`
				pi.on("input", (e) => ({ action: "transform", text: e.text + "-N" }));
				pi.on("before_agent_start", (e) => ({ systemPrompt: e.systemPrompt + " prompt-N", message: { customType: "t", content: "added-N", display: false } }));
				pi.on("context", (e) => { e.messages.push({ role: "user", content: "context-N", timestamp: 0 }) });
				pi.on("tool_call", (e) => { e.input.word += "N" });
				pi.on("tool_result", (e) => text(e.content[0].text + "+N"));
				pi.on("message_end", ({ message }) => message.role === "assistant" ? { message: { ...message, model: message.model + "N" } } : undefined);`, "N", name))
		}
		w.extension("c", `tool("echo", async (_, args) => text(args.word));`)
		w.start().prompt("go")
		contains(t, w.sent(), "go-a-b", "prompt-a prompt-b", "added-a", "added-b", "context-a", "context-b", aitest.Model().ID+"ab")
		equal(t, w.toolResults(), "wab+a+b")
		equal(t, w.faults())
	})
}

func TestAGateStopsLaterHandlersAndOthersOnlyReport(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded", use("t"))
	w.extension("a", `pi.on("turn_start", () => { throw new Error("first") });
		pi.on("tool_call", () => ({ block: true, reason: "no" }));
		pi.on("message_end", () => ({ message: { role: "nobody" } }));
		tool("t", async () => text("ran"));`)
	w.extension("b", `const seen = new Set();
		for (const name of ["turn_start", "tool_call"]) pi.on(name, (e) => { seen.add(e.type) });
		const off = pi.on("turn_end", (e) => { off(); seen.add("turn " + e.turnIndex) });
		command("seen", () => [...seen]);`)
	w.start().prompt("go")
	w.expect("/seen", `["turn_start","turn 0"]`)
	equal(t, w.toolResults(), "no")
	w.await(w.faults, "a.ts turn_start: first", "a.ts:2:")
	w.await(w.faults, "a.ts message_end", "role")
}

func TestUpdatesCarryTheWholeReply(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded", aitest.Think("hmm, let me see", "one two three four five"))
	w.extension("a", `let joined = "", agreed = true, last;
		pi.on("message_update", ({ message, assistantMessageEvent: e }) => {
			if (e.type === "text_delta") agreed &&= message.content[e.contentIndex].text === (joined += e.delta) && e.partial === message;
			last = message;
		});
		command("seen", () => [agreed, joined, last.content[0].thinking]);`)
	w.start().prompt("go")
	w.expect("/seen", `[true,"one two three four five","hmm, let me see"]`)
}

func TestASlowWatcherSeesAllOfAReplyBeforeItsCallsRun(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		reply := use("risky")
		reply.Content = append(ai.Contents{ai.Text{Text: strings.Repeat("word ", 5000)}}, reply.Content...)
		w := newWorld(t, runtime, reply)
		w.extension("a", `let length = 0, ran = false;
			tool("risky", async () => { ran = true; return text("ran"); });
			pi.on("message_update", async ({ assistantMessageEvent: e }, ctx) => {
				if (!e.delta) await new Promise((done) => setTimeout(done, 50));
				if (e.type === "text_delta") length += e.delta.length;
				if (e.type === "toolcall_end") ctx.abort();
			});
			command("seen", () => [length, ran]);`)
		_, _ = w.start().Prompt(t.Context(), "go") // It ends aborted.
		w.expect("/seen", `[25000,false]`)
	})
}

func TestABoundaryStoresEntriesAndContinues(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.extension("a", `let asked = false, previews = [];
		pi.on("agent_before_settle", (e) => {
			if (asked) return;
			asked = true;
			previews.push(e.context.canContinue);
			return { entries: [{ type: "custom_message", customType: "t", content: "once more", display: false }], continue: true };
		});
		pi.on("agent_before_settle", (e) => { if (e.continue) previews.push(e.context.canContinue) });
		command("previews", () => previews);`)
	w.start().prompt("go")
	contains(t, w.sent(), "once more")
	w.expect("/previews", "[false,true]")
}

func TestSynchronousCallsMayCauseEvents(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime)
		w.extension("a", `pi.on("session_info_changed", (e, ctx) => ctx.ui.notify("named " + e.name));
			pi.on("message_end", (e, ctx) => ctx.ui.notify("ended " + e.message.role));
			command("go", (ctx) => {
				pi.setSessionName("mine");
				pi.sendMessage({ customType: "t", content: "aside", display: true });
				return [pi.getSessionName(), ctx.sessionManager.getLeafEntry().content];
			});`)
		w.start().prompt("/go")
		w.await(w.notices, `["mine","aside"]`)
		w.await(w.notices, "named mine")
		w.await(w.notices, "ended custom")
	})
}

func TestMessagesFromHandlersCountBeforeTheRunEnds(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.extension("a", `let sent = false;
		pi.on("input", (e) => ({ action: "transform", text: e.text + " from " + e.source }));
		pi.on("agent_end", () => { if (!sent) pi.sendUserMessage("later", { deliverAs: "followUp" }); sent = true });
		pi.registerCommand("start", { handler: () => pi.sendUserMessage("first") });`)
	w.start().prompt("/start")
	contains(t, w.sent(), "first from extension", "later from extension")
}

func TestDialogsReachTheUser(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.answer = func(d harness.Dialog) (string, bool) {
		return strings.Join(d.Options, "") + d.Prefill, d.Title == "yes"
	}
	w.extension("a", `const spans = [];
		for (const name of ["ui_prompt_start", "ui_prompt_end"]) pi.on(name, (e) => { spans.push(e.kind) });
		command("ask", async ({ ui }) => [
			await ui.select("yes", ["x"]), await ui.confirm("yes", ""), await ui.confirm("no", ""), await ui.input("no"), await ui.editor("yes", "p"),
			await ui.custom(() => {}), spans.length,
		]);`)
	w.start().expect("/ask", `["x",true,false,null,"p",null,10]`)
}

func TestUserBashCanBeRedirectedOrBlocked(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "bash")
	w := newWorld(t, "embedded")
	w.extension("a", `const local = agent.createLocalBashOperations();
		pi.on("user_bash", ({ command }) => {
			if (command === "throw") throw new Error("broken");
			if (command === "canned") return { result: { output: "as said", exitCode: 3, cancelled: false, truncated: false } };
			return { operations: { exec: (c, cwd, options) => local.exec("echo wrapped " + c, cwd, options) } };
		});`)
	w.start()
	for command, want := range map[string]string{"canned": "as said", "x": "wrapped x"} {
		if record, err := w.Bash(t.Context(), command, false, nil); err != nil || strings.TrimSpace(record.Output) != want {
			t.Errorf("%s gave %+v, %v", command, record, err)
		}
	}
	if _, err := w.Bash(t.Context(), "throw", false, nil); err == nil {
		t.Error("a handler that throws let the command run")
	}
	if faults := w.faults(); len(faults) != 1 {
		t.Errorf("the fault was reported as %q", faults)
	}
}

func TestDroppingThePromptIsReported(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.extension("a", `pi.on("context_with_system", (e) => ({ messages: e.messages.slice(1) }));`)
	w.start().prompt("go")
	w.await(w.faults, "a.ts context_with_system", "no prompt")
}
