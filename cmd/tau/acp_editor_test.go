package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

// acpMessage is a message in either direction.
type acpMessage struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *struct {
		Code    int
		Message string
	} `json:"error"`
}

// acpSchemas are the protocol's stable schema and the one that adds its drafts, such as session/fork, from the SDK's module.
// Each validates an object whose members are named "METHOD params", "METHOD result" or "error".
var acpSchemas = sync.OnceValues(func() (schemas []*jsonschema.Resolved, _ error) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/coder/acp-go-sdk").Output()
	if err != nil {
		return nil, err
	}
	for _, file := range []string{"schema.json", "schema.unstable.json"} {
		var schema jsonschema.Schema
		data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema", file))
		if err = cmp.Or(err, json.Unmarshal(data, &schema)); err != nil {
			return nil, err
		}
		schema.AnyOf, schema.Properties = nil, map[string]*jsonschema.Schema{"error": {Ref: "#/$defs/Error"}}
		for name, definition := range schema.Defs {
			if method, ok := definition.Extra["x-method"].(string); ok && strings.HasSuffix(name, "Response") {
				schema.Properties[method+" result"] = &jsonschema.Schema{Ref: "#/$defs/" + name}
			} else if ok {
				schema.Properties[method+" params"] = &jsonschema.Schema{Ref: "#/$defs/" + name}
			}
		}
		resolved, err := schema.Resolve(nil)
		if err != nil {
			return nil, err
		}
		schemas = append(schemas, resolved)
	}
	return schemas, nil
})

// decodeACP checks a line against the schema. Asked has the methods of the other side's requests, by their ids.
func decodeACP(t *testing.T, line []byte, asked map[string]string) (message acpMessage) {
	t.Helper()
	var members map[string]any
	schemas, err := acpSchemas()
	if err = cmp.Or(err, json.Unmarshal(line, &message), json.Unmarshal(line, &members)); err != nil || members["jsonrpc"] != "2.0" {
		t.Fatalf("this is no message (%v): %.500s", err, line)
	}
	part, value := message.Method+" params", members["params"]
	if message.Error != nil {
		part, value = "error", members["error"]
	} else if message.Method == "" {
		part, value = asked[string(message.ID)]+" result", members["result"]
	}
	i := slices.IndexFunc(schemas, func(s *jsonschema.Resolved) bool { return s.Schema().Properties[part] != nil })
	if i < 0 {
		t.Fatalf("the protocol has no %s: %.500s", part, line)
	}
	if err := schemas[i].Validate(map[string]any{part: value}); err != nil {
		t.Errorf("%.1000s breaks the schema: %.1000v", line, err)
	}
	return message
}

// acpEditor drives tau acp, and checks every message against the schema. It reads only while it waits for something.
type acpEditor struct {
	t       *testing.T
	w       *world
	cmd     *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	asked   map[string]string
	seen    []acpMessage
	session string
	// answer returns the result for a request of Tau's, or an error's members after a "!", or "" to leave it open.
	answer func(acpMessage) string
}

func (w *world) acpEditor(capabilities string, args ...string) *acpEditor {
	w.t.Helper()
	e := &acpEditor{t: w.t, w: w, cmd: w.command(append([]string{"acp"}, args...)...), asked: map[string]string{}}
	e.answer = func(m acpMessage) string { w.t.Fatalf("Tau asked %s: %s", m.Method, m.Params); return "" }
	e.cmd.Dir = w.home // A session's folder is not the process's.
	e.in, _ = e.cmd.StdinPipe()
	out, _ := e.cmd.StdoutPipe()
	e.out = bufio.NewReader(out)
	if err := e.cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { e.in.Close(); _ = e.cmd.Wait() })
	e.call("initialize", `{"protocolVersion":1,"clientCapabilities":{%s}}`, capabilities)
	return e
}

// quit ends the input, and expects Tau to exit well.
func (e *acpEditor) quit() {
	e.t.Helper()
	e.in.Close()
	_, _ = io.Copy(io.Discard, e.out)
	if err := e.cmd.Wait(); err != nil {
		e.t.Fatal(err)
	}
}

func (e *acpEditor) write(line string) {
	e.t.Helper()
	if _, err := io.WriteString(e.in, line+"\n"); err != nil {
		e.t.Fatal(err)
	}
}

