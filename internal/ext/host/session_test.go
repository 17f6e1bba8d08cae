package host_test

import (
	"testing"
	"testing/fstest"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/workspace"
)

func TestReloadTakesNewCodeWhileTheOldCommandFinishes(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime)
		w.extension("a", `pi.registerCommand("again", { async handler(_, ctx) { pi.appendEntry("n", 1); await ctx.reload(); pi.getSessionName() } });`)
		w.start()
		w.extension("a", `command("new", (ctx) => ctx.sessionManager.getBranch().filter((e) => e.type === "custom").map((e) => e.data));`)
		w.prompt("/again")
		w.await(w.faults, "stale")
		w.expect("/new", "[1]")
	})
}

func TestCommandsMoveBetweenSessions(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.extension("a", `const users = (log) => log.getBranch().filter((e) => e.message?.role === "user");
		const tell = (ctx) => ctx.ui.notify(users(ctx.sessionManager).map((e) => ai.contentText(e.message.content)).join());
		pi.on("session_before_switch", (e) => ({ cancel: e.targetSessionFile?.endsWith("forbidden") }));
		pi.registerCommand("new", { handler: (_, ctx) => ctx.newSession({
			setup: (log) => { log.appendMessage({ role: "user", content: "seed", timestamp: 1 }) },
			withSession: async (ctx) => { await ctx.sendUserMessage("kick"); tell(ctx) },
		}) });
		pi.registerCommand("fork", { handler: (_, ctx) => ctx.fork(users(ctx.sessionManager).at(-1).id, { withSession: tell }) });
		pi.registerCommand("other", { handler(_, ctx) {
			const log = agent.SessionManager.create(ctx.cwd, ctx.sessionManager.getSessionDir());
			log.appendMessage({ role: "user", content: "made", timestamp: 1 });
			const file = log.getSessionFile();
			return ctx.switchSession(file, { async withSession(ctx) { await ctx.sendUserMessage("on"); ctx.ui.notify(String(ctx.sessionManager.getSessionFile() === file)) } });
		} });
		command("forbidden", (ctx) => ctx.switchSession("forbidden"));
		command("back", async (ctx) => [await ctx.navigateTree(users(ctx.sessionManager).at(-1).id), users(ctx.sessionManager).length]);`)
	w.start()
	w.expect("/new", "seed,kick")
	w.expect("/fork", "seed")
	w.expect("/other", "true")
	w.expect("/forbidden", `{"cancelled":true}`)
	w.expect("/back", `[{"cancelled":false},1]`)
	equal(t, w.faults())
}

func TestAnExtensionWritesTheCompaction(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded", aitest.Say("a reply that is long enough to be worth a summary"), aitest.Say("and another one of about the same length, too"))
	w.extension("a", `pi.on("session_before_compact", async ({ preparation: p, branchEntries, signal, customInstructions }, ctx) => {
			const said = agent.serializeConversation(agent.convertToLlm(p.messagesToSummarize));
			const reply = await ctx.modelRegistry.complete(ctx.model, { messages: [{ role: "user", content: said, timestamp: 0 }] }, { signal });
			const summary = [ai.contentText(reply.content), customInstructions, said.includes("first"), branchEntries.length > 3, p.fileOps.read.size].join();
			return { compaction: { summary, firstKeptEntryId: p.firstKeptEntryId, tokensBefore: p.tokensBefore } };
		});
		command("squeeze", (ctx) => new Promise((done, onError) => ctx.compact({ customInstructions: "hint", onComplete: (r) => done(r.summary), onError })));`)
	w.start().prompt("first")
	w.prompt("second")
	w.expect("/squeeze", `"done,hint,true,true,0"`)
}

func TestFlagsCommandsAndTheBus(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.options.Flags = map[string]string{"given": "", "name": "x"}
	w.host.Bundled = fstest.MapFS{"memory.ts": {Data: []byte(`export default (pi) => pi.events.on("ask", (reply) => reply("bundled"))`)}}
	w.options.Resources.Extensions = []string{"builtin:memory"}
	w.extension("a", `pi.registerFlag("given", { type: "boolean" });
		pi.registerFlag("name", { type: "string" });
		pi.registerFlag("other", { type: "string", default: "d" });
		pi.registerCommand("pick", { getArgumentCompletions: async (prefix) => [{ value: prefix + "!", label: "l" }], handler() {} });
		command("all", () => {
			let heard;
			pi.events.emit("ask", (answer) => { heard = answer });
			return [["given", "name", "other", "none"].map(pi.getFlag), pi.getCommands().map((c) => c.name), heard];
		});`)
	w.start().expect("/all", `[[true,"x","d",null],["pick","all"],"bundled"]`)
	if got := w.Commands()[0].Complete(t.Context(), "a"); len(got) != 1 || got[0].Value != "a!" {
		t.Errorf("the completions are %v", got)
	}
}

func TestRegisteredMCPServersReachTheirClient(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.extension("a", `const changes = [];
		pi.registerMcpServer("docs", { command: "serve" });
		pi.on("mcp_servers_change", (e) => { changes.push(e.servers.length) });
		command("drop", () => { pi.unregisterMcpServer("docs"); return changes });`)
	lists := make(chan string, 2)
	app.WorkspaceOf(w.start().Session).MCPServers.Watch(func(servers []workspace.MCPServer) { lists <- string(jsonx.Must(servers)) })
	w.expect("/drop", "[0]")
	contains(t, <-lists, `"name":"docs"`, `"command":"serve"`, "a.ts")
	equal(t, []string{<-lists}, "[]")
}

func TestAProjectIsTrustedUnlessItWasRefusedOrHasToAsk(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		file, want string
		flag       *bool
	}{
		"nothing to trust": {".pi/mine.json", "true", nil},
		"unanswered":       {".pi/SYSTEM.md", "false", nil},
		"refused":          {".pi/mine.json", "false", new(false)},
		"approved":         {".pi/SYSTEM.md", "true", new(true)},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "embedded")
			w.options.Trust = c.flag
			w.write(c.file, "{}")
			w.extension("a", `command("trusted", (ctx) => ctx.isProjectTrusted());`)
			w.start().expect("/trusted", c.want)
		})
	}
}

func TestAManagerThatNothingHoldsLetsGoOfItsSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.extension("a", `const kept = agent.SessionManager.inMemory("kept"), { handle } = agent.SessionManager.inMemory();
		const { getCwd } = { ...agent.SessionManager.inMemory("by a method") };
		const probe = agent.SessionManager.inMemory();
		probe.handle = handle;
		command("collect", async () => {
			for (let round = 0; round < 1000; round++) {
				Array.from({ length: 1e4 }, () => { const cycle = {}; cycle.self = cycle; });
				await new Promise((done) => setTimeout(done));
				try { probe.getCwd() } catch { return [kept.getCwd(), getCwd()] }
			}
		});`)
	w.start().expect("/collect", `["kept","by a method"]`)
}
