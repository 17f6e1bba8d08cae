package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
)

// client talks to tau --mode rpc. Records are matched and returned as text.
type client struct {
	t    *testing.T
	cmd  *exec.Cmd
	in   io.WriteCloser
	out  *bufio.Reader
	seen []string
}

func (w *world) rpc(args ...string) *client {
	w.t.Helper()
	c := &client{t: w.t, cmd: w.command(append([]string{"--mode", "rpc"}, args...)...)}
	c.in, _ = c.cmd.StdinPipe()
	out, _ := c.cmd.StdoutPipe()
	c.out = bufio.NewReader(out)
	if err := c.cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { c.close() })
	return c
}

func (c *client) close() int {
	c.in.Close()
	_, _ = io.Copy(io.Discard, c.out)
	_ = c.cmd.Wait()
	return c.cmd.ProcessState.ExitCode()
}

func (c *client) send(line string) { fmt.Fprintln(c.in, line) }

// until returns the next record that holds the text.
func (c *client) until(text string) string {
	c.t.Helper()
	for {
		line, err := c.out.ReadString('\n')
		if err != nil {
			c.t.Fatalf("no record with %s: %v, after:\n%.3000s", text, err, strings.Join(c.seen, ""))
		}
		if c.seen = append(c.seen, line); strings.Contains(line, text) {
			return line
		}
	}
}

// ask sends a command, with more members if given, and returns its response.
func (c *client) ask(kind string, members ...string) string {
	c.t.Helper()
	c.send(fmt.Sprintf(`{%s}`, strings.Join(append(members, `"type":"`+kind+`"`), ",")))
	return c.until(`"command":"` + kind + `"`)
}

func (c *client) prompt(text string) {
	c.t.Helper()
	wantAll(c.t, c.ask("prompt", `"message":"`+text+`"`), `"started"`)
	c.until("agent_settled")
}

func TestRPCModelsAndSettings(t *testing.T) {
	c := newWorld(t).rpc()
	wantAll(t, c.ask("get_entries"), `"modelId":"one"`, `"thinkingLevel":"off"`)
	wantAll(t, c.ask("cycle_thinking_level"), `"data":null`)
	wantAll(t, c.ask("get_available_models"), `"id":"one"`, `"id":"two"`)
	wantAll(t, c.ask("cycle_model"), `"id":"two"`, `"isScoped":false`, `"thinkingLevel":"medium"`)
	wantAll(t, c.ask("get_available_thinking_levels"), `["off","minimal","low","medium","high"]`)
	wantAll(t, c.ask("cycle_thinking_level"), `"level":"high"`)
	wantAll(t, c.ask("set_thinking_level", `"level":"huge"`), `"success":false`, "huge")
	wantAll(t, c.ask("set_steering_mode", `"mode":"some"`), `"success":false`)
	wantAll(t, c.ask("set_auto_retry"), `"success":false`)
	c.ask("set_follow_up_mode", `"mode":"all"`)
	c.ask("set_auto_compaction", `"enabled":false`)
	wantAll(t, c.ask("get_state"), `"followUpMode":"all"`, `"autoCompactionEnabled":false`, `"thinkingLevel":"high"`)
	wantNone(t, c.ask("set_model", `"provider":"mock","modelId":"two"`), "test-key")
	c.ask("new_session")
	wantAll(t, c.ask("get_state"), `"id":"one"`)
}

func TestRPCSavesModesAsTheUsersAndOverridesTheProject(t *testing.T) {
	w := newWorld(t)
	w.settings(`/* mine */ "theme":"dark"`)
	w.write(".pi/settings.json", `{"steeringMode":"one-at-a-time"}`)
	c := w.rpc("--approve")
	c.ask("set_steering_mode", `"mode":"all"`)
	c.ask("set_auto_retry", `"enabled":false`)
	c.ask("cycle_model")
	wantAll(t, c.ask("get_state"), `"steeringMode":"all"`)
	path := filepath.Join(w.agent, "settings.json")
	wantAll(t, strings.Join(strings.Fields(w.read(path)), ""), `"steeringMode":"all"`, `"enabled":false`, `"baseDelayMs":1`, `"defaultModel":"one"`, "/*mine*/")

	w.write(path, "{broken")
	wantAll(t, c.ask("set_follow_up_mode", `"mode":"all"`), `"success":true`)
	wantAll(t, c.ask("get_state"), `"followUpMode":"all"`)
	wantAll(t, strings.Join(c.seen, "")+w.read(path), "followUpMode was not saved", "{broken")
}

