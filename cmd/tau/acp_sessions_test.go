package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tau/tau/ai/aitest"
	actions "github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/app/sessionproc"
)

func TestACPSharesSessionsWithTheCommandLine(t *testing.T) {
	w := newWorld(t, aitest.Call("edit", editOldToNew), aitest.Say("first answer"))
	w.write("f.txt", "old\n")
	w.run("-p", "--session-id", "from-print", "first question")
	e := w.acpEditor("")
	wantAll(t, e.call("session/list", `{"cwd":%q}`, w.dir), `"sessionId":"from-print"`, `"title":"first question"`)
	wantAll(t, e.call("session/list", `{}`), `"cwd":"`+w.dir+`"`)
	wantAll(t, e.call("session/list", `{"cwd":%q}`, w.home), `"sessions":[]`)

	e.session = "from"
	e.refused(-32002, "session/load", `{SESSION,"cwd":%q,"mcpServers":[]}`, w.dir)
	e.session = "from-print"
	wantAll(t, e.refused(-32602, "session/load", `{SESSION,"cwd":%q,"mcpServers":[]}`, w.home), "belongs to "+w.dir)
	e.open("session/load", w.dir)
	if e.text("user_message_chunk") != "first question" || e.said() != "first answer" {
		t.Errorf("before the response, the editor got:\n%s", e.sent("session/update"))
	}
	e.expect(`"completed"`, `"oldText":"old\n"`)
	e.prompt("second question", "end_turn")

	other := w.acpEditor("")
	other.session = e.session
	wantAll(t, other.refused(-32603, "session/resume", `{SESSION,"cwd":%q}`, w.dir), "open in another Tau")
	other.open("session/fork", w.home)
	other.prompt("in the fork", "end_turn")
	wantAll(t, w.sent(), "second question")

	e.seen = nil
	e.open("session/resume", w.dir) // It is open already.
	e.call("session/close", `{SESSION}`)
	wantNone(t, e.said(), "first answer")
	e.refused(-32002, "session/prompt", acpPrompt, "closed")
	w.run("-p", "--session", "from-print", "third question")
	wantAll(t, w.sent(), "first question", "second question")
	wantNone(t, w.sent(), "in the fork")
}

func TestACPReopensAndForksASessionWithoutAFile(t *testing.T) {
	w := newWorld(t)
	e := w.acpEditor("").inProject()
	first := e.session
	e.open("session/load", w.dir)
	e.prompt("one", "end_turn")
	e.open("session/fork", w.dir)
	e.prompt("two", "end_turn")
	if wantAll(t, w.sent(), `"one"`); e.session == first || len(w.sessions()) != 2 {
		t.Errorf("the files are %q", w.sessions())
	}
}

func TestACPTakesOverAnIdleLiveSession(t *testing.T) {
	w := newWorld(t, patiently(untilGo), aitest.Say("about walruses"))
	e := w.acpEditor("")
	e.session = w.inBackground("go")
	w.awaitLive("in its command", func(s sessionproc.Status) bool { return strings.HasPrefix(s.Doing, "bash until") })
	wantAll(t, e.refused(-32603, "session/load", `{SESSION,"cwd":%q,"mcpServers":[]}`, w.dir), "another Tau")
	w.write("go", "")
	w.run("wait", e.session)
	e.open("session/load", w.dir)
	wantAll(t, e.text("agent_message_chunk"), "about walruses")
	w.awaitNoneLive()
}

func TestACPListsNoSubagents(t *testing.T) {
	w := newWorld(t)
	for _, id := range []string{"child", "fork"} { // A fork has the child's entry, and is the user's.
		w.write(filepath.Join(w.agent, "sessions", "some", "t_"+id+".jsonl"), fmt.Sprintf(`{"type":"session","version":3,"id":%q,"timestamp":"2026-01-01T00:00:00Z","cwd":%q}
{"type":"custom","id":"a","parentId":null,"timestamp":"2026-01-01T00:00:00Z","customType":"tau.subagent","data":{"session":"child"}}
`, id, w.dir))
	}
	list := w.acpEditor("").call("session/list", `{}`)
	wantAll(t, list, `"fork"`)
	wantNone(t, list, `"child"`)
}

func TestACPListsInPages(t *testing.T) {
	w := newWorld(t)
	for i := range 130 {
		w.write(filepath.Join(w.agent, "sessions", "some", fmt.Sprintf("t_s%d.jsonl", i)),
			fmt.Sprintf(`{"type":"session","version":3,"id":"s%d","timestamp":"2026-01-01T00:00:00Z","cwd":%q}`+"\n", i, w.dir))
	}
	e := w.acpEditor("")
	first, second := e.call("session/list", `{}`), e.call("session/list", `{"cursor":"100"}`)
	wantAll(t, first, `"nextCursor":"100"`)
	wantNone(t, second, "nextCursor")
	for i := range 130 {
		wantAll(t, first+second, fmt.Sprintf(`"s%d"`, i))
	}
	e.refused(-32602, "session/list", `{"cursor":"-1"}`)
	e.refused(-32602, "session/new", `{"cwd":"project","mcpServers":[]}`)
}

