package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
)

const shaper = `
pi.on("before_agent_start", (e) => ({ systemPrompt: e.systemPrompt + "\nprompt-secret", message: { customType: "note", content: "added note", display: false } }));
pi.on("context", (e) => ({ messages: [{ role: "user", content: "context-secret", timestamp: Date.now() }, ...e.messages] }));
pi.on("before_provider_request", (e) => ({ ...e.payload, temperature: 0.25 }));
pi.on("tool_call", (e) => { if (e.input.command === "forbidden") return { block: true, reason: "house rule" }; e.input.command += " rewritten"; });`

// lineWith returns the first line of text that holds part.
func lineWith(text, part string) string {
	for line := range strings.Lines(text) {
		if strings.Contains(line, part) {
			return line
		}
	}
	return "(no line with " + part + ")"
}

func TestContextNamesWhoAddedWhat(t *testing.T) {
	w := newWorld(t)
	w.write("AGENTS.md", "use tabs")
	w.write(filepath.Join(w.agent, "skills/deploy/SKILL.md"), "---\nname: deploy\ndescription: ships\n---\n")
	w.extension("shaper", shaper)
	w.extension("pruner", `pi.on("context", (e) => ({ messages: e.messages.filter((m) => m.role !== "assistant") }));
		pi.on("before_agent_start", () => { pi.appendEntry("seen", {}); });`)
	w.run("first")
	stored := w.read(w.sessions()[0])
	report := w.run("context", "-c", "second").stdout
	for part, source := range map[string]string{
		"file ": "AGENTS.md", "skill ": "deploy/SKILL.md", " prompt ": "added by ~/.pi/agent/extensions/shaper.ts",
		"context-secret": "shaper.ts", "[assistant] done": "removed by ~/.pi/agent/extensions/pruner.ts", "[user] second": "this input", "temperature": "shaper.ts",
	} {
		wantAll(t, lineWith(report, part), filepath.FromSlash(source))
	}
	shown := w.run("context", "--request", "-c", "second").stdout
	if len(w.model.Requests()) != 1 || w.read(w.sessions()[0]) != stored {
		t.Error("looking had an effect")
	}
	if w.run("-c", "second"); shown != w.sent()+"\n" {
		t.Errorf("shown: %s\nsent:  %s", shown, w.sent())
	}
}

func TestContextPointsAtWhereTheCacheBreaks(t *testing.T) {
	w := newWorld(t)
	w.write("AGENTS.md", "use tabs")
	w.run("first")
	wantNone(t, w.run("context", "-c").stdout, "cache", "\n>")
	wantAll(t, w.run("context", "-c", "--model", "two").stdout, "went to mock/one")
	w.write("AGENTS.md", "use spaces")
	wantAll(t, lineWith(w.run("context", "-c").stdout, "> "), "AGENTS.md")
	w.run("-c", "second")
	wantAll(t, w.run("context", "-c").stdout, "The last request missed the cache", "at the file AGENTS.md")
}

func TestLockIsPortableAndNamesDrift(t *testing.T) {
	w := newWorld(t)
	wantAll(t, w.fail("lock", "--check"), "no .pi/tau.lock")
	w.write("AGENTS.md", "one\ntwo\n")
	w.write(".pi/skills/deploy/SKILL.md", "---\nname: deploy\ndescription: ships\n---\n")
	w.write(".pi/skills/deploy/ship.sh", "true")
	w.write(".pi/prompts/review.md", "Review $1")
	w.write(".pi/extensions/gate/index.ts", `import { rule } from "./rule.js"; export default () => { void rule; };`)
	w.write(".pi/extensions/gate/rule.ts", `export const rule = 1;`)
	w.run("lock", "--approve")
	wantNone(t, w.read(".pi/tau.lock"), w.home, w.dir, "127.0.0.1")

	moved := filepath.Join(filepath.Dir(w.dir), "another checkout")
	if err := os.Rename(w.dir, moved); err != nil {
		t.Fatal(err)
	}
	w.dir = moved
	w.write("AGENTS.md", "\ufeffone\r\ntwo\r\n")
	w.write(".pi/tau.lock", strings.ReplaceAll(w.read(".pi/tau.lock"), "\n", "\r\n"))
	w.run("lock", "--check", "--approve")
	wantNone(t, w.run("--approve", "go").stderr, "drift")

	w.write(".pi/skills/deploy/ship.sh", "false")
	w.write(".pi/extensions/gate/rule.ts", `export const rule = 2;`)
	w.write(".pi/prompts/new.md", "x")
	wantAll(t, w.fail("lock", "--check", "--approve", "--model", "two", "-xt", "bash"), "skill deploy changed", "extension .pi/extensions/gate/index.ts changed",
		"template new was added", "tool bash was removed", "model id changed from mock/one to mock/two")
	if warning := w.run("--approve", "go").stderr; strings.Count(warning, "\n") != 1 || !strings.Contains(warning, "skill deploy changed") {
		t.Errorf("the start said %q", warning)
	}
}

