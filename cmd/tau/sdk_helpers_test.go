package main

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
)

const helperImports = `import * as ai from "@earendil-works/pi-ai";
import * as core from "@earendil-works/pi-agent-core";
import * as tui from "@earendil-works/pi-tui";
import * as fs from "node:fs";
const thrown = async (f) => { try { await f(); } catch (error) { return error.message.split(".")[0]; } };
const said = (content) => ({ role: "user", content, timestamp: 1 });
const press = (component, ...keys) => { for (const key of keys) component.handleInput(key); };
const forked = () => {
	const log = pi.SessionManager.inMemory(), root = log.appendMessage(said("root question"));
	const left = log.appendMessage(ai.fauxAssistantMessage([ai.fauxText("left"), ai.fauxToolCall("read", { path: "f" })]));
	log.branch(root);
	return { log, root, left, right: log.appendMessage(ai.fauxAssistantMessage("right")) };
};
`

// wantValues evaluates each expression in turn in one script, and compares its JSON.
func wantValues(t *testing.T, replies []aitest.Reply, cases [][2]string, more func(*testing.T, *world)) {
	script, want := helperImports, []string{}
	for _, c := range cases {
		script += "console.log(JSON.stringify(await (async () => " + c[0] + ")()));\n"
		want = append(want, c[1])
	}
	runScriptOnBoth(t, script, replies, func(t *testing.T, w *world, got outcome) {
		lines := strings.Split(got.stdout, "\n")
		for i := range want {
			if i >= len(lines) || lines[i] != want[i] {
				t.Fatalf("%s\ngave %q, want %s\n%s", cases[i][0], lines[min(i, len(lines)-1)], want[i], got.stderr)
			}
		}
		if more != nil {
			more(t, w)
		}
	})
}

func TestWhatTauLacksNamesItself(t *testing.T) {
	wantValues(t, nil, [][2]string{
		{`thrown(() => new pi.InteractiveMode())`, `"InteractiveMode is part of Pi, but not of Tau"`},
		{`thrown(() => new (class extends tui.ProcessTerminal {})())`, `"ProcessTerminal is part of Pi, but not of Tau"`},
		{`thrown(() => ai.generateImages())`, `"generateImages is part of Pi, but not of Tau"`},
		{`thrown(() => 2 * ai.CACHE_WARMING_MAX_AGE_MS)`, `"CACHE_WARMING_MAX_AGE_MS is part of Pi, but not of Tau"`},
		{`[await thrown(() => pi.SettingsManager.fromStorage()), await thrown(() => new tui.ScrollView().overscroll)]`, `["SettingsManager","ScrollView"]`},
		{`[pi, ai, core, tui].flatMap((all) => Object.keys(all).filter((name) => all[name] === undefined))`, `[]`},
	}, nil)
}

func smallPNG() string {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 4, 2)))
	return base64.StdEncoding.EncodeToString(file.Bytes())
}

