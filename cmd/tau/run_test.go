package main

import (
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/dev/testenv"
)

const sdkImports = `import * as pi from "@earendil-works/pi-coding-agent";
import { Agent } from "@earendil-works/pi-agent-core";
import { Type } from "typebox";
const text = (text) => ({ content: [{ type: "text", text }], details: {} });
const add = { name: "add", label: "Add", description: "Adds", parameters: Type.Object({ a: Type.Number(), b: Type.Number() }),
	execute: async (_id, { a, b }) => text("sum " + (a + b)) };
`

// runScriptOnBoth runs a script with tau run on each runtime, and hands its outcome to check.
func runScriptOnBoth(t *testing.T, script string, replies []aitest.Reply, check func(*testing.T, *world, outcome)) {
	t.Parallel()
	for _, runtime := range []string{"embedded", "node"} {
		t.Run(runtime, func(t *testing.T) {
			if runtime == "node" {
				testenv.Need(t, "node")
			}
			w := newWorld(t, replies...)
			w.settings(`"tau":{"extensionRuntime":"` + runtime + `"}`)
			check(t, w, w.try("piped", "run", w.write("script.ts", sdkImports+script), "--help"))
		})
	}
}

func wantPrinted(t *testing.T, got outcome, lines ...string) {
	t.Helper()
	if want := strings.Join(lines, "\n") + "\n"; got.stdout != want || got.stderr != "" || got.code != 0 {
		t.Errorf("exit code %d, stdout:\n%sstderr:\n%s\nwant:\n%s", got.code, got.stdout, got.stderr, want)
	}
}

func TestRunGivesAScriptItsProcess(t *testing.T) {
	runScriptOnBoth(t, `for await (const chunk of process.stdin) console.log(String(chunk), process.argv.slice(2).join());
		process.on("exit", () => { process.exitCode = 7; });
		setTimeout(() => { throw new Error("late"); });`, nil, func(t *testing.T, _ *world, got outcome) {
		wantAll(t, got.stdout, "piped --help\n")
		wantAll(t, got.stderr, "Error: late", "script.ts:9:")
		if got.code != 7 {
			t.Errorf("exit code %d, want 7", got.code)
		}
	})
}

func TestRunNamesWhatItCannotLoad(t *testing.T) {
	w := newWorld(t)
	wantAll(t, w.fail("run"), "tau run SCRIPT")
	wantAll(t, w.fail("run", "absent.ts"), "absent.ts")
	wantAll(t, w.fail("run", w.write("other.py", "print(1)")), "other.py", "TypeScript")
	wantAll(t, w.fail("run", w.write("UPPER.TS", "throw new Error('ran' as string)")), "Error: ran")
	wantAll(t, w.fail("run", w.write("broken.ts", "\nlet = ;")), "broken.ts:2")
}

func TestSDKSession(t *testing.T) {
	replies := []aitest.Reply{aitest.Call("add", map[string]int{"a": 1, "b": 2}), aitest.Say("three in all"), aitest.Say("again")}
	runScriptOnBoth(t, `const resourceLoader = new pi.DefaultResourceLoader({
			systemPromptOverride: () => "own-prompt",
			agentsFilesOverride: () => ({ agentsFiles: [{ path: "/virtual.md", content: "own-context" }] }),
			promptsOverride: () => ({ prompts: [{ name: "sum", content: "expanded $1" }], diagnostics: [] }),
			extensionFactories: [(api) => api.on("tool_call", (event) => { event.input.b *= 10; })],
		});
		await resourceLoader.reload();
		const modelRuntime = await pi.ModelRuntime.create();
		const settingsManager = pi.SettingsManager.inMemory({ retry: { maxRetries: 7 } });
		const { session } = await pi.createAgentSession({ resourceLoader, modelRuntime, settingsManager,
			model: modelRuntime.getModel("mock", "two"), tools: ["read", "add"], customTools: [add] });
		let streamed = "";
		session.subscribe((event) => {
			if (event.type === "message_update" && event.assistantMessageEvent.type === "text_delta") streamed = event.message.content[0].text;
		});
		await session.steer("steered");
		await session.prompt("/sum it");
		console.log(streamed, "|", session.getLastAssistantText(), session.getActiveToolNames().join(), session.getSessionStats().toolCalls);
		console.log(settingsManager.getRetrySettings().maxRetries, settingsManager.getCompactionEnabled(), settingsManager.getDefaultModel());
		session.dispose();
		const { session: resumed } = await pi.createAgentSession({ sessionManager: pi.SessionManager.continueRecent(process.cwd()) });
		await resumed.prompt("more");
		console.log(resumed.sessionId === session.sessionId, resumed.model.id, resumed.messages.filter((m) => m.role === "user").length);`,
		replies, func(t *testing.T, w *world, got outcome) {
			wantPrinted(t, got, "three in all | three in all read,add 1", "7 true undefined", "true two 3")
			wantAll(t, string(w.model.Requests()[1].Body), "own-prompt", "own-context", "expanded it", "steered", "sum 21")
			wantAll(t, w.read(w.sessions()[0]), "again")
		})
}

