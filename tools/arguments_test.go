package tools_test

import (
	"strings"
	"testing"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/dev/testenv"
)

// asModel makes a call the way the loop does, with mending and validation.
func (p project) asModel(tool, arguments string) agent.Result {
	return new(agent.Agent).CallTool(p.t.Context(), p.All(), "", ai.ToolCall{Name: tool, Arguments: []byte(arguments)}, nil)
}

func TestArgumentsThatCanBeObeyedAre(t *testing.T) {
	testenv.Need(t, "bash")
	p := newProject(t, files{"f": "1\n2\n3\n4\n", "-it's/inner": ""})
	for _, test := range [][3]string{
		{"bash", `{"cmd":"true\nls","workdir":"-it's"}`, "inner\n"},
		{"bash", `{"command":"cat f","cwd":".","description":"Show it","run_in_background":false}`, "1\n2\n3\n4\n"},
		{"read", `{"path":"f","file_path":"f","start_line":4}`, "4\n"},
		{"read", `{"path":"f","startLine":2,"endLine":"3"}`, "2\n3\n\n[Lines 2-3 of 4. The rest starts at offset=4.]"},
	} {
		if got := p.asModel(test[0], test[1]).Content.Text(); got != test[2] {
			t.Errorf("%s: got %q, want %q", test[1], got, test[2])
		}
	}
}

func TestOtherArgumentsAreRefused(t *testing.T) {
	testenv.Need(t, "bash")
	p := newProject(t, files{"f": "a"})
	for _, test := range [][3]string{
		{"bash", `{"command":"true; rm f","workdir":"missing"}`, "missing"},
		{"bash", `{"command":"rm f","workdir":"a","cwd":"b"}`, `"workdir"`},
		{"bash", `{"command":"rm f","run_in_background":true}`, `"run_in_background"`},
		{"edit", `{"path":"f","old_string":"a","new_string":"b","replace_all":true}`, `"replace_all"`},
		{"edit", `{"path":"f","edits":[{"oldText":"a","newText":"b","path":"g"}]}`, `"edits[0].path"`},
		{"write", `{"path":"f","content":"b","append":true}`, `"append"`},
		{"write", `{"path":"f","file_path":"g","content":"b"}`, `"file_path"`},
		{"read", `{"path":"f","offset":-5}`, "negative"},
		{"read", `{"path":"@f"}`, "leave it out"},
		{"grep", `{"pattern":"a","invert":true}`, `"invert"`},
	} {
		if result := p.asModel(test[0], test[1]); !result.IsError || !strings.Contains(result.Content.Text(), test[2]) || p.content("f") != "a" {
			t.Errorf("%s: got %q, and f holds %q", test[1], result.Content.Text(), p.content("f"))
		}
	}
}
