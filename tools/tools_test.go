package tools_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/tools"
)

type (
	args  = map[string]any
	files = map[string]string
)

// A project is a scratch folder with its tools.
type project struct {
	*tools.Set
	t   *testing.T
	dir string
}

func newProject(t *testing.T, content files) project {
	dir := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	testenv.WriteFiles(t, dir, content)
	return project{tools.New(tools.Options{Dir: dir, OutputDir: t.TempDir()}), t, dir}
}

// call runs a tool, and turns an error into a failed result as the loop does.
func (p project) call(tool agent.Tool, arguments args) agent.Result {
	result, err := tool.Execute(p.t.Context(), agent.Call{Arguments: jsonx.Must(arguments)})
	if err != nil {
		return agent.ErrorResult(err.Error())
	}
	return result
}

func (p project) ok(tool agent.Tool, arguments args) string {
	p.t.Helper()
	result := p.call(tool, arguments)
	if result.IsError {
		p.t.Fatalf("%s %v: %s", tool.Name, arguments, result.Content.Text())
	}
	return result.Content.Text()
}

func (p project) want(tool agent.Tool, arguments args, want string) {
	p.t.Helper()
	if got := p.ok(tool, arguments); got != want {
		p.t.Errorf("%s %v:\n got %q\nwant %q", tool.Name, arguments, got, want)
	}
}

func (p project) fails(tool agent.Tool, arguments args, mentions ...string) {
	p.t.Helper()
	result := p.call(tool, arguments)
	for _, want := range mentions {
		if text := result.Content.Text(); !result.IsError || !strings.Contains(text, want) {
			p.t.Errorf("%s %v: got %q, want an error with %q", tool.Name, arguments, text, want)
		}
	}
}

func (p project) content(name string) string {
	data, _ := os.ReadFile(filepath.Join(p.dir, name))
	return string(data)
}

func (p project) save(name, content string) { testenv.WriteFiles(p.t, p.dir, files{name: content}) }

func TestDeclarationsAreWholeAndSmall(t *testing.T) {
	p := newProject(t, nil)
	for _, tool := range p.All() {
		if tool.Description == "" || !json.Valid(tool.Parameters) {
			t.Errorf("%s: %+v", tool.Name, tool.Tool)
		}
	}
	var request []args
	for _, tool := range p.Default() {
		request = append(request, args{"type": "function", "function": tool.Tool})
	}
	if size := len(jsonx.Must(request)); size > 2300 {
		t.Errorf("the default tools take %d bytes of every request", size)
	}
}

func TestArgumentsFromOtherAgentsAreMended(t *testing.T) {
	p := newProject(t, nil)
	const want = `{"edits":[{"newText":"b","oldText":"a"}],"path":"f"}`
	for _, given := range []string{
		want,
		`{"path":"f","oldText":"a","newText":"b"}`,
		`{"file_path":"f","old_string":"a","new_string":"b"}`,
		`{"path":"f","edits":{"oldText":"a","newText":"b"}}`,
		`{"path":"f","edits":"[{\"oldText\":\"a\",\"newText\":\"b\"},]"}`,
		`{"path":"f","edits":[{"oldText":"a","newText":"b"}],"oldText":"a","newText":"b"}`,
		`{"path":"f","edits":[{"oldText":"a","newText":"b"}],"oldText":"","newText":""}`,
		`{"path":"f","edits":"[{\"old_text\":\"a\",\"new_text\":\"b\"}]"}`,
	} {
		if got, err := p.Edit().PrepareArguments(t.Context(), []byte(given)); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v", given, got, err)
		}
	}
	for _, given := range []string{`null`, `[]`, `{"path":"f","edits":"prose"}`, `{"path":"f","oldText":"a"}`} {
		if got, err := p.Edit().PrepareArguments(t.Context(), []byte(given)); err != nil || string(got) != given {
			t.Errorf("%s: got %s, %v", given, got, err)
		}
	}
}

func TestEveryPathToAFileIsOneResource(t *testing.T) {
	p := newProject(t, files{"real/f": ""})
	if err := os.Symlink("real", filepath.Join(p.dir, "link")); err != nil {
		t.Skip(err)
	}
	for _, name := range []string{"f", "new/file"} {
		want := p.Read().Resource(jsonx.Must(args{"path": "real/" + name}))
		for _, path := range []string{"link/" + name, "x/../real/" + name, filepath.Join(p.dir, "real", name)} {
			if got := p.Write().Resource(jsonx.Must(args{"path": path})); got != want {
				t.Errorf("%s: got %s, want %s", path, got, want)
			}
		}
	}
}

func TestResolvePath(t *testing.T) {
	p := newProject(t, files{"@types/x": ""})
	home, _ := os.UserHomeDir()
	for given, want := range map[string]string{
		"":           p.dir,
		"@types/new": filepath.Join(p.dir, "@types/new"),
		"@notes.md":  filepath.Join(p.dir, "@notes.md"),
		"~/a":        filepath.Join(home, "a"),
		"~a":         filepath.Join(p.dir, "~a"),
		"file://" + filepath.ToSlash(p.dir) + "/a%20b": filepath.Join(p.dir, "a b"),
		"file://" + filepath.ToSlash(p.dir) + "/c#?":   filepath.Join(p.dir, "c#?"),
	} {
		if got := tools.ResolvePath(p.dir, given); got != want {
			t.Errorf("%q: got %s, want %s", given, got, want)
		}
	}
}