func TestSDKSessionAbortsAndMoves(t *testing.T) {
	runScriptOnBoth(t, `const create = async ({ cwd, sessionManager }) => {
			const services = await pi.createAgentSessionServices({ cwd });
			return { ...(await pi.createAgentSessionFromServices({ services, sessionManager })), services, diagnostics: [] };
		};
		const runtime = await pi.createAgentSessionRuntime(create, { cwd: process.cwd(), sessionManager: pi.SessionManager.create(process.cwd()) });
		const first = runtime.session;
		await first.prompt("one");
		const streaming = new Promise((resolve) => first.subscribe((event) => event.type === "message_update" && resolve()));
		const running = first.prompt("two");
		await streaming;
		console.log(await first.prompt("three").catch((error) => error.message.includes("streamingBehavior")));
		await Promise.all([first.abort(), running]);
		console.log(first.messages.at(-1).stopReason);
		const asked = first.sessionManager.getEntries().findLast((entry) => entry.message?.role === "user");
		console.log((await runtime.fork(asked.id)).selectedText, runtime.session.getLastAssistantText(), runtime.session.sessionId !== first.sessionId);
		await runtime.switchSession(first.sessionFile);
		console.log(runtime.session.messages.at(-1).stopReason);`,
		[]aitest.Reply{aitest.Say("first"), aitest.Hang("slow")}, func(t *testing.T, _ *world, got outcome) {
			wantPrinted(t, got, "true", "aborted", "two first true", "aborted")
		})
}

func TestSDKAgent(t *testing.T) {
	call := func(a int) aitest.Reply { return aitest.Call("add", map[string]int{"a": a, "b": 2}) }
	runScriptOnBoth(t, `const models = await pi.ModelRuntime.create();
		const agent = new Agent({
			initialState: { systemPrompt: "own-prompt", model: models.getModel("mock", "one") },
			streamFn: models.streamSimple,
			transformContext: async (messages) => [...messages, { role: "user", content: "transient", timestamp: 0 }],
			beforeToolCall: async ({ args }) => (args.a < 0 ? { block: true, reason: "negative" } : undefined),
			afterToolCall: async ({ result }) => text(result.content[0].text + " checked"),
		});
		agent.state.tools = [add];
		agent.followUp({ role: "user", content: "followed", timestamp: 0 });
		await agent.prompt([{ role: "note", mine: 1 }, { role: "user", content: "go", timestamp: 0 }]);
		console.log(agent.state.messages.map((m) => m.role).filter((role) => role !== "system").join(), agent.state.systemPrompt);
		console.log(agent.state.messages.find((m) => m.role === "note").mine, agent.state.messages.filter((m) => m.toolsAdded).length);
		agent.subscribe((event) => { if (event.type === "message_update") agent.abort(); });
		await agent.prompt("stop");
		console.log(agent.state.messages.at(-1).stopReason, agent.state.isStreaming, agent.state.messages.filter((m) => m.toolsAdded).length);`,
		[]aitest.Reply{call(-1), call(1), aitest.Say("three"), aitest.Say("more"), aitest.Hang("slow")}, func(t *testing.T, w *world, got outcome) {
			wantPrinted(t, got, "note,user,assistant,toolResult,assistant,toolResult,assistant,user,assistant own-prompt", "1 1", "aborted false 1")
			wantAll(t, w.sent(), "own-prompt", "transient", "negative", "sum 3 checked", "followed", `"name":"add"`)
		})
}

func TestSDKSessionInsideAnExtension(t *testing.T) {
	w := newWorld(t, aitest.Call("delegate", map[string]any{}), aitest.Say("from the child"), aitest.Say("done"))
	w.write(w.agent+"/extensions/delegate.ts", sdkImports+`export default (api) => api.registerTool({
		name: "delegate", label: "d", description: "d", parameters: Type.Object({}),
		async execute(_id, _params, _signal, _update, ctx) {
			const { session } = await pi.createAgentSession({ model: ctx.model, modelRegistry: ctx.modelRegistry, sessionManager: pi.SessionManager.inMemory() });
			await session.prompt("child task");
			const answer = session.getLastAssistantText();
			await session.dispose();
			return text(answer);
		} });`)
	wantPrinted(t, w.run("-p", "go"), "done")
	wantAll(t, w.sent(), "from the child")
	wantNone(t, w.sent(), "child task")
}

func TestSDKSessionTakesInputsInOrderAndInTime(t *testing.T) {
	touch := func(name string) aitest.Reply {
		return aitest.Call("write", map[string]string{"path": name, "content": ""})
	}
	runScriptOnBoth(t, `const open = async (options) => (await pi.createAgentSession({ sessionManager: pi.SessionManager.inMemory(), ...options })).session;
		const said = (session) => session.messages.filter((m) => m.role !== "system").map((m) => m.role === "user" ? m.content[0].text : m.role).join();
		let session = await open();
		session.agent.transformContext = async (messages) => [...messages, { role: "user", content: "transient", timestamp: 0 }];
		const stop = session.subscribe((event) => { if (event.type === "turn_end") { stop(); session.steer("wrap up"); } });
		console.log((await Promise.allSettled([session.prompt("one"), session.prompt("two")])).map((p) => p.status).join(), said(session));
		session.subscribe((event) => event.type === "tool_execution_start" && session.abort());
		await session.prompt("three");
		console.log((await import("node:fs")).existsSync("second"));
		await Promise.all([..."abcdef"].map((text) => session.followUp(text)));
		console.log(session.getFollowUpMessages().join(""));
		await session.dispose();
		await session.abort();
		console.log(session.model.id, session.isStreaming, session.getSessionStats().toolCalls);
		session = await open({ model: session.modelRuntime.getModels("anthropic")[0] });
		console.log(await session.prompt("go").catch((error) => error.message.includes("no credentials for anthropic")), session.messages.length);`,
		[]aitest.Reply{touch("first"), aitest.Say("wrapped"), touch("second")}, func(t *testing.T, w *world, got outcome) {
			wantPrinted(t, got, "fulfilled,rejected one,assistant,toolResult,wrap up,assistant", "false", "abcdef", "one false 2", "true 0")
			wantAll(t, w.sent(), "transient")
		})
}
