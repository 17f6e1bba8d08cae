package textcall

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/internal/base/jsonx"
)

const ls = `{"name": "bash", "arguments": {"command":"ls"}}`

var readable = map[string]string{
	ls:                                       `bash{"command":"ls"}`,
	"\n[" + ls + "," + ls + "]\n":            `bash{"command":"ls"} bash{"command":"ls"}`,
	ls + "; " + ls:                           `bash{"command":"ls"} bash{"command":"ls"}`,
	"<tool_call>\n" + ls + "\n</tool_call>":  `bash{"command":"ls"}`,
	"<tool_call>[" + ls + "]</tool_call>":    `bash{"command":"ls"}`,
	"<tool_call>" + ls:                       `bash{"command":"ls"}`,
	"[TOOL_CALLS] [" + ls + "]":              `bash{"command":"ls"}`,
	`[TOOL_CALLS]read[ARGS]{"path":"a"}`:     `read{"path":"a"}`,
	`<function=read>{"path":"a"}</function>`: `read{"path":"a"}`,
	`<|python_tag|>{"name":"read","parameters":{"path":"a"}}`:                                                                               `read{"path":"a"}`,
	`{"tool_calls":[{"type":"function","function":{"name":"ls","arguments":"{}"}}]}`:                                                        `ls{}`,
	`<tool_call>{"name":"write","arguments":{"content":"</tool_call>"}}</tool_call>`:                                                        `write{"content":"</tool_call>"}`,
	"<tool_call>read\n<arg_key>path</arg_key>\n<arg_value>a</arg_value>\n</tool_call>":                                                      `read{"path":"a"}`,
	"<function=ls>\n</function>\n</tool_call>":                                                                                              `ls{}`,
	"<tool_call>\n<function=write>\n<parameter=path>\na\n</parameter>\n<parameter=content>\n  x\n\n</parameter>\n</function>\n</tool_call>": `write{"content":"  x\n","path":"a"}`,
}

var refused = map[string]error{
	"":                          ErrNoCall,
	"[]":                        ErrNoCall,
	"You could send " + ls:      ErrNoCall,
	ls + " is what I would do.": ErrNoCall,
	"```json\n" + ls + "\n```":  ErrNoCall,
	`{"name": "bash"}`:          ErrNoCall,
	`{"name": "bash", "description": "Runs it", "parameters": {}}`:  ErrNoCall,
	`{"name": "Ada Lovelace", "arguments": {}}`:                     ErrNoCall,
	"<tool_call> is the tag that Qwen uses.":                        ErrNoCall,
	"<tool_call>" + ls + "</tool_call> is an example of that form.": ErrNoCall,
	`{"name": "bash", "arguments": {"command": "ls}`:                ErrUnreadable,
	`<tool_call>{"name": "bash", "arguments": </tool_call>`:         ErrUnreadable,
	"<function=bash><parameter=command>rm -rf /tmp/half":            ErrUnreadable,
	"<tool_call>": ErrUnreadable,
	`<invoke name="bash"><parameter name="command">`: ErrUnreadable,
}

func TestReadsTheFormsOfOpenModels(t *testing.T) {
	for text, want := range readable {
		calls, err := Parse(text)
		var got []string
		for _, call := range calls {
			got = append(got, call.Name+string(call.Arguments))
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s\ngot %v (%v), want %s", text, got, err, want)
		}
	}
}

func TestGivesNoCallThatIsQuotedOrBroken(t *testing.T) {
	for text, want := range refused {
		if calls, err := Parse(text); calls != nil || !errors.Is(err, want) {
			t.Errorf("%s\ngot %v (%v), want %v", text, calls, err, want)
		}
	}
}

func TestRecognisesACallWrittenAsPython(t *testing.T) {
	for text, want := range map[string]string{
		`bash(command="ls")`: "bash", "[read(\n path='a'), read(path='b')]\n": "read", "read(2)": "", "read(fd, n=1)": "", `bash(command="ls") lists it.`: "",
	} {
		if got := PythonName(text); got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range readable {
		f.Add(text)
	}
	for text := range refused {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		calls, err := Parse(text)
		if (err == nil) == (len(calls) == 0) {
			t.Fatalf("got %d calls and the error %v", len(calls), err)
		}
		for _, call := range calls {
			var arguments map[string]json.RawMessage
			if !isName(call.Name) || jsontext.Value(call.Arguments).Kind() != '{' || jsonx.Unmarshal(call.Arguments, &arguments) != nil {
				t.Fatalf("%q with %s is no call", call.Name, call.Arguments)
			}
		}
		for _, quoted := range []string{"For example: " + text, text + "\nThat is all.", "```\n" + text + "\n```"} {
			if calls, _ := Parse(quoted); calls != nil {
				t.Fatalf("the quotation %q gave calls", quoted)
			}
		}
		CutTrailing(text)
		PythonName(text)
	})
}
