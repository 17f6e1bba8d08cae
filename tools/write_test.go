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

func TestWriteKeepsTheFormatOfWhatItReplaces(t *testing.T) {
	for name, test := range map[string][3]string{
		"CRLF":                  {"a\r\nb\r\n", "a\nc\r\nd\n", "a\r\nc\r\nd\r\n"},
		"mixed line ends":       {"a\r\nb\nc\r\n", "a\nb\nx\nc\n", "a\r\nb\nx\nc\r\n"},
		"CR alone":              {"a\rb\r", "a\nc\n", "a\rc\r"},
		"CRLF on purpose":       {"a\n", "a\r\n", "a\r\n"},
		"mark":                  {"\ufeffa", "b", "\ufeffb"},
		"mark from the model":   {"\ufeffa", "\ufeffb", "\ufeffb"},
		"UTF-16":                {"\xfe\xff\x00a\x00\r\x00\n", "é\n", "\xfe\xff\x00\xe9\x00\r\x00\n"},
		"binary":                {"\xff\x00\r\n", "é\n", "é\n"},
		"unshown line repeated": {"caf\xe9\nn=1\n", "caf\uFFFD\nn=2\n", "caf\xe9\nn=2\n"},
		"unshown line changed":  {"caf\xe9 1\n", "caf\uFFFD 2\n", "caf\xe9 1\n"},
		"encoding guessed":      {"caf\xe9\n", "café\n", "caf\xe9\n"},
	} {
		p := newProject(t, files{"f": test[0]})
		result := p.call(p.Write(), args{"path": "f", "content": test[1]})
		if got := p.content("f"); got != test[2] || result.IsError != (got == test[0]) {
			t.Errorf("%s: got %q, want %q (%s)", name, got, test[2], result.Content.Text())
		}
	}
}

func TestWriteKeepsACopyOfWhatTheModelHasNotSeenWhole(t *testing.T) {
	p := newProject(t, files{"unread": "a\nb\n", "paged": "a\nb\n", "f": "a\nx\n", "read": "a\nb\n", "changed": ""})
	p.ok(p.Read(), args{"path": "paged", "limit": 1})
	p.ok(p.Edit(), oneEdit("x", "b"))
	p.ok(p.Read(), args{"path": "read"})
	p.ok(p.Read(), args{"path": "changed"})
	p.save("changed", "a\nb\n")
	p.fails(p.Write(), args{"path": "changed", "content": "new"}, "changed since")
	for _, name := range []string{"unread", "paged", "f", "changed"} {
		_, path, _ := strings.Cut(p.ok(p.Write(), args{"path": name, "content": "new"}), " days in ")
		if data, err := os.ReadFile(path); string(data) != "a\nb\n" || strings.HasPrefix(path, p.dir) {
			t.Errorf("%s: the copy %q holds %q, %v", name, path, data, err)
		}
	}
	p.want(p.Write(), args{"path": "read", "content": "new"}, "Wrote 3 bytes to read.")
	p.want(p.Write(), args{"path": "unread", "content": "own"}, "Wrote 3 bytes to unread.")
}
