package codemode_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/ext/bundled/codemode"
)

// run has the model run each script in a session with these settings, and returns the session and the results.
func run(t *testing.T, settings string, other harness.ExtensionFunc, scripts ...string) (*harness.Session, []*ai.ToolResultMessage) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CACHE_HOME", dir)
	testenv.WriteFiles(t, dir, map[string]string{"settings.json": `{"defaultTools": ["+codemode"]` + settings + `}`})
	var replies []aitest.Reply
	for _, code := range scripts {
		replies = append(replies, aitest.Call("codemode", map[string]string{"code": code}))
	}
	session, err := harness.Open(t.Context(), harness.Options{
		Dir: dir, AgentDir: dir, Ephemeral: true, FixedModel: aitest.Model(), Provider: aitest.NewProvider(append(replies, aitest.Say("done"))...),
		Extensions: []harness.Extension{other, harness.ExtensionFunc(codemode.Load)},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close(context.Background()) })
	if _, err := session.Prompt(t.Context(), "go"); err != nil {
		t.Fatal(err)
	}
	var results []*ai.ToolResultMessage
	for _, message := range session.Store().Context().Messages {
		if result, ok := message.(*ai.ToolResultMessage); ok {
			results = append(results, result)
		}
	}
	return session, results
}

func nothing(context.Context, *harness.API) error { return nil }

// A trial is a script, whether it fails, and a pattern for all of its result after the heading.
type trial struct {
	code  string
	fails bool
	want  string
}

const succeeds, fails = false, true

func try(t *testing.T, other harness.ExtensionFunc, trials ...trial) {
	t.Helper()
	var scripts []string
	for _, each := range trials {
		scripts = append(scripts, each.code)
	}
	_, results := run(t, "", other, scripts...)
	for i, each := range trials {
		got := results[i].Content.Text()
		pattern := regexp.MustCompile(`(?s)^(Script \w+\nWall time [\d.]+ seconds\nOutput:\n\n?)?` + each.want + `$`)
		if !pattern.MatchString(got) || results[i].IsError != each.fails {
			t.Errorf("%s\ngave (failed: %t):\n%.1500s\nwant:\n%s", each.code, results[i].IsError, got, each.want)
		}
	}
}

func TestOutput(t *testing.T) {
	try(t, nothing,
		trial{`return 1 + 1`, succeeds, `2`},
		trial{`let a // nothing`, succeeds, ``},
		trial{`text("a"); console.warn("x", {a: 1}, undefined); return [5n]`, succeeds,
			`==> text 1/2 <==\na\n==> text 2/2 <==\n\["5"\]\n<console_output>\nx \{"a":1\} undefined\n</console_output>`},
		trial{`try { exit() } catch { text("caught") } finally { text("finally") }`, succeeds, ``},
		trial{"text('before')\nfoo.bar()", fails, `before\nScript error:\nReferenceError: .*foo.*codemode.js:2:\d+\)\n\nIt called no tool.`},
		trial{`return (`, fails, `Script error:\nSyntaxError.*`},
		trial{`return "\ud83d" + "é"`, succeeds, `\x{FFFD}é`},
		trial{`await models.classify()`, fails, `.*no image or decision models.*`},
		trial{"```js\n1\n```", fails, `.*without a code fence`},
		trial{"1\n// @options: {}", fails, `.*is on line 2`},
		trial{`// @options: {"x": 1}`, fails, `.*not x`},
	)
}

func TestAScriptReachesNothingAndIsBounded(t *testing.T) {
	try(t, nothing,
		trial{`return [typeof fetch, typeof setTimeout, typeof process, typeof require, typeof std, typeof os, typeof boot, typeof Atomics].join()`,
			succeeds, `(undefined,){7}undefined`},
		trial{`await import("fs")`, fails, `.*could not load module.*`},
		trial{`await new Promise(() => {})`, fails, `.*can never settle.*`},
		trial{"// @options: {\"timeout_ms\": 50}\nfor (;;) try { for (;;); } catch {}", fails, `.*timed out after 50 ms.*`},
		trial{"// @options: {\"timeout_ms\": 50}\n/(a*)*b/.test('a'.repeat(99))", fails, `.*timed out.*`},
		trial{"// @options: {\"timeout_ms\": 50}\nawait tools.bash({command: 'sleep 600'})", fails, `.*timed out.*`},
		trial{`const all = []; for (;;) all.push(new Uint8Array(1 << 24))`, fails, `.*out of memory.*`},
		trial{`(function f() { f() })()`, fails, `.*stack overflow.*`},
		trial{`JSON.parse("[".repeat(1e7))`, fails, `.*stack overflow.*`},
		trial{`for (;;) try { text("x".repeat(1 << 20)) } catch {}`, fails, `.*printed more than.*`},
		trial{`await tools.codemode({code: "1"})`, fails, `.*tools.codemode does not exist.*`},
	)
}

