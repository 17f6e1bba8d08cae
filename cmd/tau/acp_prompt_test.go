package main

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/dev/testenv"
)

const editOldToNew = `{"path":"f.txt","edits":[{"oldText":"old","newText":"new"}]}`

func TestACPShowsARun(t *testing.T) {
	again := aitest.ToolCall("bash", `{"command":"echo '`+"```"+`'; exit 3"}`)
	again.ID = "call_1_0" // as from a server that numbers the calls of each reply
	w := newWorld(t, aitest.Call("edit", editOldToNew), aitest.Reply{Content: ai.Contents{again}},
		aitest.Call("write", `{"path":"sub/g.txt","content":"fresh"}`), aitest.Think("Let me think it over.", "The file is changed now."))
	file := w.write("f.txt", "first\nold")
	e := w.acpEditor("").inProject()
	wantAll(t, e.call("session/prompt", acpPrompt, "Change it"), `"stopReason":"end_turn"`, `"totalTokens":440`)

	if e.said() != "The file is changed now." || e.text("agent_thought_chunk") != "Let me think it over." || e.text("user_message_chunk") != "" {
		t.Errorf("the editor got:\n%s", e.sent("session/update"))
	}
	e.expect(`"tool_call"`, `"kind":"edit"`, `"title":"Edit f.txt"`, `"path":"`+file+`"`)
	e.expect(`"toolCallId":"call_1_0"`, `"completed"`, `"oldText":"first\nold"`, `"newText":"first\nnew"`, `"line":2`)
	e.expect(`"toolCallId":"call_1_0#2"`, `"failed"`, "````\\n```")
	wantNone(t, e.expect(`"completed"`, `"newText":"fresh"`), "oldText")
	e.expect(`"usage_update"`, `"used":110`)
	e.expect(`"session_info_update"`, `"title":"Change it"`)
}

func TestACPCancelsWhateverWaits(t *testing.T) {
	testenv.Need(t, "bash")
	w := newWorld(t, aitest.Call("bash", `{"command":"echo so$((1+1))far; sleep 600"}`), aitest.Hang("half"), aitest.Call("bash", `{"command":"rm -rf kept"}`))
	kept := w.write("kept/f", "")
	e := w.acpEditor("", "-e", "builtin:permission-gate").inProject()
	e.answer = func(acpMessage) string { return "" }
	for _, step := range [][2]string{{"a command", "so2far"}, {"a reply", `"half"`}, {"a question", `"options"`}, {"!echo mi$((1+1))ne; sleep 600", "mi2ne"}} {
		e.seen = nil
		id := e.begin("session/prompt", acpPrompt, step[0])
		e.expect(step[1])
		e.cancel()
		wantAll(t, string(e.response(id).Result), `"cancelled"`)
	}
	w.read(kept)
	e.prompt("and now?", "end_turn")
}

func TestACPGivesTheTrueStopReason(t *testing.T) {
	cut := aitest.Say("It begins")
	cut.Truncated = true
	ls := aitest.Call("read", `{"path":"none"}`)
	w := newWorld(t, cut, ls, ls, aitest.Fail("400 the request is odd"), aitest.Fail("401 the key has expired"), aitest.Fail("529 overloaded"))
	e := w.acpEditor("", "--max-turns", "2").inProject()
	e.prompt("one", "max_tokens")
	e.prompt("two", "max_turn_requests")
	wantAll(t, e.refused(-32603, "session/prompt", acpPrompt, "three"), "the request is odd")
	wantAll(t, e.refused(-32000, "session/prompt", acpPrompt, "four"), "the key has expired")
	e.prompt("five", "end_turn")
}

func TestACPLeavesARefusedPromptOut(t *testing.T) {
	w := newWorld(t)
	w.extension("refuse", `pi.on("message_end", ({ message }, ctx) => {
		if (message.role === "assistant" && JSON.stringify(ctx.sessionManager.getBranch()).includes("forbidden"))
			return { message: { ...message, stopReason: "error", rawStopReason: "refusal", errorMessage: "The model refused." } };
	});`)
	e := w.acpEditor("").inProject()
	e.prompt("allowed", "end_turn")
	e.prompt("forbidden", "refusal")
	e.prompt("another", "end_turn")
	wantAll(t, w.sent(), "allowed", "another")
	wantNone(t, w.sent(), "forbidden")
}