// begin sends a request and returns its id. In params, SESSION stands for the member that names the current session.
func (e *acpEditor) begin(method, params string, args ...any) (id string) {
	e.t.Helper()
	id = fmt.Sprintf(`"r%d"`, len(e.asked))
	e.asked[id] = method
	params = fmt.Sprintf(strings.Replace(params, "SESSION", `"sessionId":"`+e.session+`"`, 1), args...)
	line := fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q,"params":%s}`, id, method, strings.ReplaceAll(params, "\n", ""))
	decodeACP(e.t, []byte(line), nil)
	e.write(line)
	return id
}

// await reads until it has seen a message that fits.
func (e *acpEditor) await(fits func(acpMessage) bool) acpMessage {
	e.t.Helper()
	for i := 0; ; i++ {
		if i == len(e.seen) {
			e.read()
		}
		if fits(e.seen[i]) {
			return e.seen[i]
		}
	}
}

func (e *acpEditor) read() {
	e.t.Helper()
	line, err := e.out.ReadBytes('\n')
	if err != nil {
		e.t.Fatalf("Tau's output ended (%v) after:\n%.6000s", err, e.sent("session/update"))
	}
	message := decodeACP(e.t, line, e.asked)
	if e.seen = append(e.seen, message); message.ID == nil || message.Method == "" {
		return
	}
	if answer, failed := strings.CutPrefix(e.answer(message), "!"); failed {
		e.write(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":%s}`, message.ID, answer))
	} else if answer != "" {
		e.write(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, message.ID, answer))
	}
}

// expect reads until a message has all of the parts in its params.
func (e *acpEditor) expect(parts ...string) string {
	e.t.Helper()
	return string(e.await(func(m acpMessage) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(string(m.Params), part) })
	}).Params)
}

func (e *acpEditor) response(id string) acpMessage {
	e.t.Helper()
	return e.await(func(m acpMessage) bool { return m.Method == "" && string(m.ID) == id })
}

// call makes a request that must succeed, and returns its result.
func (e *acpEditor) call(method, params string, args ...any) string {
	e.t.Helper()
	response := e.response(e.begin(method, params, args...))
	if response.Error != nil {
		e.t.Fatalf("%s failed: %+v", method, *response.Error)
	}
	return string(response.Result)
}

// refused makes a request that must fail with a code, and returns the error's message.
func (e *acpEditor) refused(code int, method, params string, args ...any) string {
	e.t.Helper()
	response := e.response(e.begin(method, params, args...))
	if response.Error == nil || response.Error.Code != code {
		e.t.Fatalf("%s gave %s %+v, want the code %d", method, response.Result, response.Error, code)
	}
	return response.Error.Message
}

// open makes a request that opens a session in a folder, which becomes the current one.
func (e *acpEditor) open(method, dir string) string {
	e.t.Helper()
	return e.opened(e.call(method, `{SESSION,"cwd":%q,"mcpServers":[]}`, dir))
}

func (e *acpEditor) opened(result string) string {
	var opened struct{ SessionID string }
	_ = json.Unmarshal([]byte(result), &opened) // It has passed the schema.
	e.session = cmp.Or(opened.SessionID, e.session)
	return result
}

// inProject opens a new session in the project.
func (e *acpEditor) inProject() *acpEditor {
	e.t.Helper()
	e.open("session/new", e.w.dir)
	return e
}

const acpPrompt = `{SESSION,"prompt":[{"type":"text","text":%q}]}`

// prompt sends text, and expects the turn to end for the reason given.
func (e *acpEditor) prompt(text, reason string) {
	e.t.Helper()
	wantAll(e.t, e.call("session/prompt", acpPrompt, text), `"stopReason":"`+reason+`"`)
}

func (e *acpEditor) cancel() {
	e.write(`{"jsonrpc":"2.0","method":"session/cancel","params":{"sessionId":"` + e.session + `"}}`)
}

// sent returns the params of all that Tau has sent with a method, a line each.
func (e *acpEditor) sent(method string) (all string) {
	for _, message := range e.seen {
		if message.Method == method {
			all += string(message.Params) + "\n"
		}
	}
	return all
}

// text joins the current session's chunks of one kind, such as agent_message_chunk.
func (e *acpEditor) text(kind string) (all string) {
	for _, message := range e.seen {
		var params struct {
			SessionID string
			Update    struct {
				SessionUpdate string
				Content       struct{ Text string }
			}
		}
		if json.Unmarshal(message.Params, &params) == nil && params.SessionID == e.session && params.Update.SessionUpdate == kind {
			all += params.Update.Content.Text
		}
	}
	return all
}

func (e *acpEditor) said() string { return e.text("agent_message_chunk") }

// picking answers a permission request with the first option that has this kind or name.
func picking(wanted string) func(acpMessage) string {
	return func(request acpMessage) string {
		var params struct {
			Options []struct{ OptionID, Kind, Name string }
		}
		_ = json.Unmarshal(request.Params, &params) // It has passed the schema.
		for _, option := range params.Options {
			if option.Kind == wanted || option.Name == wanted {
				return `{"outcome":{"outcome":"selected","optionId":"` + option.OptionID + `"}}`
			}
		}
		return `{"outcome":{"outcome":"cancelled"}}`
	}
}
