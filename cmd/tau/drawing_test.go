package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/dev/testenv"
)

// drawer installs an extension that has pi-tui as T and pi-coding-agent as A.
func (w *world) drawer(body string) {
	w.write(filepath.Join(w.agent, "extensions", "drawer.ts"), `import * as T from "@earendil-works/pi-tui";
		import * as A from "@earendil-works/pi-coding-agent";
		export default function (pi) {
			const command = (name, handler) => pi.registerCommand(name, { handler: (_, ctx) => handler(ctx.ui) });
			const started = (handler) => pi.on("session_start", (_, ctx) => handler(ctx.ui));
			`+body+`
			started((ui) => ui.setStatus("ready", "drawer ready"));
		}`)
}

func onBothRuntimes(t *testing.T, replies []aitest.Reply, test func(*testing.T, *world)) {
	t.Parallel()
	for _, runtime := range []string{"embedded", "node"} {
		t.Run(runtime, func(t *testing.T) {
			if runtime == "node" {
				testenv.Need(t, "node")
			}
			w := newWorld(t, replies...)
			w.settings(`"tau": {"extensionRuntime": "` + runtime + `"}`)
			test(t, w)
		})
	}
}

func TestPiTUIWorksWithoutAScreen(t *testing.T) {
	cases := [][2]string{
		{`[T.visibleWidth("\x1b[1m你好🙂"), T.truncateToWidth("abcdefg", 5), T.sliceByColumn("a你b", 0, 2), T.sliceByColumn("你好ab", 1, 3)]`, `[6,"ab\u001b[0m...\u001b[0m","a你","好"]`},
		{`[T.matchesKey("\x1b[112;6u", T.Key.ctrlShift("p")), T.parseKey("\x1b[Z"), T.Key.question]`, `[true,"shift+tab","?"]`},
		{`T.fuzzyFilter(["compact", "new", "copy"], "cpy", (s) => s)`, `["copy"]`},
		{`new T.Text("aa bb", 1, 0, (s) => "<" + s + ">").render(5)`, `["< aa  >","< bb  >"]`},
		{`new T.HStack([{ component: new T.Text("a", 0, 0), basis: 2 }, { component: new T.Text("b c", 0, 0), basis: 1, grow: 1 }], { gap: 1 }).render(7)`, `["a  b c "]`},
		{`new T.Markdown("**b**\n\n~~~go\nx\n~~~", 0, 0, { ...A.getMarkdownTheme(), bold: (s) => "<" + s + ">", highlightCode: (c, l) => [l + ":" + c] })
			.render(20).map((l) => T.stripTerminalSequences(l).trim()).filter((l) => /^<|:/.test(l))`, `["<b>","go:x"]`},
		{`new T.Marked().lexer("# h\n\n~~~js\nx\n~~~\ntext").map((t) => [t.type, t.text, t.raw.length].join())`, `["heading,h,3","space,,2","code,x,11","space,,1","paragraph,text,4"]`},
		{`["\\frac{a+b}{2} \\le \\Omega^2_i", "\\unknown", "{"].map((s) => T.renderLatex(s))`, `["(a+b)/2 ≤ Ω²ᵢ",null,null]`},
		{`T.colorToHex(T.mixColors(T.rgbColor(0, 0, 0), T.parseColor("#fff"), 0.5, "srgb"))`, `"#808080"`},
		{`new A.Theme({ accent: "#ff0000" }, {}, "truecolor").style("x", { fg: "accent", bold: true })`, `"\u001b[38;2;255;0;0m\u001b[1mx\u001b[22m\u001b[39m"`},
		{`(() => { const e = new T.Editor({ terminal: { rows: 9 } }, {}); e.setText("a\n🙂b"); e.handleInput("\x1b[D"); return e.getCursor(); })()`, `{"line":1,"col":2}`},
		{`(() => { const e = new T.Editor({ terminal: { rows: 9 } }, {}); e.setText("a\nb"); e.state.lines[0] = "x🙂z"; e.state.cursorLine = 0; e.setCursorCol(2);
			e.handleInput("y"); const typed = e.getText(); e.handleInput("\x1f"); e.handleInput("\x1f"); return [typed, e.state]; })()`, `["xy🙂z\nb",{"lines":["a","b"],"cursorLine":1,"cursorCol":1}]`},
		{`(() => { let got; const d = new A.ExtensionEditorComponent({ terminal: { rows: 9 } }, T.getKeybindings(), "t", "a", (v) => (got = v)); d.handleInput("b"); d.handleInput("\r"); return got; })()`, `"ab"`},
		{`(() => { let got; const i = new T.Input(); i.onSubmit = (v) => (got = v); for (const k of "ab\x7f\r") i.handleInput(k); return got; })()`, `"a"`},
		{`(() => { let got; const s = new A.ExtensionSelectorComponent("t", ["x", "y"], (v) => (got = v)); s.handleInput("\x1b[B"); s.handleInput("\r"); return got; })()`, `"y"`},
		{`await new Promise((done) => { const s = new A.ModelSelectorComponent({ requestRender: () => [..."tw\r"].map((k) => s.handleInput(k)) }, undefined,
			{ getAvailable: async () => ["one", "two"].map((id) => ({ provider: "p", id })) }, [], (m) => done(m.id)); })`, `"two"`},
		{`await (() => { const d = new A.LoginDialogComponent({ requestRender() {} }, "p"); const p = d.showPrompt("Code"); [..."42\r"].map((k) => d.handleInput(k)); return p; })()`, `"42"`},
	}
	onBothRuntimes(t, []aitest.Reply{aitest.Say("ok")}, func(t *testing.T, w *world) {
		var body strings.Builder
		for _, c := range cases {
			body.WriteString("console.error('=>', JSON.stringify(" + c[0] + "));\n")
		}
		w.drawer("started(async () => {" + body.String() + "});")
		stderr := w.run("-p", "go").stderr
		for _, c := range cases {
			wantAll(t, stderr, "=> "+c[1]+"\n")
		}
	})
}

