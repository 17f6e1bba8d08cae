package host_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestExportedHelpers(t *testing.T) {
	const entries = `[{ type: "message", id: "a", parentId: null, timestamp: "2026-01-01T00:00:00Z", message: { role: "user", content: "hi", timestamp: 1 } },
		{ type: "thinking_level_change", id: "b", parentId: "a", timestamp: "2026-01-01T00:00:00Z", thinkingLevel: "high" }]`
	cases := [][2]string{
		{`(({ content, truncatedBy, totalLines }) => [content, truncatedBy, totalLines])(agent.truncateHead("a\nb\nc\n", { maxLines: 2 }))`, `["a\nb","lines",3]`},
		{`agent.truncateHead("long", { maxBytes: 2 }).firstLineExceedsLimit`, `true`},
		{`agent.truncateTail("a\nb\nc\n", { maxBytes: 3 }).content`, `"b\nc"`},
		{`agent.truncateTail("一二三", { maxBytes: 7 }).content`, `"二三"`},
		{`[1023, 1024, 5 << 20].map(agent.formatSize)`, `["1023B","1.0KB","5.0MB"]`},
		{`[[1, 10], [5], [undefined, 7], [], ["x", 2]].map(([a, b]) => agent.formatReadLineRange(a, b))`, `[":1-10",":5",":1-7","",""]`},
		{`agent.parseFrontmatter("\ufeff---\r\na: [1, x]\r\n---\r\n\r\nbody\r\n")`, `{"frontmatter":{"a":[1,"x"]},"body":"body"}`},
		{`agent.parseSkillBlock("plain")`, `null`},
		{`agent.parseFrontmatter("plain")`, `{"frontmatter":{},"body":"plain"}`},
		{`agent.generateDiffString("a\nb\n", "a\nc\n").firstChangedLine`, `2`},
		{`agent.generateUnifiedPatch("f", "a\n", "b\n").endsWith("-a\n+b\n")`, `true`},
		{`(({ messages, thinkingLevel }) => [messages.length, thinkingLevel])(agent.buildSessionContext(` + entries + `))`, `[1,"high"]`},
		{`agent.buildContextEntries(` + entries + `, "a").map((e) => e.id)`, `["a"]`},
		{`agent.SessionManager.inMemory("/", {}, ` + entries + `).getTree()[0].children[0].entry.id`, `"b"`},
		{`agent.convertToLlm([{ role: "custom", customType: "t", content: "x", timestamp: 1 }])[0].role`, `"user"`},
		{`(async (order) => (await Promise.all([30, 0].map((ms) => agent.withFileMutationQueue("f", () => new Promise((done) => setTimeout(done, ms)).then(() => order.push(ms))))), order))([])`, `[30,0]`},
		{`ai.StringEnum(["a"], { description: "d" })`, `{"type":"string","enum":["a"],"description":"d"}`},
		{`['{"a": [1, {"b": "c\\u00', '{"a": 1, "b', '{"a": 1, "b":', '{"a": tr', "", '{"a": "\\'].map((text) => ai.parseStreamingJson(text))`, `[{"a":[1,{"b":"c"}]},{"a":1},{"a":1},{},{},{"a":""}]`},
		{`ai.parseJsonWithRepair('{"a": "\\d\n\\n"}')`, `{"a":"\\d\n\n"}`},
		{`ai.getCurrentSystemPrompt([{ role: "system", content: "a", sections: { s: "b" } }, { role: "user" }, { role: "system", content: "", sections: { s: "c" } }])`, `"a\n\nc"`},
		{`ai.calculateCost({ cost: { input: 2, output: 4 } }, { input: 1e6, output: 5e5 }).total`, `4`},
		{`[ai.isContextOverflow, ai.isRetryableAssistantError].map((is) => is({ stopReason: "error", errorMessage: "503 overloaded" }))`, `[false,true]`},
		{`ai.getSupportedThinkingLevels({ reasoning: false })`, `["off"]`},
		{`ai.getModel("anthropic", ai.getModels("anthropic")[0].id).api`, `"anthropic-messages"`},
		{`ai.uuidv7()[14]`, `"7"`},
		{`typeof agent.removedLongAgo`, `"undefined"`},
	}
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		var body strings.Builder
		for i, c := range cases {
			fmt.Fprintf(&body, "command(\"c%d\", () => %s);\n", i, c[0])
		}
		w := newWorld(t, runtime)
		w.extension("a", body.String())
		w.start()
		for i, c := range cases {
			w.expect(fmt.Sprintf("/c%d", i), c[1])
		}
	})
}

func TestComputedImportsResolveAsWrittenOnesDo(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime)
		w.write("agent/lib/typed.ts", `export default "typed" as string;`)
		w.write("agent/lib/built.mjs", `export { CONFIG_DIR_NAME as default } from "@earendil-works/pi-coding-agent";`)
		w.write("agent/node_modules/modern/package.json", `{"exports": {"import": "./index.mjs"}}`)
		w.write("agent/node_modules/modern/index.mjs", `export default "modern";`)
		w.extension("a", `command("load", (_, names) => Promise.all(names.split(" ").map(async (name) => (await import(name)).default)));`)
		w.start().expect("/load ../lib/typed.js ../lib/built.mjs modern", `["typed",".pi","modern"]`)
	})
}

func TestACaughtErrorNamesTheMissingFunctionAsTheSourceDoes(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime)
		w.write("agent/lib/made.mjs", `const inner = { tools: {} }; export default inner; export const nothing = undefined;`)
		w.write("agent/lib/user.mjs", `import Renamed, { nothing as absent } from "./made.mjs";
			export const calls = [() => { "é🙂"; return Renamed.tools.hook(1); }, () => absent()];`)
		w.extension("a", "const sample = `\n} catch (e) {\n`; command('sample', () => sample);\n"+
			`command("messages", async () => (await import("../lib/user.mjs")).calls.map((call) => { try { call(); } catch (error) { return error.message; } }));`)
		w.start().expect("/messages", `["Renamed.tools.hook is not a function","absent is not a function"]`)
		w.expect("/sample", `"\n} catch (e) {\n"`)
	})
}