func TestACPPassesImagesAndResources(t *testing.T) {
	w := newWorld(t)
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 40, 40))); err != nil {
		t.Fatal(err)
	}
	encoded := base64.StdEncoding.EncodeToString(picture.Bytes())
	e := w.acpEditor("").inProject()
	e.call("session/prompt", `{SESSION,"prompt":[{"type":"text","text":"Compare "},
		{"type":"resource_link","name":"a b.go","uri":"file:///src/a%%20b.go#L3:9"},{"type":"text","text":" with"},
		{"type":"resource","resource":{"uri":"file:///src/c.go","text":"unsaved text"}},
		{"type":"resource","resource":{"uri":"https://example.com/d","blob":"aW4gYSBibG9i"}},
		{"type":"resource","resource":{"uri":"file:///e.png","blob":%q}},{"type":"image","mimeType":"image/png","data":%[1]q}]}`, encoded)
	wantAll(t, w.sent(), "Compare /src/a b.go (L3:9) with /src/c.go https://example.com/d", `name=\"/src/c.go\">\nunsaved text\n`, "in a blob")
	if images := strings.Count(w.sent(), encoded); images != 2 {
		t.Errorf("the model got %d images", images)
	}
	for _, block := range []string{
		``, `{"type":"audio","mimeType":"audio/wav","data":"AAAA"}`, `{"type":"image","mimeType":"image/png","data":"AAAA"}`,
		`{"type":"resource","resource":{"uri":"file:///a.out","blob":"AAAA"}}`,
	} {
		e.refused(-32602, "session/prompt", `{SESSION,"prompt":[%s]}`, block)
	}
}

func TestACPUsesTheEditorsBuffers(t *testing.T) {
	w := newWorld(t)
	outside := w.write(filepath.Join(w.home, "note.txt"), "outside the project")
	w.write("f.txt", "old on disk\n")
	w.write("latin1.txt", "caf\xe9 old\n")
	w.write("private.txt", "private words")
	link := filepath.Join(w.home, "link")
	if err := os.Symlink(w.dir, link); err != nil {
		t.Skip(err)
	}
	w.model.Plan(aitest.Call("read", `{"path":"f.txt"}`), aitest.Call("edit", editOldToNew), aitest.Call("write", `{"path":"made.txt","content":"made"}`),
		aitest.Call("edit", strings.Replace(editOldToNew, "f.txt", "latin1.txt", 1)), aitest.Call("read", map[string]string{"path": outside}),
		aitest.Call("read", `{"path":"private.txt"}`), aitest.Call("grep", `{"pattern":"on disk"}`))
	buffers := map[string]string{filepath.Join(link, "f.txt"): "old and unsaved\n"}
	e := w.acpEditor(`"fs":{"readTextFile":true,"writeTextFile":true}`, "--tools", "+grep")
	e.answer = func(request acpMessage) string {
		var file struct{ Path, Content string }
		_ = json.Unmarshal(request.Params, &file)
		if request.Method == "fs/write_text_file" {
			buffers[file.Path] = file.Content
			return "{}"
		} else if content, open := buffers[file.Path]; open {
			return fmt.Sprintf(`{"content":%q}`, content)
		}
		return `!{"code":-32603,"message":"not for agents"}`
	}
	e.open("session/new", link)
	e.prompt("go", "end_turn")

	if len(buffers) != 2 || buffers[filepath.Join(link, "f.txt")] != "new and unsaved\n" || buffers[filepath.Join(link, "made.txt")] != "made" {
		t.Errorf("the buffers are %q", buffers)
	}
	if w.read("f.txt") != "old on disk\n" || w.read("latin1.txt") != "caf\xe9 new\n" {
		t.Errorf("the disk has %q and %q", w.read("f.txt"), w.read("latin1.txt"))
	}
	wantAll(t, w.sent(), "old and unsaved", "outside the project", "the editor refused: not for agents", "old on disk")
	wantNone(t, w.sent(), "private words")
}