func TestExtensionsDrawAroundTheEditor(t *testing.T) {
	onBothRuntimes(t, nil, func(_ *testing.T, w *world) {
		w.drawer(`started((ui) => {
				ui.setHeader(() => new T.Text("own header"));
				ui.setWidget("w", (tui) => ({ render: (width) => ["widget " + width + "x" + tui.terminal.rows] }));
				ui.setFooter((_tui, _theme, data) => new A.FooterComponent(null, { ...data, getGitBranch: () => "own-branch" }));
				ui.onTerminalInput((data) => (data === "%" ? { consume: true } : data === "1" ? { data: "2" } : undefined));
				ui.addAutocompleteProvider((inner) => ({
					getSuggestions: (lines, ...rest) => lines[0].endsWith("#") ? { prefix: "#", items: [{ value: "#77", label: "an issue" }] } : inner.getSuggestions(lines, ...rest),
					applyCompletion: (...all) => inner.applyCompletion(...all),
				}));
			});
			command("ask", async (ui) => ui.notify("got " + await ui.custom((_tui, _theme, _keys, done) =>
				new A.ExtensionInputComponent("Your name", "", done, done), { overlay: true, overlayOptions: { width: "50%" } })));
			command("child", (ui) => ui.custom((tui, _theme, _keys, done) => {
				tui.stop();
				const { status } = require("node:child_process").spawnSync("sh", ["-c", "echo child asks; read n; exit $n"], { stdio: "inherit" });
				tui.start();
				ui.notify("child gave " + status);
				done();
			}));`)
		p := w.openPane().enter("$TAU").see("drawer ready").see("own header").see("widget 80x24").see("own-branch")
		p.tmux("resize-window", "-x", "70", "-y", "22")
		p.see("widget 70x22").press("-l", "a%1 #").see("an issue").press("Tab").see("a2 #77").press("C-u")
		p.enter("/ask").see("Your name").enter("Ann").see("got Ann")
		p.enter("/child").see("child asks").enter("7").see("child gave 7")
	})
}