func TestHelpersOfTheAgentPackage(t *testing.T) {
	wantValues(t, []aitest.Reply{aitest.Say("the gist"), aitest.Say("the detour")}, [][2]string{
		{`{ fs.mkdirSync("s/knit", { recursive: true }); fs.writeFileSync("s/knit/SKILL.md", "---\nname: knit\ndescription: Knits\n---\n");
			const { skills } = pi.loadSkillsFromDir({ dir: "s", source: "mine" });
			return [skills.map((s) => s.name + s.sourceInfo.source), pi.formatSkillsForPrompt(skills).includes("<name>knit</name>"), pi.formatSkillsForPrompt([])]; }`, `[["knitmine"],true,""]`},
		{`pi.loadSkills({ cwd: process.cwd(), skillPaths: ["s"], includeDefaults: false }).skills.length`, `1`},
		{`{ fs.writeFileSync("AGENTS.md", "rules"); return pi.loadProjectContextFiles({ cwd: process.cwd() }).map((file) => file.content); }`, `["rules"]`},
		{`{ const store = new pi.ProjectTrustStore(pi.getAgentDir()); store.set(".", false); const saved = store.get("s"); store.set(".", null);
			return [saved, store.get("s"), pi.hasTrustRequiringProjectResources(".")]; }`, `[false,null,false]`},
		{`{ const s = pi.SettingsManager.inMemory({ compaction: { modelOverrides: { "p/m.1": { reserveTokens: 5 } } }, terminal: { images: false } }); s.setModelThinkingLevel("p", "m.1", "low");
			return [s.getCompactionReserveTokens({ provider: "p", id: "m.1" }), s.getCompactionReserveTokens(), s.getModelThinkingLevel("p", "m.1"), s.getOutputPad(), s.getImageWidthCells(),
				s.getCodeBlockIndent(), s.getTransport(), s.getFullscreenScrollbar(), s.getTerminalCapabilityOverrides(), s.getOrCreateDeviceId() === s.getOrCreateDeviceId()]; }`,
			`[5,16384,"low",1,60,"  ","auto","auto",{"images":null},true]`},
		{`[{}, { defaultThinkingLevel: "low" }].map((given) => pi.SettingsManager.inMemory(given).getDefaultThinkingLevel())`, `[null,"low"]`},
		{`pi.SettingsManager.inMemory().getProviderRetrySettings()`, `{"maxRetryDelayMs":60000}`},
		{`{ const { log, root, left, right } = forked(), { entries, commonAncestorId } = pi.collectEntriesForBranchSummary(log, left, right);
			return [entries.length, commonAncestorId === root, [...pi.prepareBranchEntries(entries).fileOps.read]]; }`, `[1,true,["f"]]`},
		{`[1, 1000].map((keep) => pi.findCutPoint(forked().log.getBranch(), 0, 2, keep))`,
			`[{"firstKeptEntryIndex":1,"turnStartIndex":0,"isSplitTurn":true},{"firstKeptEntryIndex":0,"turnStartIndex":-1,"isSplitTurn":false}]`},
		{`{ const [model] = await (await pi.ModelRuntime.create()).getAvailable(), { log, left } = forked();
			const summary = await pi.generateSummary([said("long talk")], model, 100, "k"), branch = await pi.generateBranchSummary([log.getEntry(left)], { model, apiKey: "k" });
			return [summary, branch.summary.startsWith("the detour"), branch.readFiles]; }`, `["the gist",true,["f"]]`},
		{`{ const old = [{ type: "session", id: "s", cwd: "/", timestamp: "2026-01-01T00:00:00Z" }, { type: "message", timestamp: "2026-01-01T00:00:00Z", message: said("x") }];
			pi.migrateSessionEntries(old); return [old[0].version, typeof old[1].id]; }`, `[3,"string"]`},
		{`{ const bytes = Buffer.from("` + smallPNG() + `", "base64"), small = await pi.resizeImage(bytes, "image/png", { maxWidth: 2 }); fs.writeFileSync("p", bytes);
			return [small.width, small.height, small.originalWidth, pi.formatDimensionNote(small).includes("4x2 to 2x1"), await pi.detectSupportedImageMimeTypeFromFile("p"), await pi.resizeImage(bytes.subarray(9), "")]; }`,
			`[2,1,4,true,"image/png",null]`},
		{`{ const models = await pi.ModelRuntime.create(); await models.login("groq", "api_key", { prompt: async () => "typed-key", notify() {} }); await models.dispose();
			const { scopedModels, diagnostics } = await pi.resolveModelScopeWithDiagnostics(["groq/*", "nope"], models);
			return [await models.listCredentials(), (await models.checkAuth("groq")).type, scopedModels.length > 0, diagnostics.map((d) => d.code + d.pattern)]; }`,
			`[[{"providerId":"groq","type":"api_key"}],"api_key",true,["no-matchnope"]]`},
		{`fs.readFileSync(pi.getReadmePath(), "utf8").length > 0 && fs.existsSync(pi.getDocsPath() + "/extensions.md")`, `true`},
	}, nil)
}

func TestSelectorsAndLists(t *testing.T) {
	wantValues(t, nil, [][2]string{
		{`{ const { log, left, right, root } = forked(), got = [], tree = new pi.TreeSelectorComponent(log.getTree(), right, 20, (id) => got.push(id), () => got.push("cancel"), (_, label) => got.push(label));
			press(tree, "\r", "\x1b[A", "\r", "L", "x", "\r", "\x15", "\r", "\x1b");
			return got.map((id) => ({ [left]: "left", [right]: "right", [root]: "root" })[id] ?? id); }`, `["right","left","x","root","cancel"]`},
		{`new pi.TreeSelectorComponent(forked().log.getTree(), null, 20).render(40).map((l) => tui.stripTerminalSequences(l).trim()).filter((l) => l.includes(": "))`,
			`["→ user: root question","├ assistant: left","├ assistant: right"]`},
		{`new Promise((done) => { const list = (path) => async () => [{ path, firstMessage: path, modified: new Date(0) }]; let frames = 0;
			const s = new pi.SessionSelectorComponent(list("own"), list("any"), done, done, done, () => press(s, frames++ ? "\r" : "\t")); })`, `"any"`},
		{`new Promise((done) => press(new pi.ThinkingSelectorComponent("low", ["off", "low", "high"], done).getSelectList(), "\x1b[B", "\r"))`, `"high"`},
		{`new Promise((done) => press(new pi.UserMessageSelectorComponent([{ id: "a", text: "1" }, { id: "b", text: "2" }], done).getMessageList(), "\r"))`, `"b"`},
		{`new Promise((done) => press(new pi.OAuthSelectorComponent("login", ["one", "two"].map((id) => ({ id, name: id, authType: "oauth" })), done), "w", "\r"))`, `"two"`},
		{`new tui.SelectList([{ value: "v", label: "x".repeat(50), description: "" }], 5, pi.getSelectListTheme()).render(100)[0].includes("x".repeat(50))`, `true`},
		{`[tui.encodeKitty("AAAA", { columns: 2, imageId: 4 }), tui.encodeKitty("A".repeat(5000)).match(/m=\d/g), tui.encodeITerm2("AAAA", { width: 3 })]`,
			`["\u001b_Ga=T,f=100,q=2,c=2,i=4;AAAA\u001b\\",["m=1","m=0"],"\u001b]1337;File=inline=1;size=3;width=3:AAAA\u0007"]`},
		{`Object.values(tui.colorToOklch(tui.rgbColor(255, 0, 0))).map((n) => n.toFixed(1))`, `["0.6","0.3","29.2"]`},
	}, nil)
}

