package ollama

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"

	"github.com/tau/tau/ai/provider/internal/wire"
	"github.com/tau/tau/internal/base/jsonx"
)

// event is one line of a reply from /api/chat.
type event struct {
	Message    message         `json:"message"`
	Done       bool            `json:"done"`
	DoneReason string          `json:"done_reason"`
	Input      int             `json:"prompt_eval_count"`
	Output     int             `json:"eval_count"`
	Error      json.RawMessage `json:"error"`
}

// chunks reads a reply from /api/chat as a stream of Chat Completions.
type chunks struct {
	io.Closer
	lines  *bufio.Scanner
	unread bytes.Buffer
	calls  int
}

func translateReply(body io.ReadCloser) io.ReadCloser {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, wire.MaxEventBytes)
	return &chunks{Closer: body, lines: lines}
}

func (c *chunks) Read(p []byte) (int, error) {
	if c.unread.Len() == 0 {
		if !c.lines.Scan() {
			return 0, cmp.Or(c.lines.Err(), io.EOF)
		}
		c.unread.WriteString("data: ")
		c.unread.Write(c.translate(c.lines.Bytes()))
		c.unread.WriteString("\n\n")
	}
	return c.unread.Read(p)
}

// translate leaves an error or a damaged line as it is, for the decoder to report.
func (c *chunks) translate(line []byte) []byte {
	var e event
	if jsonx.Unmarshal(line, &e) != nil || wire.IsError(e.Error) {
		return line
	}
	delta := wire.Object{"role": "assistant", "content": e.Message.Content}
	if e.Message.Thinking != "" {
		delta["reasoning"] = e.Message.Thinking
	}
	var calls []wire.Object
	for _, call := range e.Message.ToolCalls { // each comes whole
		function := wire.Object{"name": call.Function.Name, "arguments": string(call.Function.Arguments)}
		calls = append(calls, wire.Object{"index": c.calls, "id": call.ID, "type": "function", "function": function})
		delta["tool_calls"] = calls
		c.calls++
	}
	choice := wire.Object{"index": 0, "delta": delta}
	chunk := wire.Object{"object": "chat.completion.chunk", "choices": []wire.Object{choice}}
	if e.Done {
		choice["finish_reason"] = cmp.Or(e.DoneReason, "stop")
		chunk["usage"] = wire.Object{"prompt_tokens": e.Input, "completion_tokens": e.Output, "total_tokens": e.Input + e.Output}
	}
	return jsonx.Must(chunk)
}
