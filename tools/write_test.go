package tools_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/tools"
)

func TestWriteCreatesFoldersAndShowsWhatItReplaced(t *testing.T) {
	p := newProject(t, nil)
	if result := p.call(p.Write(), args{"path": "a/b/f", "content": "one\ntwo\n"}); result.IsError || result.Details != nil {
		t.Errorf("a new file: %+v", result)
	}
	result := p.call(p.Write(), args{"path": "a/b/f", "content": "one\n2\n"})
	if !strings.Contains(string(result.Details), `"diff":" 1 one\n-2 two\n+2 2"`) || p.content("a/b/f") != "one\n2\n" {
		t.Errorf("details %s, content %q", result.Details, p.content("a/b/f"))
	}
	p.fails(p.Write(), args{"path": "a", "content": ""}, "cannot write a")
}

func TestWriteRefusesOnceToBuryAChange(t *testing.T) {
	p := newProject(t, files{"f": "as read"})
	write := args{"path": "f", "content": "from the model"}

	p.ok(p.Read(), args{"path": "f"})
	p.save("f", "the user's work")
	p.fails(p.Write(), write, "changed since")
	if p.content("f") != "the user's work" {
		t.Fatal("the change is lost")
	}
	p.ok(p.Write(), write)

	p.save("f", "from the model") // saved again, with the same content
	p.ok(p.Edit(), oneEdit("model", "agent"))
	p.ok(p.Write(), write)

	p.save("f", "from the model, and the user")
	p.ok(p.Edit(), oneEdit("model", "agent"))
	p.fails(p.Write(), write, "changed since")
}

func TestWriteRemembersReadsFromBeforeAResume(t *testing.T) {
	p := newProject(t, files{"changed": "", "same": ""})
	readAt := time.Now().Add(-time.Hour)
	if err := os.Chtimes(filepath.Join(p.dir, "same"), time.Time{}, readAt.Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	var history []ai.Message
	for _, name := range []string{"changed", "same"} {
		history = append(history,
			&ai.AssistantMessage{Content: ai.Contents{ai.ToolCall{ID: "1", Name: "read", Arguments: []byte(`{"path":"` + name + `"}`)}}},
			&ai.ToolResultMessage{ToolCallID: "1", ToolName: "read", Timestamp: readAt.UnixMilli()})
	}
	p.Set = tools.New(tools.Options{Dir: p.dir, History: func() []ai.Message { return history }})
	p.ok(p.Write(), args{"path": "same", "content": "x"})
	p.fails(p.Write(), args{"path": "changed", "content": "x"}, "changed since")
	p.ok(p.Write(), args{"path": "changed", "content": "x"})
}

func TestWriteMakesNoFileOfAFoldersName(t *testing.T) {
	p := newProject(t, nil)
	p.fails(p.Write(), args{"path": "d/", "content": ""}, "names a folder")
	p.ok(p.Write(), args{"path": "d/f", "content": ""})
}
