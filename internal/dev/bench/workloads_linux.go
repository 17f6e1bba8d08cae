package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

// A workload leaves its program running, and returns milliseconds.
type workload struct {
	name string
	run  func(*trial) float64
}

func workloads() []workload {
	return []workload{
		{"One prompt, from start to reply", onePrompt},
		{"The same with five extensions", func(s *trial) float64 { return withExtensions(s, 5) }},
		{"300 tool turns, CPU time", func(s *trial) float64 { return toolTurns(s, 300) }},
		{"Resume a 100 MB session, to reply", func(s *trial) float64 { return resume(s, 20_000) }},
		{"First frame", firstFrame},
		{"Stream 400 deltas below 1,000 messages, CPU time", stream},
	}
}

const markdown = "### A heading\n\nA paragraph with *emphasis* and `a name`, long enough to take a line or two.\n\n```python\nprint(sum(range(9)))\n```\n\n"

func elapsed(work func()) float64 {
	start := time.Now()
	work()
	return float64(time.Since(start).Microseconds()) / 1000
}

func (s *trial) cpu(work func()) float64 {
	before := cpuMilliseconds(s.pid)
	work()
	return cpuMilliseconds(s.pid) - before
}

func onePrompt(s *trial) float64 {
	s.warm()
	return elapsed(func() { s.rpc().prompt() })
}

func withExtensions(s *trial, count int) float64 {
	s.extensions(count)
	return onePrompt(s)
}

func (s *trial) extensions(count int) {
	for i := range count {
		s.write(fmt.Sprintf(".pi/agent/extensions/x%d.ts", i), fmt.Sprintf(`
import { statSync } from "node:fs";
import { Text } from "@earendil-works/pi-tui";
import { Type } from "typebox";
export default function (pi) {
	pi.on("tool_call", (call) => ({ block: call.input.path === ".env" }));
	pi.registerTool({ name: "size%d", label: "Size", description: "A file's size", parameters: Type.Object({ path: Type.String() }),
		execute: async (_, { path }) => ({ content: [{ type: "text", text: String(statSync(path).size) }] }), renderCall: () => new Text("size") });
}`, i))
	}
}

// callTool has the model make a call in each of its first replies. A # in the
// arguments stands for the number of the reply, since Tau stops a model that repeats itself.
func (s *trial) callTool(replies int, name, arguments string) {
	s.reply = func(n int) []any {
		if n >= replies {
			return []any{words("Finished.")}
		}
		function := map[string]string{"name": name, "arguments": strings.ReplaceAll(arguments, "#", fmt.Sprint(n))}
		return []any{map[string]any{"tool_calls": []any{map[string]any{"index": 0, "id": fmt.Sprint("call", n), "type": "function", "function": function}}}}
	}
}

func toolTurns(s *trial, turns int) float64 {
	for i := range turns {
		s.write(fmt.Sprintf("project/file%d.txt", i), strings.Repeat("twenty bytes of text\n", 100))
	}
	s.callTool(turns, "read", `{"path":"file#.txt"}`)
	c := s.rpc()
	c.exchange(`{"type":"get_state"}`+"\n", `"response"`)
	ms := s.cpu(c.prompt)
	if s.requests.Load() <= int64(turns) {
		panic("the run ended early")
	}
	return ms
}

// history stores a conversation of n messages, and returns it still open.
func (s *trial) history(n int, text string) *session.Session {
	stored := must(session.New(session.Options{CWD: s.command().Dir, File: filepath.Join(s.home, "history.jsonl")}))
	for i := range n / 2 {
		must(stored.AppendMessage(ai.NewUserMessage(text)))
		must(stored.AppendMessage(&ai.AssistantMessage{
			Content: ai.TextContents(fmt.Sprintf("%sreply-%d", text, i+1)), API: "openai-completions", Provider: "bench", Model: "bench-model", StopReason: ai.StopEnd,
		}))
	}
	return stored
}

// longSession returns the file of a session that has 5 KB a message, and is compacted near its end.
func (s *trial) longSession(messages int) string {
	stored := s.history(messages, strings.Repeat(markdown, 36))
	branch := stored.Branch()
	must(stored.Append(&session.Compaction{Summary: "So far, so good.", FirstKeptEntryID: branch[len(branch)-20].ID()}))
	path := stored.Path()
	check(stored.Close())
	return path
}

func resume(s *trial, messages int) float64 {
	path := s.longSession(messages)
	return elapsed(func() { s.rpc("--session", path).prompt() })
}

func firstFrame(s *trial) float64 {
	s.warm()
	return elapsed(func() { s.terminal().exchange("", "bench-model") })
}

func stream(s *trial) float64 {
	stored := s.history(1000, markdown)
	path := stored.Path()
	check(stored.Close())
	s.pause = 5 * time.Millisecond
	s.reply = func(int) (deltas []any) {
		for i := range 400 {
			deltas = append(deltas, words(markdown[i%4*len(markdown)/4:(i%4+1)*len(markdown)/4]))
		}
		return append(deltas, words("Finished"))
	}
	c := s.terminal("--session", path)
	c.exchange("", "reply-500")
	time.Sleep(time.Second) // for the rest of the start
	c.exchange("xyzzy", "zzy")
	return s.cpu(func() { c.exchange("\r", "Finished") })
}