func TestModelsAndLoopsWithoutASession(t *testing.T) {
	wantValues(t, []aitest.Reply{aitest.Say("through my fetch"), aitest.Hang("never ends")}, [][2]string{
		{`{ const [model] = await (await pi.ModelRuntime.create()).getAvailable(), seen = [];
			const reply = await ai.complete(model, { messages: [said("hi")] }, { apiKey: "k", fetch: (url, init) => (seen.push(init.method), fetch(url, { ...init, body: init.body.replace('"hi"', '"rewritten"') })) });
			return [seen, reply.content[0].text]; }`, `[["POST"],"through my fetch"]`},
		{`{ const [model] = await (await pi.ModelRuntime.create()).getAvailable(), stop = new AbortController();
			const events = ai.stream(model, { messages: [said("rewritten too")] }, { apiKey: "k", fetch, signal: stop.signal });
			for await (const { type } of events) if (type === "text_delta") stop.abort();
			return (await events.result()).stopReason; }`, `"aborted"`},
		{`{ const faux = ai.fauxProvider(), models = ai.createModels(); models.setProvider(faux.provider); faux.setResponses([ai.fauxAssistantMessage("scripted")]);
			const ask = () => models.complete(faux.getModel(), { messages: [said("q")] });
			return [(await ask()).content[0].text, (await ask()).stopReason, (await models.getAvailable()).length]; }`, `["scripted","error",1]`},
		{`{ const credentials = new ai.InMemoryCredentialStore(); await credentials.modify("groq", async () => ({ type: "api_key", key: "k" }));
			const models = ai.builtinModels({ credentials }); return [(await models.getAuth("groq")).auth, await models.getAuth("xai"), models.getModels("anthropic").length > 0]; }`, `[{"apiKey":"k"},null,true]`},
		{`{ const faux = ai.registerFauxProvider(), types = new Set(), context = { messages: [], tools: [add] };
			faux.setResponses([ai.fauxAssistantMessage(ai.fauxToolCall("add", { a: 1, b: 2 }), { stopReason: "toolUse" }), ai.fauxAssistantMessage("end")]);
			const events = core.agentLoop([said("go")], context, { model: faux.getModel() });
			for await (const { type } of events) types.add(type);
			return [(await events.result()).filter((m) => m.role !== "system").map((m) => m.role), types.has("agent_end"), context.messages]; }`, `[["user","assistant","toolResult","assistant"],true,[]]`},
		{`Promise.all([{ a: "1", b: 2 }, {}].map(async (args) => (await core.runToolCall(ai.fauxToolCall("add", args), { tools: [add] })).isError))`, `[false,true]`},
		{`{ let calls = 0; const produce = async () => ai.fauxAssistantMessage("", ++calls < 3 ? { stopReason: "error", errorMessage: "503 overloaded" } : {});
			return [(await ai.retryAssistantCall(produce, { enabled: true, maxRetries: 5, baseDelayMs: 1 })).stopReason, calls]; }`, `["stop",3]`},
	}, func(t *testing.T, w *world) { wantAll(t, w.sent(), "rewritten") })
}

