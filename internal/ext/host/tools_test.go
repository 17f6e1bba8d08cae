package host_test

import (
	"os"
	"testing"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/dev/testenv"
)

func TestToolsUpdateFailAndCallOthers(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime, use("outer"), use("fails"), aitest.Call("mends", map[string]int{"old": 1}), use("late"))
		w.extension("a", `const seen = [];
			pi.on("tool_execution_update", (e) => { seen.push(e.toolName + ":" + e.partialResult.content[0].text) });
			tool("inner", async (id, _, __, update) => { update(text("half")); return text(id.split("/")[1]) }, { exposure: "codemode" });
			tool("outer", async (_, __, ___, update, ctx) => {
				const { result } = await ctx.executeTool("inner", {}, { onUpdate: update });
				tool("late", async () => text(pi.getAllTools().find((t) => t.name === "late").annotations.readOnlyHint + ""), { annotations: { readOnlyHint: true } });
				return result;
			});
			tool("fails", async () => { throw new Error("as it is") });
			tool("mends", async (_, args) => text(JSON.stringify(args)), { prepareArguments: ({ old }) => ({ fresh: old }) });
			command("seen", () => [seen.sort(), pi.getActiveTools().includes("inner")]);`)
		w.start().prompt("go")
		equal(t, w.toolResults(), "1", "as it is", `{"fresh":1}`, "true")
		w.expect("/seen", `[["inner:half","outer:half"],false]`)
		if got := len(eventsOf[*agent.ToolUpdate](w)); got != 2 {
			t.Errorf("%d updates were published", got)
		}
	})
}

func TestAbortReachesAToolAndTheRunsSignal(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded", use("waits"))
	w.extension("a", `const aborted = (signal) => new Promise((done) => signal.addEventListener("abort", done));
		tool("waits", async (_, __, signal, ___, ctx) => {
			const both = Promise.all([aborted(signal), aborted(ctx.signal)]);
			ctx.ui.notify("waiting " + (ctx.signal === ctx.signal));
			await both;
			ctx.ui.notify("stopped");
			return text("stopped");
		});
		command("idle", (ctx) => [ctx.isIdle(), ctx.signal]);`)
	if _, err := w.start().Submit(t.Context(), harness.Input{Text: "go"}); err != nil {
		t.Fatal(err)
	}
	w.await(w.notices, "waiting true")
	w.Abort()
	w.await(w.notices, "stopped")
	if err := w.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	w.expect("/idle", "[true,null]")
}

func TestBuiltInToolsTakeOperations(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "bash")
	w := newWorld(t, "embedded",
		aitest.Call("write", map[string]string{"path": "/far/f", "content": "one two"}),
		aitest.Call("edit", map[string]string{"path": "/far/f", "oldText": "two", "newText": "三"}),
		aitest.Call("read", map[string]string{"path": "/far/f"}),
		aitest.Call("ls", map[string]string{"path": "/far"}),
		aitest.Call("find", map[string]string{"pattern": "*", "path": "/far"}),
		bash("echo $HOOK $PI_MODEL"))
	w.extension("a", `const files = new Map();
		const operations = {
			access: async (path) => { if (!files.has(path)) throw new Error("ENOENT") },
			readFile: async (path) => Buffer.from(files.get(path)),
			writeFile: async (path, content) => { files.set(path, content) },
			mkdir: async () => {},
			exists: (path) => path === "/far" || files.has(path),
			stat: (path) => ({ isDirectory: () => path === "/far" }),
			readdir: () => ["f"],
			glob: () => [...files.keys()],
		};
		for (const name of ["Write", "Edit", "Read", "Ls", "Find"]) pi.registerTool(agent["create" + name + "Tool"]("/", { operations }));
		pi.registerTool(agent.createBashToolDefinition(process.cwd(), { spawnHook: (c) => ({ ...c, env: { ...c.env, HOOK: "hooked" } }) }));`)
	w.start().prompt("go")
	equal(t, w.toolResults()[2:], "one 三", "f", "f", "hooked "+aitest.Model().ID)
}

func TestProgramsAndTheEnvironment(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		testenv.Need(t, "sh")
		variable := "TAU_TEST_" + runtime
		t.Cleanup(func() { os.Unsetenv(variable) })
		w := newWorld(t, runtime, bash("echo $"+variable))
		w.extension("a", `process.env = { ...process.env }; process.env.`+variable+` = 42;
			const sh = (script, options) => pi.exec("sh", ["-c", script], options);
			command("exec", async () => [
				await sh("printf out; printf err >&2; exit 3"),
				await pi.exec("sleep", [60], { timeout: 20 }).then((r) => [r.killed, r.code]),
				await sh("while :; do printf abc; done", { maxBuffer: 4 }).then((r) => [r.stdout, r.truncated]),
				(await pi.exec("no-such-program", [])).code,
			]);
			command("relaunch", async () => {
				const script = (await import("node:fs")).existsSync(process.argv[1]) ? [process.argv[1]] : [];
				const ways = [[process.execPath, ...script], ["pi"], [process.env.PI_SUBAGENT_PI_BINARY]];
				return Promise.all(ways.map(async ([program, ...args]) => (await pi.exec(program, [...args, "--who"])).stdout));
			});`)
		w.start().prompt("go")
		equal(t, w.toolResults(), "42")
		w.expect("/exec", `[{"stdout":"out","stderr":"err","code":3,"killed":false,"truncated":false},[true,143],["abca",true],1]`)
		w.expect("/relaunch", `["tau","tau","tau"]`)
	})
}

func TestAResultOutlivesWhatJSONOrGoCannotHold(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime, use("loose"))
		w.extension("a", `pi.on("tool_result", () => ({ content: null }));
			tool("loose", async (_, __, ___, update) => {
				const shared = { timestamp: 0.5 }, details = { big: 1n, twice: [shared, shared] };
				details.self = details;
				update({ ...text("half"), details });
				return { ...text("whole"), details, usage: { input: 2.6, cost: { input: 0.25 } } };
			});
			command("stored", (ctx) => {
				const { details, usage } = ctx.sessionManager.getBranch().find((e) => e.message?.role === "toolResult").message;
				return [details, usage.input, usage.cost.input];
			});`)
		w.start().prompt("go")
		equal(t, w.toolResults(), "whole")
		w.expect("/stored", `[{"big":"1","twice":[{"timestamp":0.5},{"timestamp":0.5}]},3,0.25]`)
	})
}

func TestAToolRunsTheToolsOfItsContext(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded", use("outer"))
	w.extension("a", `tool("inner", async (_, { n }) => text("got " + n), { label: "Inner" });
		tool("outer", (id, _, __, ___, ctx) => ctx.tools.find((t) => t.label === "Inner").execute(id, { n: 1 }));`)
	w.start().prompt("go")
	equal(t, w.toolResults(), "got 1")
}