func TestCallsPassTheGates(t *testing.T) {
	gate := func(_ context.Context, api *harness.API) error {
		harness.On(api, func(_ context.Context, call *hook.ToolCall) error {
			call.Block, call.Reason = call.ParentToolCallID != "" && strings.Contains(string(call.Input), "secret"), "not that one"
			return nil
		})
		return nil
	}
	try(t, gate,
		trial{`const { output, exit_code } = await tools.Bash({command: "echo hi; exit 3"}); return [output, exit_code]`, succeeds, `\["hi\\n",3\]`},
		trial{`await tools.write({path: "secret", content: ""})`, fails, `.*Error: not that one.*not undone: write \(error\)`},
		trial{`return (await Promise.allSettled([tools.read({}), tools.bash({command: "ls sec*"})])).map((r) => r.value?.exit_code > 0 || r.status)`,
			succeeds, `\["rejected",true\]`},
		trial{`const keys = Array.from({length: 50}, (_, i) => "<" + i + ">");
			await tools.write({path: "f", content: keys.join("")});
			await Promise.all(keys.map((oldText) => tools.edit({path: "f", edits: [{oldText, newText: "x"}]})));
			return await tools.read({path: "f"})`, succeeds, `x{50}`},
		trial{`await Promise.all([tools.bash({command: "until [ -e met ]; do sleep 0.01; done"}), tools.bash({command: "touch met"})])`, succeeds, ``},
		trial{`tools.bash({command: "sleep 600"}); return [Object.keys(tools), "read" in tools, "grep" in tools]`, succeeds, `\[\["read","bash","edit","write"\],true,false\]`},
	)
}

func TestTheStoreKeepsOnlyWhatSucceeded(t *testing.T) {
	try(t, nothing,
		trial{`store("a", {n: 1}); store("b", 2); store("__proto__", 3)`, succeeds, ``},
		trial{`store("a", "lost"); throw new Error("no")`, fails, `.*`},
		trial{`store("b", undefined); store("big", "x".repeat(262144))`, fails, `.*262144 characters.*`},
		trial{`for (const key of "12345") store(key, "x".repeat(250000))`, fails, `.*1048576 in all.*`},
		trial{`const b = load("b"); store("b", undefined); return [load("a"), b, load("__proto__")]`, succeeds, `\[\{"n":1\},2,3\]`},
		trial{`return typeof load("b")`, succeeds, `undefined`},
	)
}

func TestSavedOutputIsMasked(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "sk-made-up-4f9a1c7e2b8d6035")
	_, results := run(t, "", nothing, "// @options: {\"max_output_tokens\": 10}\nreturn 'sk-made-up-' + '4f9a1c7e2b8d6035' + 'x'.repeat(99)")
	text := results[0].Content.Text()
	saved, err := os.ReadFile(regexp.MustCompile(`saved in (.*)\]`).FindStringSubmatch(text)[1])
	if err != nil || strings.Contains(text+string(saved), "4f9a1c") {
		t.Errorf("got %q and %q, %v", text, saved, err)
	}
}

func TestLongOutputAndImagesAreSaved(t *testing.T) {
	const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
	_, results := run(t, "", nothing,
		"// @options: {\"max_output_tokens\": 5}\nreturn 'start' + 'é'.repeat(99) + 'end'",
		`image("data:image/png;base64,`+pixel+`"); text("after")`, `image({image_url: "https://example.test/a.png"})`)
	match := regexp.MustCompile(`starté+\n\[.* saved in (.*)\]\né+end$`).FindStringSubmatch(results[0].Content.Text())
	if match == nil {
		t.Fatal(results[0].Content.Text())
	}
	if saved, _ := os.ReadFile(match[1]); string(saved) != "start"+strings.Repeat("é", 99)+"end" {
		t.Errorf("saved %q", saved)
	}
	content := results[1].Content
	path := regexp.MustCompile(`saved in (.*)\]`).FindStringSubmatch(content.Text())
	if _, isImage := content[1].(ai.Image); len(content) != 3 || !isImage || filepath.Ext(path[1]) != ".png" || !results[2].IsError {
		t.Errorf("got %v and %v", content, results[2].Content)
	}
}

