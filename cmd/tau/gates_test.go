package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tau/tau/ai/aitest"
)

func removeVictim() aitest.Reply {
	return aitest.Call("bash", map[string]string{"command": "rm victim"})
}

func TestAnUnwatchedRunFailsWhenItsGateIsMissing(t *testing.T) {
	for _, mode := range []string{"text", "json"} {
		t.Run(mode+" not found", func(t *testing.T) {
			w := newWorld(t, removeVictim(), aitest.Say("I could not"))
			w.write("victim", "")
			w.settings(`"extensions": ["absent.ts"]`)
			wantAll(t, w.fail("--mode", mode, "-p", "go"), "absent.ts did not load")
			w.read("victim")
		})
		t.Run(mode+" after a reload", func(t *testing.T) {
			w := newWorld(t, removeVictim(), aitest.Say("I could not"))
			w.write("victim", "")
			w.extension("gate", `require("fs").mkdirSync("only-once"); pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });`)
			wantAll(t, w.fail("--mode", mode, "-p", "/again", "go"), "did not load")
			w.read("victim")
		})
	}
}

func TestTheTerminalRunsNoToolUntilTheUserSkips(t *testing.T) {
	w := newWorld(t, removeVictim(), aitest.Say("refused"), removeVictim(), aitest.Say("removed"))
	w.write("victim", "")
	w.extension("gate", `pi.on("tool_call", () => ({ block: true });`)
	p := w.openPane().enter("$TAU").see("Tools are off").enter("go").see("refused")
	w.read("victim")
	p.enter("/skip-broken").see("Tools now run").enter("again").see("removed")
	if _, err := os.Stat(filepath.Join(w.dir, "victim")); err == nil {
		t.Error("the command did not run")
	}
}

func TestSDKSessionsKeepTheirGates(t *testing.T) {
	runScriptOnBoth(t, `const extensionFactories = [
			() => { throw new Error("typo") },
			(api) => { for (const event of ["session_before_switch", "session_before_fork"]) api.on(event, () => ({ cancel: true })) },
		];
		const runtime = await pi.createAgentSessionRuntime(async ({ cwd, sessionManager }) => {
			const services = await pi.createAgentSessionServices({ cwd, resourceLoaderOptions: { extensionFactories } });
			return { ...(await pi.createAgentSessionFromServices({ services, sessionManager })), services, diagnostics: [] };
		}, { cwd: process.cwd(), agentDir: pi.getAgentDir(), sessionManager: pi.SessionManager.inMemory() });
		const { session } = runtime;
		await session.prompt("go");
		console.log(session.messages.find((m) => m.role === "toolResult").content[0].text.includes("did not load"));
		const forked = await runtime.fork(session.sessionManager.getLeafId(), { position: "at" });
		console.log((await runtime.newSession()).cancelled, forked.cancelled, runtime.session === session);
		await runtime.dispose();`,
		[]aitest.Reply{removeVictim(), aitest.Say("refused")}, func(t *testing.T, _ *world, got outcome) {
			wantAll(t, got.stdout+got.stderr, "true\ntrue true true\n")
		})
}