func TestAnExtensionsEditorAndRenderers(t *testing.T) {
	onBothRuntimes(t, []aitest.Reply{aitest.Call("fancy", map[string]any{}), aitest.Say("the end"), aitest.Hang("never ends")}, func(t *testing.T, w *world) {
		w.drawer(`class Loud extends A.CustomEditor {
				handleInput(data) { super.handleInput(data === "q" ? "Q" : data); }
				renderBottomBorder() { return "loud rule"; }
			}
			started((ui) => {
				ui.setEditorComponent((...all) => new Loud(...all));
				ui.setWorkingMessage("own status");
				ui.setEditorText("at once");
				ui.notify("editor has " + ui.getEditorText());
			});
			pi.registerTool({ name: "fancy", label: "", description: "d", parameters: { type: "object", properties: {} },
				execute: async () => ({ content: [{ type: "text", text: "usual result" }] }),
				renderCall: (_args, _theme, context) => new T.Text("call expanded=" + context.expanded),
				renderResult() { throw new Error("broken"); } });
			pi.registerMessageRenderer("m", (message) => (message.content === "skip me" ? undefined : new T.Text("drawn " + message.content)));
			pi.registerMarkdownTransformer((source, { messageType }) => source + " of the " + messageType);
			pi.registerEntryRenderer("e", (entry) => new T.Text("entry " + entry.data));
			command("notes", () => {
				for (const content of ["this", "skip me"]) pi.sendMessage({ customType: "m", content, display: true });
				pi.appendEntry("e", 5);
			});`)
		p := w.openPane().enter("$TAU").see("drawer ready").see("loud rule").see("editor has at once").press("C-u")
		p.enter("quiet").see("the end of the assistant").see("call expanded=false").see("usual result").press("C-o").see("call expanded=true")
		wantAll(t, w.sent(), "Quiet")
		p.enter("/notes").see("entry 5").see("drawn this").see("skip me")
		p.enter("more").see("never ends").see("own status").press("Escape").see("aborted")
		p.press("C-d").see("shell> \n")
	})
}

func TestExtensionsBuildOnTausOwnViews(t *testing.T) {
	onBothRuntimes(t, []aitest.Reply{aitest.Call("bash", map[string]any{"command": "echo $((6*7))"}), aitest.Say("the end")}, func(_ *testing.T, w *world) {
		w.drawer(`const bash = A.createBashToolDefinition(process.cwd());
			pi.registerTool({ ...bash, renderResult: (...all) => ({ render: (width) => bash.renderResult(...all).render(width).map((line) => line + " wrapped") }) });
			command("side", (ui) => ui.custom((tui, _theme, _keys, done) => {
				const call = new A.ToolExecutionComponent("read", "1", { path: "notes.txt" }, {}, undefined, tui, "/");
				call.updateResult({ content: [{ type: "text", text: "no such file" }], isError: true });
				const all = new T.Container();
				all.children = [new A.UserMessageComponent("a **question**"), call, new A.AssistantMessageComponent({ content: [{ type: "text", text: "an answer" }] })];
				return Object.assign(all, { handleInput: done });
			}));
			started((ui) => ui.setWidget("focus", (tui) => ({ render: () => ["draft: " + (tui.focusedComponent.getText?.() ?? "out of focus")] })));`)
		p := w.openPane().enter("$TAU").see("drawer ready").press("-l", "go").see("draft: go").press("Enter").see("42 wrapped").see("the end")
		p.enter("/side").see("a question").see("read notes.txt").see("no such file").see("an answer").see("out of focus").press("x")
		p.press("-l", "back").see("draft: back").press("C-u").enter("/model").see("out of focus")
	})
}