// lab has a tool for scripts, a namespace whose tool comes once it is waited for, and one that fails.
func lab(_ context.Context, api *harness.API) error {
	register := func(name, schema, metadata string, exposure harness.Exposure) {
		echo := func(_ context.Context, call agent.Call) (agent.Result, error) {
			return agent.Result{Content: ai.TextContents("ran"), StructuredContent: call.Arguments}, nil
		}
		api.RegisterTool(harness.Tool{
			Tool:     agent.Tool{Tool: ai.Tool{Name: name, Description: "Weighs a sample. Slowly.", Parameters: []byte(schema)}, Execute: echo},
			Exposure: exposure, Metadata: []byte(metadata),
		})
	}
	register("tree-walk", `{"type":"object","properties":{"left":{"$ref":"#"},"right":{"$ref":"#"}}}`, `{}`, harness.ExposeCodemode)
	api.RegisterNamespace(harness.Namespace{Name: "mcp__my_lab", Description: "Scales", Wait: func(ctx context.Context) error {
		if ctx.Err() == nil {
			register("mcp__my_lab__weigh",
				`{"type":"object","properties":{"id":{"type":"integer","description":"Its number"},"as":{"type":"array","items":{"enum":["g","kg"]}}},"required":["id"]}`,
				`{"namespace":{"name":"mcp__my_lab","description":"Scales","instructions":"Tare first."},"outputSchema":{"type":"object"}}`, harness.ExposeDeferred)
		}
		return ctx.Err()
	}})
	api.RegisterNamespace(harness.Namespace{Name: "down", Wait: func(context.Context) error { return errors.New("no power") }})
	return nil
}

func TestFindingAndWaitingForTools(t *testing.T) {
	signature := regexp.QuoteMeta(`tools.mcp__my_lab__weigh(args: { id: number /* Its number */; as?: Array<"g" | "kg"> }): Promise<Record<string, unknown>>;`)
	try(t, lab,
		trial{`return (await searchTools("weigh")).map((tool) => tool.name)`, succeeds, `\["tree_walk"\].*mcp__my_lab is still connecting.*`},
		trial{`return [await tools.MCP.MyLab.Weigh({id: 1}), await tools.tree_walk()]`, succeeds, `\[\{"id":1\},"ran"\]`},
		trial{`await tools.down.run()`, fails, `.*down is not available: no power.*`},
		trial{`return await api("my-lab")`, succeeds, `// mcp__my_lab: Scales\n// Tare first.\n// Weighs a sample. …\n` + signature + `.*`},
		trial{`return await api("weigh", "my_lab.weigh")`, succeeds, `(// Weighs a sample. Slowly.\n` + signature + `\n\n){2}.*`},
		trial{`return await api({query: "scales", limit: 1})`, succeeds, `// The best matches for "scales"\n[^\n]*\n` + signature + `.*`},
		trial{`return [(await describeNamespace("my_lab")).tools, await describeTool("none"), (await describeTool("tree-walk")).length < 20000, ALL_TOOLS.length]`,
			succeeds, `\[\["mcp__my_lab__weigh"\],null,true,6\]`},
	)
}

func TestSettingsDecideWhatThePromptDeclares(t *testing.T) {
	for _, c := range []struct{ settings, declared, has, lacks string }{
		{`{}`, "read bash edit write codemode", "describes: tree_walk", "tools.tree_walk("},
		{`{"inlineBudget": 5000}`, "read bash edit write codemode", "tools.tree_walk(", "tools.bash("},
		{`{"mode": "only"}`, "codemode", "tools.bash(args: { command: string", "tools.tree_walk("},
	} {
		session, results := run(t, `, "codemode": `+c.settings, lab, `return (await tools.bash({command: "echo ok"})).output`)
		system := ai.CurrentSystem(session.Store().Context().Messages)
		var names []string
		for _, tool := range system.ToolsAdded {
			names = append(names, tool.Name)
		}
		text := fmt.Sprint(system.Sections)
		if strings.Join(names, " ") != c.declared || !strings.Contains(text, c.has) || strings.Contains(text, c.lacks) ||
			!strings.Contains(text, "- mcp__my_lab: Scales") || !strings.HasSuffix(results[0].Content.Text(), "ok\n") {
			t.Errorf("%s declares %v, with the prompt:\n%s", c.settings, names, text)
		}
	}
}
