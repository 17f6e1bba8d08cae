package main

import (
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/dev/testenv"
)

func TestAnExtensionsNodeProgramImportsTheSDK(t *testing.T) {
	testenv.Need(t, "node")
	w := newWorld(t, aitest.Say("from the program"), aitest.Say("done"))
	w.settings(`"tau":{"extensionRuntime":"node"}`)
	w.write("program.mjs", `const { createAgentSession, SessionManager } = await import(process.argv[2]);
		const { session } = await createAgentSession({ sessionManager: SessionManager.inMemory() });
		await session.prompt("hello");
		console.log(session.getLastAssistantText(), process.argv.length, process.argv[1].endsWith("program.mjs"));`)
	extension := w.write("starter.ts", `import { createRequire } from "node:module";
		import { pathToFileURL } from "node:url";
		import { SessionManager } from "@earendil-works/pi-coding-agent";
		export default async (pi) => {
			const root = process.argv[1].replace(/dist[/\\]cli\.js$/, "");
			const { name, exports } = createRequire(import.meta.url)(root + "package.json");
			const entry = pathToFileURL(root + exports["."]).href;
			const { stdout, stderr, code } = await pi.exec(process.execPath, ["program.mjs", entry]);
			console.log(name, (await import(entry)).SessionManager === SessionManager, code, stderr + stdout);
		};`)
	wantAll(t, w.try("", "-e", extension, "-p", "go").stderr, "@earendil-works/pi-coding-agent true 0 from the program 3 true\n")
}

// These are what pi-subagents does with the sessions of its children.
func TestSDKSessionOfADelegate(t *testing.T) {
	runScriptOnBoth(t, `import { createAssistantMessageEventStream } from "@earendil-works/pi-ai";
		const { setSessionName } = pi.AgentSession.prototype;
		pi.AgentSession.prototype.setSessionName = function (name) { setSessionName.call(this, name + "!"); };
		const modelRuntime = await pi.ModelRuntime.create();
		modelRuntime.registerProvider("own", { api: "own-api", baseUrl: "own:", apiKey: "key", models: [{ id: "m" }], streamSimple() {
			const stream = createAssistantMessageEventStream();
			stream.push({ type: "done", reason: "stop", message: { role: "assistant", stopReason: "stop", ...text("own protocol") } });
			return stream;
		} });
		const resourceLoader = new pi.DefaultResourceLoader({ extensionFactories: [(api) => api.on("session_shutdown", () => console.log("down"))] });
		await resourceLoader.reload();
		const { model } = pi.resolveCliModel({ cliModel: "own/m", modelRuntime });
		const { session } = await pi.createAgentSession({ resourceLoader, modelRuntime, model });
		await session.prompt("go");
		session.setSessionName("name");
		console.log(session.getLastAssistantText(), session.sessionName, modelRuntime.getRegisteredProviderIds().join());
		if (session.extensionRunner.hasHandlers("session_shutdown")) await session.extensionRunner.emit({ type: "session_shutdown", reason: "quit" });
		console.log("disposing");
		await session.dispose();`, nil, func(t *testing.T, _ *world, got outcome) {
		wantPrinted(t, got, "own protocol name! own", "down", "disposing")
	})
}