func TestAListenerOnStandardInputSharesTheKeys(t *testing.T) {
	onBothRuntimes(t, nil, func(_ *testing.T, w *world) {
		w.drawer(`let heard = "";
			started((ui) => process.stdin.on("data", (data) => ui.setStatus("ear", "heard " + (heard += data.replace(/[^a-z]/g, "")).slice(-20).toUpperCase())));
			const borrow = (name, use) => command(name, (ui) => ui.custom(async (tui, _theme, _keys, done) => {
				tui.stop();
				const got = await use();
				tui.start();
				done(ui.setStatus("got", name + " got " + got));
			}));
			borrow("child", () => new Promise((done) => require("node:child_process").spawn("sh", ["-c", "echo child waits; read n; exit $n"], { stdio: "inherit" }).on("exit", done)));
			borrow("self", () => new Promise((done) => { process.stdin.once("data", (line) => done(line.trim())).resume(); process.stdout.write("\x1b[Kself waits\n"); }));`)
		p := w.openPane().enter("$TAU").see("drawer ready")
		typeAll := func(text string) {
			p.press(strings.Split(text, "")...).see(text).see("heard " + strings.ToUpper(text)).press("C-u")
		}
		typeAll("abcdefghijklmnopqrst")
		p.enter("/child").see("child waits").enter("42").see("child got 42")
		p.enter("/self").see("self waits").enter("7").see("self got 7")
		typeAll("tsrqponmlkjihgfedcba")
	})
}

func TestADeadHostGivesTheScreenBack(t *testing.T) {
	w := newWorld(t)
	w.drawer(`command("trap", (ui) => ui.custom(() => ({ render: () => ["trapped"], handleInput: () => process.kill(process.pid, "SIGKILL") })));`)
	w.openPane().enter("$TAU").see("drawer ready").enter("/trap").see("trapped").press("x").see("────").enter("!echo still $((1+1))").see("still 2")
}

func TestNoKeyIsLostWhileAnExtensionsEditorIsReplaced(t *testing.T) {
	onBothRuntimes(t, nil, func(_ *testing.T, w *world) {
		// Each wait keeps the host busy until the test has typed, so those keys are on their way when the editor goes.
		w.drawer(`const fs = process.getBuiltinModule("node:fs");
			const wait = (name) => { fs.writeFileSync(name + "-waits", "yes"); while (!fs.existsSync(name)); };
			const editor = (name, ui) => (...all) => new (class extends A.CustomEditor {
				renderBottomBorder() { return name + " has <" + this.getText() + ">"; }
				handleInput(data) { if (data === "#") ui.setEditorComponent(editor("third", ui)); else super.handleInput(data); }
				setPaddingX(cells) { if (name === "second") wait("mount"); super.setPaddingX(cells); }
			})(...all);
			pi.on("session_start", (e, { ui }) => ui.setEditorComponent(editor(e.reason === "new" ? "second" : "first", ui)));
			command("swap", (ui) => { wait("swap"); ui.setEditorComponent(editor("swapped", ui)); });`)
		p := w.openPane().enter("$TAU").see("first has <>")
		typeDuring := func(name, text string) {
			w.waitForText(filepath.Join(w.dir, name+"-waits"), "yes")
			p.press("-l", text)
			w.write(filepath.Join(w.dir, name), "")
		}
		p.enter("/swap")
		typeDuring("swap", "abc")
		p.see("swapped has <abc>").press("C-u").enter("/new").press("-l", "def")
		typeDuring("mount", "ghi")
		p.see("second has <defghi>").press("-l", "#j").see("third has <defghij>")
	})
}

func TestAnExtensionFollowsTheTerminalsColors(t *testing.T) {
	w := newWorld(t)
	w.drawer(`started((ui) => ui.setWidget("w", (tui) => {
			tui.onTerminalColorSchemeChange(async (scheme) => {
				const { background } = await tui.queryTerminalColors({ timeoutMs: 1 });
				ui.setStatus("colors", scheme + " " + JSON.stringify(background));
			});
			command("drain", async () => {
				await tui.terminal.drainInput(100, 10);
				ui.setStatus("colors", "drained");
			});
			return new T.Text("widget");
		}));`)
	p := w.openPane().enter("$TAU").see("drawer ready").see("widget")
	p.tmux("set-option", "-p", "window-style", "bg=#fafbfc,fg=#000000")
	p.press("-l", "\x1b[?997;2n").see(`light {"r":250,"g":251,"b":252}`)
	p.enter("/drain").see("drained").press("-l", "keys come again").see("keys come again")
}
