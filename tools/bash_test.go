//go:build unix

package tools_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/tools"
)

func TestBashReportsOutputAndStatus(t *testing.T) {
	p := newProject(t, files{"f": "here\n"})
	p.want(p.Bash(), args{"command": "cat f", "timeout": 1e99}, "here\n")
	p.want(p.Bash(), args{"command": "true"}, "(no output)")
	p.fails(p.Bash(), args{"command": "echo oops >&2; exit 3"}, "oops\n\nCommand exited with code 3")
	p.fails(p.Bash(), args{"command": "sleep 100", "timeout": 0.05}, "timed out after 0.05 seconds")
	p.fails(p.Bash(), args{"command": "true", "timeout": -1}, "timeout")
	if err := os.RemoveAll(p.dir); err != nil {
		t.Fatal(err)
	}
	p.fails(p.Bash(), args{"command": "true"}, "working directory is gone")
}

func TestBashKeepsLongOutputInAFile(t *testing.T) {
	p := newProject(t, nil)
	result := p.call(p.Bash(), args{"command": "seq 5000"})
	var details struct {
		Path string `json:"fullOutputPath"`
	}
	if err := jsonx.Unmarshal(result.Details, &details); err != nil {
		t.Fatal(err)
	}
	full, _ := os.ReadFile(details.Path)
	if text := result.Content.Text(); !strings.HasPrefix(text, "3001\n") || !strings.Contains(text, details.Path) || len(strings.Fields(string(full))) != 5000 {
		t.Errorf("got %.20q…, and %d bytes in %s", text, len(full), details.Path)
	}
}

func TestBashStreamsAndCanBeAborted(t *testing.T) {
	p := newProject(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := p.Bash().Execute(ctx, agent.Call{
		Arguments: []byte(`{"command":"echo one; sleep 0.01; echo two; sleep 100"}`),
		Update: func(partial agent.Result) {
			if partial.Content.Text() == "one\ntwo\n" {
				cancel()
			}
		},
	})
	if text := result.Content.Text(); err != nil || !result.IsError || !strings.HasPrefix(text, "one\ntwo\n") || !strings.HasSuffix(text, "Command aborted") {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestPrefixIsForAllCommandsAndEnvForTheModelsOnly(t *testing.T) {
	t.Setenv("STALE", "stale")
	p := newProject(t, nil)
	p.Set = tools.New(tools.Options{Dir: p.dir, CommandPrefix: "P=prefix # note", Env: func() []string { return []string{"E=env", "STALE"} }})
	p.want(p.Bash(), args{"command": "echo $P $E $STALE"}, "prefix env\n")
	if message, err := p.RunCommand(t.Context(), "echo $P $E $STALE", nil); err != nil || message.Output != "prefix stale\n" {
		t.Errorf("got %+v, %v", message, err)
	}
}

func TestUserCommandOutputIsPlainText(t *testing.T) {
	p := newProject(t, nil)
	var streamed string
	script := `printf '\033[3'; sleep 0.02; printf '1mred\033]0;title\007 \303'; sleep 0.02; printf '\251\r\ncaf\351\n'; exit 2`
	message, err := p.RunCommand(t.Context(), script, func(text string) { streamed += text })
	if want := "red é\ncaf\uFFFD\n"; err != nil || message.Output != want || streamed != want || *message.ExitCode != 2 {
		t.Errorf("got %+v, %v; streamed %q", message, err, streamed)
	}

	ctx, cancel := context.WithCancel(t.Context())
	message, err = p.RunCommand(ctx, "echo started; sleep 100", func(string) { cancel() })
	if err != nil || !message.Cancelled || message.ExitCode != nil || !strings.HasPrefix(message.Output, "started\n") {
		t.Errorf("got %+v, %v", message, err)
	}
}

func TestNoToolBlocksOnAPipe(t *testing.T) {
	p := newProject(t, nil)
	if err := syscall.Mkfifo(filepath.Join(p.dir, "f"), 0o666); err != nil {
		t.Fatal(err)
	}
	p.fails(p.Read(), args{"path": "f"}, "not a regular file")
	p.fails(p.Edit(), oneEdit("a", "b"), "not a regular file")
	p.fails(p.Write(), args{"path": "f", "content": ""}, "not a regular file")
	p.want(p.Grep(), args{"pattern": "a"}, "No matches")
	for _, tool := range []agent.Tool{p.Ls(), p.Find()} {
		p.fails(tool, args{"path": "f", "pattern": "*"}, "not a directory")
	}
}

func TestProgramsGetMoreOutputThanModels(t *testing.T) {
	p := newProject(t, nil)
	for last, truncated := range map[string]bool{"5000": false, "300000": true} {
		var got struct {
			Output    string `json:"output"`
			Truncated bool   `json:"truncated"`
		}
		if err := jsonx.Unmarshal(p.call(p.Bash(), args{"command": "seq " + last}).StructuredContent, &got); err != nil {
			t.Fatal(err)
		}
		whole := strings.HasPrefix(got.Output, "1\n2\n") && strings.HasSuffix(got.Output, "\n"+last+"\n")
		if !whole || got.Truncated != truncated || strings.Contains(got.Output, "left out") != truncated || len(got.Output) > 1<<20+50 {
			t.Errorf("seq %s: %d bytes, truncated %v", last, len(got.Output), got.Truncated)
		}
	}
}
