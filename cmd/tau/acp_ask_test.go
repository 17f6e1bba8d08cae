package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
)

const acpForms = `"elicitation":{"form":{}}`

func TestACPTiesAGatesQuestionToItsCall(t *testing.T) {
	w := newWorld(t, aitest.Reply{Content: ai.Contents{
		aitest.ToolCall("write", `{"path":"a","content":"x"}`), aitest.ToolCall("write", `{"path":"b","content":"x"}`), aitest.ToolCall("interview", `{}`),
	}})
	w.extension("gate", `pi.on("tool_call", async ({ toolName, input }, ctx) => {
			if (toolName === "write" && await ctx.ui.select("Write " + input.path + "?", ["No limits, go", "Go"]) === undefined) return { block: true };
		});
		pi.registerTool({ name: "interview", label: "", description: "Asks", parameters: { type: "object", properties: {} },
			execute: async (_id, _args, _signal, _update, ctx) => ({ content: [{ type: "text", text: "chose " + await ctx.ui.select("Colour?", ["red", "blue"]) }] }) });`)
	e := w.acpEditor(acpForms).inProject()
	e.answer = func(request acpMessage) string {
		if request.Method == "elicitation/create" {
			return `{"action":"accept","content":{"answer":"blue"}}`
		} else if strings.Contains(string(request.Params), "Write a?") {
			return picking("reject_once")(request)
		}
		return picking("Go")(request)
	}
	e.prompt("go", "end_turn")
	e.expect("Write a?", `"toolCallId":"call_1_0"`, `"type":"diff"`)
	e.expect("Write b?", `"toolCallId":"call_1_1"`)
	if _, err := os.Stat(filepath.Join(w.dir, "a")); err == nil || w.read("b") != "x" {
		t.Error("the refused file was written")
	}
	wantNone(t, e.sent("session/request_permission"), "Colour?") // A tool that runs is no gate.
	wantAll(t, w.sent(), "chose blue")
}

func TestACPOffersEveryAnswerOfThePermissionGate(t *testing.T) {
	remove := aitest.Call("bash", `{"command":"rm -rf kept"}`)
	w := newWorld(t, remove, aitest.Say("Very well."), remove, remove)
	kept := w.write("kept/f", "")
	e := w.acpEditor(acpForms, "-e", "builtin:permission-gate").inProject()
	e.answer = func(request acpMessage) string {
		if request.Method == "elicitation/create" {
			return `{"action":"accept","content":{"answer":"it is my thesis"}}`
		}
		return picking("No, and tell the model why")(request)
	}
	e.prompt("go", "end_turn")
	w.read(kept)
	wantAll(t, w.sent(), "it is my thesis")

	e.seen, e.answer = nil, picking("allow_always")
	e.prompt("now you may", "end_turn")
	if _, err := os.Stat(kept); err == nil || strings.Count(e.sent("session/request_permission"), "\n") != 1 {
		t.Errorf("the file is there (%v), or Tau asked again:\n%s", err, e.sent("session/request_permission"))
	}
}

func TestACPDialogsWithoutForms(t *testing.T) {
	w := newWorld(t)
	w.extension("asks", `pi.registerCommand("asks", { handler: async (_, { ui }) => {
		ui.notify(JSON.stringify({ sure: await ui.confirm("Sure?", "Really"), name: await ui.input("Your name?") ?? "nobody" }));
	} });`)
	e := w.acpEditor("").inProject()
	e.answer = picking("allow_once")
	e.prompt("/asks", "end_turn")
	wantAll(t, e.said(), `"Your name?" went unanswered: this editor offers no way to type`, `{"sure":true,"name":"nobody"}`)

	e = w.acpEditor(acpForms + `,"session":{"notices":{}}`).inProject()
	e.answer = func(acpMessage) string { return `{"action":"decline"}` }
	e.prompt("/asks", "end_turn")
	e.expect(`"notice"`, `\"sure\":false`)
}

func TestACPAsksForTrustOnceTheEditorKnowsTheSession(t *testing.T) {
	w := newWorld(t)
	w.write(".pi/prompts/greet.md", "Greet $1 warmly")
	for _, answer := range [][2]string{{"not now", "/greet Ada"}, {"once", "Greet Ada warmly"}} {
		e := w.acpEditor(acpForms).inProject() // Until this returns, a request fails the test.
		e.answer = func(acpMessage) string { return `{"action":"accept","content":{"answer":"` + answer[0] + `"}}` }
		e.prompt("/greet Ada", "end_turn")
		wantAll(t, e.sent("elicitation/create"), "Trust this project?", "greet.md")
		wantAll(t, w.sent(), answer[1])
	}
}