func TestReplayFollowsCompactionBranchesAndModels(t *testing.T) {
	long := strings.Repeat(" word", 50)
	w := newWorld(t, aitest.Call("bash", `{"command":"echo x >> effects"}`), aitest.Fail("500 boom"))
	w.settings(`"compaction":{"keepRecentTokens":10}`)
	w.write(filepath.Join(w.agent, "prompts/review.md"), "Review $1 well")
	w.extension("tree", `pi.registerCommand("back", { handler: (_, ctx) => ctx.navigateTree(ctx.sessionManager.getEntries().find((e) => e.message?.role === "toolResult").id) });`)
	byModel := `pi.on("before_agent_start", (e, ctx) => ctx.model.id === "two" ? { systemPrompt: e.systemPrompt + "\nWORDS" } : undefined);`
	w.extension("by-model", strings.Replace(byModel, "WORDS", "for two", 1))
	c := w.rpc()
	c.prompt("alpha" + long)
	c.prompt("beta" + long)
	wantAll(t, c.ask("compact"), `"success":true`)
	c.prompt("/review it")
	c.ask("prompt", `"message":"/back"`)
	c.ask("set_model", `"provider":"mock","modelId":"two"`)
	c.prompt("on a branch")
	c.close()
	requests, file := len(w.model.Requests()), w.sessions()[0]

	wantAll(t, w.run("replay", file).stdout, "Requests compared: 6. Tool calls compared: 1.")
	w.extension("by-model", strings.Replace(byModel, "WORDS", "for the second", 1))
	wantAll(t, w.fail("replay", file), "the system prompt of request 6", "+for the second")
	w.run("replay", "--ignore-prompt", file)
	w.write(filepath.Join(w.agent, "prompts/review.md"), "Review $1 badly")
	wantAll(t, w.fail("replay", file), "/review", "-Review it well", "+Review it badly")
	if len(w.model.Requests()) != requests || w.read("effects") != "x\n" || len(w.sessions()) != 1 {
		t.Error("a replay had an effect")
	}
}

func TestReplayFindsEachChangeInAnExtension(t *testing.T) {
	w := newWorld(t, aitest.Call("bash", `{"command":"forbidden"}`), aitest.Call("bash", `{"command":"echo"}`))
	w.extension("shaper", shaper)
	w.run("go")
	file := w.sessions()[0]
	wantNone(t, w.read(file), "prompt-secret", "context-secret")
	w.run("replay", file)
	for _, c := range [][3]string{
		{"context-secret", "other context", "the messages of request 1"},
		{"added note", "other note", "what extensions add"},
		{"0.25", "0.5", "+temperature: 0.5"},
		{"house rule", "other rule", "-blocked: house rule"},
		{"rewritten", "otherwise", `echo otherwise`},
	} {
		w.extension("shaper", strings.Replace(shaper, c[0], c[1], 1))
		wantAll(t, w.fail("replay", file), c[1], c[2])
	}
}

func TestReplayGivesGatesTheRecordedAnswers(t *testing.T) {
	w := newWorld(t, aitest.Call("bash", `{"command":"echo 1"}`), aitest.Call("bash", `{"command":"echo 2"}`))
	w.extension("ask", `pi.on("tool_call", async (e, ctx) => (await ctx.ui.confirm("Sure?", e.input.command)) ? undefined : { block: true });`)
	c := w.rpc()
	c.ask("prompt", `"message":"go"`)
	for _, answer := range []string{"true", "false"} {
		_, id, _ := strings.Cut(c.until(`"method":"confirm"`), `"id":`)
		c.send(`{"type":"extension_ui_response","confirmed":` + answer + `,"id":` + id[:strings.Index(id, ",")] + `}`)
	}
	c.until("agent_settled")
	c.close()
	wantAll(t, w.run("replay", w.sessions()[0]).stdout, "Tool calls compared: 2.")
}

func TestLookingLetsNoExtensionStartARun(t *testing.T) {
	w := newWorld(t)
	w.run("first")
	w.extension("eager", `pi.on("session_start", () => { pi.sendUserMessage("at the start"); });
		pi.on("before_agent_start", () => { pi.sendUserMessage("meanwhile", { deliverAs: "followUp" }); });`)
	wantNone(t, w.run("context", "-c", "second").stdout, "at the start", "meanwhile")
	w.run("lock")
	w.run("replay", w.sessions()[0])
	if len(w.model.Requests()) != 1 {
		t.Errorf("%d requests", len(w.model.Requests()))
	}
}

func TestReplayTakesUpToolsThatACommandPicked(t *testing.T) {
	w := newWorld(t)
	w.extension("pick", `pi.registerCommand("pick", { handler: () => pi.setActiveTools(["read", "ls"]) });`)
	w.run("first", "/pick", "second")
	wantAll(t, w.run("replay", w.sessions()[0]).stdout, "Requests compared: 2.")
	wantAll(t, w.fail("replay", "-xt", "ls", w.sessions()[0]), "request 2")
}

func TestReplayNamesTheCommandsThatItDidNotRun(t *testing.T) {
	w := newWorld(t)
	w.extension("mood", `let mood = ""; pi.registerCommand("mood", { handler: (text) => { mood = text; } });
		pi.on("before_agent_start", (e) => ({ systemPrompt: e.systemPrompt + mood }));`)
	w.run("first", "/mood secret", "second")
	wantAll(t, w.fail("replay", w.sessions()[0]), "request 2", "is missing: /mood")
	wantNone(t, w.read(w.sessions()[0]), "secret")
}