func TestRPCLeavesOutAnImageThatWouldFailEveryRequest(t *testing.T) {
	w := newWorld(t)
	c := w.rpc()
	c.ask("prompt", `"message":"look"`, `"images":[{"type":"image","data":"bm8=","mimeType":"image/png"}]`)
	c.until("agent_settled")
	wantAll(t, w.sent(), "An image was left out")
	wantNone(t, w.sent(), "bm8=")
}

func TestRPCQueuesAndAbort(t *testing.T) {
	c := newWorld(t, aitest.Hang("half")).rpc()
	c.ask("prompt", `"message":"go"`)
	c.until("text_delta")
	wantAll(t, c.ask("prompt", `"message":"x"`), `"success":false`)
	wantAll(t, c.ask("prompt", `"message":"now","streamingBehavior":"steer"`), `"queued"`)
	c.ask("follow_up", `"message":"later"`)
	wantAll(t, c.ask("clear_queue"), `{"steering":["now"],"followUp":["later"]}`)
	c.send(`{"type":"bash","id":"b","command":"echo early; sleep 60"}`)
	wantAll(t, c.until("bash_execution_update"), `"id":"b"`, "early")
	c.send(`{"type":"abort_bash"}`)
	wantAll(t, c.until(`"command":"bash"`), `"cancelled":true`)
	c.ask("abort")
	wantAll(t, strings.Join(c.seen, ""), `{"type":"agent_settled","aborted":true}`)
	wantAll(t, c.ask("get_last_assistant_text"), `"text":"half"`)
}

func TestRPCBadLines(t *testing.T) {
	c := newWorld(t).rpc()
	for _, line := range []string{`[1]`, `{"type":7}`, `nonsense`} {
		c.send(line)
		wantAll(t, c.until("response"), `"command":"parse"`, `"success":false`)
	}
	wantAll(t, c.ask("prompt", `"id":5,"message":["x"]`), `"id":5`, `"success":false`, "message")
	wantAll(t, c.ask("prompt"), "empty")
	c.send("\ufeff" + `{"type":"get_state"}` + "\r\n\r")
	wantAll(t, c.until("response"), `"success":true`)
	if code := c.close(); code != 0 {
		t.Errorf("exit %d", code)
	}
}

func TestRPCTreeOfALongSession(t *testing.T) {
	w := newWorld(t)
	const depth = 6000 // as JSON, deeper than encoders allow
	lines := []string{`{"type":"session","version":3,"id":"s","timestamp":"2026-01-01T00:00:00.000Z","cwd":""}`}
	parent := "null"
	for i := range depth {
		lines = append(lines, fmt.Sprintf(`{"type":"custom","id":"e%d","parentId":%s,"timestamp":"2026-01-01T00:00:00.000Z","customType":"x"}`, i, parent))
		parent = fmt.Sprintf(`"e%d"`, i)
	}
	tree := w.rpc("--session", w.write("long.jsonl", strings.Join(lines, "\n")+"\n")).ask("get_tree")
	if strings.Count(tree, `"children":[`) != depth || !strings.HasSuffix(tree, strings.Repeat("]}", depth+1)+"}\n") {
		t.Errorf("got %.200s … %s", tree, tree[max(0, len(tree)-50):])
	}
}

func TestRPCSessions(t *testing.T) {
	w := newWorld(t)
	c := w.rpc()
	wantAll(t, c.ask("clone"), "nothing to clone")
	c.prompt("alpha")
	if tree := c.ask("get_tree"); !json.Valid([]byte(tree)) {
		t.Errorf("not JSON: %s", tree)
	}
	wantAll(t, c.ask("export_html", `"outputPath":"out.html"`), "out.html")
	wantAll(t, w.read("out.html"), "alpha")
	wantAll(t, c.ask("compact"), `"success":false`)
	wantAll(t, c.ask("new_session", `"parentSession":"/origin.jsonl"`), `"cancelled":false`)
	wantAll(t, c.ask("get_messages"), `"messages":[]`)
	wantAll(t, c.ask("get_entries"), `"model_change"`)
	c.prompt("beta")
	wantAll(t, w.read(w.sessions()[1]), `"parentSession":"/origin.jsonl"`)
}