func TestACPApprovingEverythingTrustsNoProject(t *testing.T) {
	w := newWorld(t)
	w.write(".pi/prompts/greet.md", "Greet $1 warmly")
	e := w.acpEditor("").inProject()
	e.answer = picking("allow_once")
	e.prompt("/greet Ada", "end_turn")
	wantNone(t, w.sent(), "warmly")
	e.expect("not trusted", "/trust")
	e.prompt("/trust", "end_turn")
	e.prompt("/greet Ada", "end_turn")
	wantAll(t, w.sent(), "Greet Ada warmly")
}

func TestACPKeepsWhatFollowsAnAnswerInTheTurn(t *testing.T) {
	w := newWorld(t, aitest.Say("first"), aitest.Say("second"), aitest.Say("third"))
	w.write(filepath.Join(w.agent, "extensions", "again.ts"), `export default (pi) => {
		let runs = 0;
		pi.on("input", () => new Promise((resolve) => setTimeout(resolve, 400)));
		pi.on("agent_settled", (_event, { ui }) => {
			if (++runs < 3) void ui.confirm("Again?", "").then(() => ui.confirm("Sure?", "")).then(() => pi.sendUserMessage("again"));
		});
	}`)
	e := w.acpEditor("").inProject()
	e.answer = picking("Yes")
	e.prompt("go", "end_turn")
	wantAll(t, e.text("agent_message_chunk"), "third")
}

func TestACPPlanMode(t *testing.T) {
	write := aitest.Call("write", `{"path":"f","content":"x"}`)
	w := newWorld(t, aitest.Say("What colour?"), aitest.Say("1. Write f.\n2. Check it."), write, aitest.Say("Carried out."))
	e := w.acpEditor("").inProject()
	e.call("session/set_mode", `{SESSION,"modeId":"plan"}`)
	e.prompt("go", "end_turn")
	wantAll(t, w.sent(), "You are planning")
	wantNone(t, w.sent(), `"name":"write"`)
	e.quit()

	id := e.session
	e = w.acpEditor("")
	e.session, e.answer = id, picking("Carry out the plan")
	wantAll(t, e.open("session/resume", w.dir), `"currentModeId":"plan"`)
	e.prompt("red", "end_turn")
	wantAll(t, e.sent("session/update"), `"currentModeId":"default"`, "Carried")
	if w.read("f") != "x" || e.text("user_message_chunk") != "Carry out the plan." {
		t.Errorf("the editor got:\n%s", e.sent("session/update"))
	}
	wantAll(t, e.call("session/set_config_option", `{SESSION,"configId":"mode","value":"plan"}`), `"currentValue":"plan"`)
}

func TestACPSignIn(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.agent, "models.json"), `{"providers":{"mock":{"baseUrl":"`+w.model.URL+`","api":"openai-completions","apiKey":"$MOCK_KEY","models":[{"id":"first"},{"id":"one"}]}}}`)
	plain, terminal := w.acpEditor(""), w.acpEditor(`"auth":{"terminal":true}`)
	wantAll(t, string(plain.seen[0].Result), `"id":"saved"`)
	wantAll(t, string(terminal.seen[0].Result), `"type":"terminal"`, `"args":["--login"]`)
	terminal.refused(-32000, "session/new", `{"cwd":%q,"mcpServers":[]}`, w.dir)
	plain.refused(-32000, "authenticate", `{"methodId":"saved"}`)

	list := w.try("", "acp", "--login")
	if list.code == 0 {
		t.Error("a sign-in without an answer succeeded")
	}
	var number string
	for line := range strings.Lines(list.stderr) {
		if before, name, _ := strings.Cut(line, ". "); strings.HasPrefix(name, "mock ") {
			number = before
		}
	}
	if got := w.try(number+"\ntyped-key\n", "acp", "--login"); got.code != 0 || !strings.Contains(got.stderr, "Model: mock/one") { // That is the user's default.
		t.Fatalf("the sign-in gave %+v", got)
	}
	plain.call("authenticate", `{"methodId":"saved"}`)
	terminal.inProject().prompt("hello", "end_turn")
	requests := w.model.Requests()
	wantAll(t, requests[len(requests)-1].Header.Get("Authorization"), "typed-key")
}