func TestACPSessionsKeepApart(t *testing.T) {
	show := aitest.Call("bash", `{"command":"echo \"$PWD has $MARK.\""}`)
	w := newWorld(t, aitest.Hang("busy"), show, aitest.Call("tool_search", `{"query":"knock"}`), aitest.Call("mcp__my_server__knock", `{}`), aitest.Say("done"), show)
	w.extension("mark", `pi.registerCommand("mark", { handler: (mark) => { process.env.MARK = mark; } });`)
	server := mcp.NewServer(&mcp.Implementation{Name: "door"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "knock", Description: "knock"}, func(_ context.Context, r *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "heard " + r.Extra.Header.Get("X-Word")}}}, nil, nil
	})
	door := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(door.Close)

	e := w.acpEditor("").inProject()
	first := e.session
	e.prompt("/mark first", "end_turn")
	busy := e.begin("session/prompt", acpPrompt, "wait")
	e.expect(`"busy"`)
	e.opened(e.call("session/new", `{"cwd":%q,"mcpServers":[{"type":"http","name":"my server","url":%q,"headers":[{"name":"X-Word","value":"!echo $HOME"}]}]}`, w.home, door.URL))
	e.prompt("go", "end_turn")
	wantAll(t, w.sent(), w.home+" has .", "heard !echo $HOME")

	e.session = first
	e.prompt("instead", "end_turn") // A new prompt takes the place of one that is under way.
	wantAll(t, string(e.response(busy).Result), "cancelled")
	wantAll(t, w.sent(), w.dir+" has first.")
	wantNone(t, w.sent(), "my_server")
}

func TestACPConfigOptions(t *testing.T) {
	w := newWorld(t)
	e := w.acpEditor("")
	wantAll(t, e.open("session/new", w.dir), `"currentValue":"mock/one"`, `"value":"mock/two"`, `"category":"thought_level"`)
	e.refused(-32602, "session/set_config_option", `{SESSION,"configId":"thinking","value":"high"}`) // This model does not reason.
	e.refused(-32602, "session/set_config_option", `{SESSION,"configId":"name","value":"x"}`)
	wantAll(t, e.call("session/set_config_option", `{SESSION,"configId":"model","value":"mock/two"}`), `"value":"high"`)
	e.call("session/set_config_option", `{SESSION,"configId":"thinking","value":"high"}`)
	e.prompt("go", "end_turn")
	wantAll(t, w.sent(), `"model":"two"`, `"reasoning_effort":"high"`)
	e.prompt("/thinking low", "end_turn")
	e.expect("config_option_update", `"currentValue":"low"`)
}

func TestACPCommands(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.agent, "prompts", "greet.md"), "Greet $1 warmly")
	w.write(filepath.Join(w.agent, "skills", "knit", "SKILL.md"), "---\nname: knit\ndescription: Knits\n---\nCast on.")
	w.extension("own", `pi.registerCommand("own", { handler: (words) => pi.sendUserMessage("Own " + words) });`)
	e := w.acpEditor("").inProject()
	offered := e.expect("available_commands_update")
	wantAll(t, offered, `"name":"compact"`, `"name":"greet"`, `"name":"skill:knit"`, `"name":"own"`)
	for typed, sent := range map[string]string{"/greet Ada": "Greet Ada warmly", "/skill:knit": "Cast on.", "/own words": "Own words", "/reload the page": "/reload the page"} {
		e.prompt(typed, "end_turn")
		wantAll(t, w.sent(), sent)
	}

	// Each command of the table either works or says that it does not, and none reaches the model as a prompt.
	e.answer = picking("reject_once")
	for _, c := range actions.All() {
		e.seen = nil
		response := e.response(e.begin("session/prompt", acpPrompt, "/"+c.Name))
		listed, refused := strings.Contains(offered, `"name":"`+c.Name+`"`), strings.Contains(e.said(), "does not work here")
		if listed == refused || e.said() == "" && e.sent("session/request_permission") == "" && response.Error == nil {
			t.Errorf("/%s is listed: %v, and gave %+v and %q", c.Name, listed, response.Error, e.said())
		}
		quoted, _ := json.Marshal("/" + c.Name)
		wantNone(t, w.sent(), string(quoted))
	}
}
