package markup

import (
	"cmp"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/tui/text"
)

// Tool is a call and what came of it.
type Tool struct {
	Name    string
	Subject string // the path, command or pattern
	State   string // "waiting", "running", "done" or "failed"
	Note    string
	Open    bool // the body shows without a click
	Input   template.HTML
	Diff    template.HTML
	Output  string
	Images  []Block

	callID string
}

// arguments are those of the built-in tools that have a place of their own.
type arguments struct {
	Path    string `json:"path"`
	Command string `json:"command"`
	Pattern string `json:"pattern"`
	Content string `json:"content"`
	Code    string `json:"code"`
}

func (r Renderer) tool(call ai.ToolCall, result *ai.ToolResultMessage) *Tool {
	var args arguments
	_ = jsonx.Unmarshal(call.Arguments, &args) // another tool's arguments show as JSON
	t := &Tool{Name: call.Name, Subject: cmp.Or(args.Command, args.Pattern, args.Path), State: "waiting", callID: call.ID}
	output, running := r.Running[call.ID]
	switch {
	case result != nil && result.IsError:
		t.State, t.Open, output = "failed", true, result.Content
	case result != nil:
		t.State, output = "done", result.Content
		if diff, _ := jsonx.Tag(result.Details, "diff"); diff != "" {
			t.Diff, t.Note, t.Open, output = Diff(diff), tally(diff), true, nil
		}
	case running:
		t.State, t.Open = "running", true
	}
	t.Output, t.Images = text.Strip(output.Text()), images(output)
	if t.Diff == "" {
		t.Input = r.input(call, args)
	}
	if call.Name == "codemode" && result != nil {
		t.Subject = scriptCalls(result.Details)
	}
	return t
}

// scriptCalls names the tools that a script of codemode has called, each once.
func scriptCalls(details []byte) string {
	var script struct {
		Calls []struct {
			Name string `json:"name"`
		} `json:"calls"`
	}
	_ = jsonx.Unmarshal(details, &script) // Without them, the script itself still shows.
	var names []string
	for _, call := range script.Calls {
		if !slices.Contains(names, call.Name) {
			names = append(names, call.Name)
		}
	}
	return strings.Join(names, ", ")
}

// input returns what the subject does not show of a call.
func (r Renderer) input(call ai.ToolCall, args arguments) template.HTML {
	switch call.Name {
	case "read", "ls":
		return ""
	case "write":
		return r.Highlighter.Code(args.Content, args.Path)
	case "codemode":
		return r.Highlighter.Code(args.Code, "script.js")
	case "bash":
		if fitsOnALine(args.Command) {
			return ""
		}
		return r.Highlighter.Code(args.Command, "bash")
	}
	if len(call.Arguments) <= len("{}") {
		return ""
	}
	indented, err := jsonx.MarshalIndent(call.Arguments)
	if err != nil {
		indented = call.Arguments
	}
	return r.Highlighter.Code(string(indented), "json")
}

// fitsOnALine reports whether a command shows whole beside its tool's name, even on a phone.
func fitsOnALine(command string) bool { return len(command) <= 30 && !strings.Contains(command, "\n") }

// tally says how many lines a diff without file headers adds and removes.
func tally(diff string) string {
	lines := "\n" + diff
	return "+" + strconv.Itoa(strings.Count(lines, "\n+")) + " −" + strconv.Itoa(strings.Count(lines, "\n-"))
}

func shell(m *ai.BashMessage) *Tool {
	t := &Tool{Name: "!", Subject: m.Command, State: "done", Open: true, Output: text.Strip(m.Output)}
	if m.ExcludeFromContext {
		t.Name = "!!"
	}
	if !fitsOnALine(m.Command) {
		t.Input = escape(m.Command)
	}
	switch {
	case m.Cancelled:
		t.State, t.Note = "failed", "stopped"
	case m.ExitCode != nil && *m.ExitCode != 0:
		t.State, t.Note = "failed", "exit "+strconv.Itoa(*m.ExitCode)
	}
	return t
}