func TestACPGoesOnAfterMalformedMessages(t *testing.T) {
	w := newWorld(t, aitest.Call("read", `{"path":"f.txt"}`))
	w.write("f.txt", "text")
	w.extension("noisy", `console.log("noise"); process.stdout.write("more noise\n"); pi.on("agent_start", () => console.log("and more"));`)
	e := w.acpEditor(`"fs":{"readTextFile":true}`).inProject()
	for _, bad := range []struct {
		line, id string
		code     int
	}{
		{`{"jsonrpc":`, "null", -32700},
		{`[]`, "null", -32600},
		{`null`, "null", -32600},
		{`{"jsonrpc":"2.0","id":{},"method":"session/list"}`, "null", -32600},
		{`{"jsonrpc":"2.0","id":1,"method":7}`, "1", -32600},
		{`{"jsonrpc":"2.0","id":2}`, "2", -32600},
		{`{"id":3,"method":"session/list"}`, "3", -32600},
		{"\ufeff" + `{"jsonrpc":"2.0","id":4,"method":"no/such"}` + "\r", "4", -32601},
		{`{"jsonrpc":"2.0","id":5,"method":"session/prompt","params":{"prompt":1}}`, "5", -32602},
		{`{"jsonrpc":"2.0","method":"session/list","params":{"cwd":"` + strings.Repeat("x", 11<<20) + `"},"id":6}`, "6", -32600},
	} {
		e.seen = nil
		e.write(bad.line)
		if got := e.response(bad.id); got.Error == nil || got.Error.Code != bad.code {
			t.Errorf("%.80s gave %+v, want %d", bad.line, got.Error, bad.code)
		}
	}
	e.answer = func(acpMessage) string { return `!"not an object"` }
	e.prompt("go", "end_turn")
	wantAll(t, w.sent(), "an error must have a code and a message")
}

func TestACPAnswersWhatCameBeforeTheEndOfInput(t *testing.T) {
	w := newWorld(t)
	got := w.try(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":9}}`, "acp")
	if response := decodeACP(t, []byte(got.stdout), map[string]string{"1": "initialize"}); got.code != 0 || got.stderr != "" {
		t.Errorf("tau gave %+v", got)
	} else {
		wantAll(t, string(response.Result), `"protocolVersion":1`)
	}
	wantAll(t, w.fail("acp", "--continue"), "the editor makes those")
}

func TestACPShowsOddArgumentsAsStrictJSON(t *testing.T) {
	w := newWorld(t, aitest.Call("bash", `{"command":"# \ud800\n`+strings.Repeat(": ", 200)+`; : the end"}`), aitest.Call("edit", `{"path":7,"edits":`))
	e := w.acpEditor("").inProject()
	e.prompt("go", "end_turn")
	wantNone(t, e.sent("session/update"), `\ud800`)
	e.expect(`"tool_call"`, ": the end\\n```")
	e.expect(`"call_2_0"`, `"failed"`)
}

func TestACPKeepsTheSandboxsFilesFromTheEditor(t *testing.T) {
	w := newWorld(t, aitest.Call("edit", editOldToNew))
	if probe := w.try("", "--sandbox", "--list-models"); probe.code != 0 {
		testenv.Missing(t, probe.stderr)
	}
	w.write("f.txt", "old\n")
	e := w.acpEditor(`"fs":{"readTextFile":true,"writeTextFile":true}`, "--sandbox").inProject()
	e.prompt("go", "end_turn") // Any request to the editor fails the test.
	e.expect(`"completed"`, `"newText":"new\n"`)
}

func TestACPStopsCommandsWhenASessionClosesOrTheEditorLeaves(t *testing.T) {
	testenv.Need(t, "bash")
	waiting := aitest.Call("bash", `{"command":"trap 'echo stopped >> ends; exit' TERM; echo so$((1+1))far; sleep 600 & wait"}`)
	w := newWorld(t, waiting, waiting)
	e := w.acpEditor("").inProject()
	id := e.begin("session/prompt", acpPrompt, "go")
	e.expect("so2far")
	e.call("session/close", `{SESSION}`)
	wantAll(t, string(e.response(id).Result), "cancelled")

	e.seen = nil
	e.inProject().begin("session/prompt", acpPrompt, "go")
	e.expect("so2far")
	if e.quit(); w.read("ends") != "stopped\nstopped\n" {
		t.Errorf("the commands wrote %q", w.read("ends"))
	}
}