func TestALoaderRunsEachFactoryOnceAndListsWhatItRegisters(t *testing.T) {
	wantValues(t, []aitest.Reply{aitest.Call("add", map[string]int{"a": 1, "b": 2}), aitest.Say("done")}, [][2]string{
		{`{ let runs = 0, heard = 0;
			const counted = (api) => { runs++; api.registerTool(add); api.on("agent_start", () => { heard++; }); api.on("agent_end", () => { heard += 10; })(); };
			const resourceLoader = new pi.DefaultResourceLoader({ extensionFactories: [counted, (api) => api.registerCommand("of-" + api.getThinkingLevel(), { handler() {} }), () => { throw new Error("broken"); }],
				extensionsOverride: (found) => ({ ...found, errors: [] }) });
			await resourceLoader.reload();
			const listed = () => resourceLoader.getExtensions().extensions.map((one) => [...one.tools.keys(), ...one.commands.keys()]);
			const before = listed(), { session } = await pi.createAgentSession({ resourceLoader, sessionManager: pi.SessionManager.inMemory() });
			await session.prompt("go");
			await session.dispose();
			return [before, listed(), runs, heard]; }`, `[[["add"],[]],[["add"],["of-off"]],1,1]`},
	}, func(t *testing.T, w *world) { wantAll(t, w.sent(), "sum 3") })
}

func TestASessionGetsTheBundledExtensionsOfItsLoader(t *testing.T) {
	wantValues(t, []aitest.Reply{aitest.Call("codemode", map[string]string{"code": "return await tools.add({ a: 20, b: 22 })"}), aitest.Say("done")}, [][2]string{
		{`{ const open = async (...extensionFactories) => {
				const resourceLoader = new pi.DefaultResourceLoader({ extensionFactories });
				await resourceLoader.reload();
				const settingsManager = pi.SettingsManager.create();
				settingsManager.applyOverrides({ defaultTools: ["+codemode"] });
				return (await pi.createAgentSession({ resourceLoader, settingsManager, customTools: [add], sessionManager: pi.SessionManager.inMemory() })).session;
			};
			const session = await open(pi.createCodemodeExtension({ mode: "only" }), pi.createToolSearchExtension(), pi.createMcpExtension());
			await session.prompt("go");
			const facts = [session.settingsManager.get("codemode.mode"), session.getAllTools().some(({ name }) => name === "tool_search")];
			await session.dispose();
			return [...facts, await thrown(() => open(pi.createToolSearchExtension()))]; }`, `["only",true,"In Tau, createToolSearchExtension needs createMcpExtension in the same loader"]`},
	}, func(t *testing.T, w *world) { wantAll(t, w.sent(), "sum 42") })
}

func TestASessionTakesMessagesThatAreAssigned(t *testing.T) {
	wantValues(t, []aitest.Reply{aitest.Say("one"), aitest.Say("two")}, [][2]string{
		{`{ const { session } = await pi.createAgentSession({ sessionManager: pi.SessionManager.inMemory() });
			session.agent.state.messages = [said("assigned")];
			session.agent.state.messages.push(said("pushed"));
			session.agent.state.tools = [];
			await session.prompt("first"); await session.prompt("second");
			const roles = (messages) => messages.filter((m) => m.role !== "system").length;
			const counts = [roles(session.messages), roles(session.sessionManager.buildSessionContext().messages), session.getActiveToolNames(), session.getUserMessagesForForking().map((m) => m.text)];
			counts.push(fs.readFileSync(session.exportToJsonl("out.jsonl"), "utf8").includes("second"));
			await session.dispose();
			return counts; }`, `[6,4,[],["first","second"],true]`},
	}, func(t *testing.T, w *world) { wantAll(t, w.sent(), "assigned", "pushed", "first", "one", "second") })
}

func TestStartingPiAgainStartsTau(t *testing.T) {
	wantValues(t, []aitest.Reply{aitest.Say("by script"), aitest.Say("by manifest"), aitest.Say("by client")}, [][2]string{
		{`{ const { execFileSync } = await import("node:child_process"), dir = pi.getPackageDir(), manifest = JSON.parse(fs.readFileSync(dir + "/package.json", "utf8"));
			return ["dist/cli.js", manifest.bin.pi].map((script) => execFileSync(process.execPath, [dir + "/" + script, "-p", "task"], { encoding: "utf8", input: "" })); }`, `["by script\n","by manifest\n"]`},
		{`{ const client = new pi.RpcClient({ cliPath: "dist/cli.js", args: ["--no-session"] }); await client.start();
			const events = await client.promptAndWait("task"), text = await client.getLastAssistantText(), refused = await thrown(() => client.fork("nowhere"));
			await client.stop();
			return [events.at(-1).type, text, !!refused, await thrown(() => client.getState())]; }`, `["agent_settled","by client",true,"The agent is not running"]`},
		{`thrown(() => new pi.RpcClient({ args: ["--mode"] }).start())`, `"The agent ended (exit 1)"`},
	}, func(t *testing.T, w *world) { wantNone(t, w.sent(), "cli.js") })
}
