package export

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/session"
)

const hostile = `"></title></code></script><script>alert(1)</script><img src=x onerror=alert(1)>`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sample has hostile text in every field, results out of order, and a branch that was left.
func sample(t *testing.T) *session.Session {
	s, err := session.New(session.Options{CWD: hostile, Dir: t.TempDir()})
	check(t, err)
	t.Cleanup(func() { s.Close() })
	add := func(data session.Data) *session.Entry {
		e, err := s.Append(data)
		check(t, err)
		return e
	}
	text, members := ai.TextContents(hostile), jsonx.Must(map[string]string{"path": hostile, "diff": "+" + hostile})
	first := add(&session.Message{Message: ai.NewUserMessage(hostile, ai.Image{Data: hostile, MimeType: "image/png"}, ai.Image{MimeType: hostile})})
	add(&session.Message{Message: ai.NewUserMessage("abandoned")})
	check(t, s.SetLeaf(first.ID()))
	for _, message := range []ai.Message{
		&ai.SystemMessage{Content: hostile},
		&ai.AssistantMessage{StopReason: ai.StopError, ErrorMessage: hostile, Content: ai.Contents{
			ai.Thinking{Thinking: hostile}, text[0], ai.ToolCall{ID: "1", Name: hostile, Arguments: members}, ai.ToolCall{ID: "2", Name: "second-call"},
		}},
		&ai.ToolResultMessage{ToolCallID: "2", Content: ai.TextContents("second-result" + hostile)},
		&ai.ToolResultMessage{ToolCallID: "1", Details: members},
		&ai.BashMessage{Command: hostile, Output: hostile},
		&ai.CustomMessage{CustomType: hostile, Content: text, Display: true},
		&ai.CustomMessage{Content: ai.TextContents("undisplayed")},
	} {
		add(&session.Message{Message: message})
	}
	add(&session.Name{Name: hostile})
	add(&session.Label{TargetID: first.ID(), Label: hostile})
	add(&session.ModelChange{Provider: hostile})
	add(&session.Compaction{Summary: hostile})
	return s
}

func TestHTML(t *testing.T) {
	var out strings.Builder
	check(t, HTML(&out, sample(t)))
	page := out.String()
	for _, unwanted := range []string{"<script", "<img src=x", "undisplayed"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page contains %q", unwanted)
		}
	}
	for _, next := range []string{`<span class="added">+`, "second-call", "second-result", "Another branch", "abandoned", "</html>"} {
		var found bool
		if _, page, found = strings.Cut(page, next); !found {
			t.Fatalf("%q is missing or out of order", next)
		}
	}
}

func TestJSONLHoldsOnlyTheBranch(t *testing.T) {
	s := sample(t)
	path, err := JSONLFile(s, filepath.Join(t.TempDir(), "new", "out.jsonl"))
	check(t, err)
	exported, err := session.View(path)
	check(t, err)
	defer exported.Close()
	if got, want := len(exported.Branch()), len(s.Entries())-1; got != want || len(exported.Entries()) != want {
		t.Fatalf("the branch has %d entries, want %d", got, want)
	}
}

func TestExportNeverReplacesTheSession(t *testing.T) {
	s := sample(t)
	before, _ := os.ReadFile(s.Path())
	_, htmlErr := HTMLFile(s, s.Path())
	_, jsonlErr := JSONLFile(s, s.Path())
	if after, _ := os.ReadFile(s.Path()); htmlErr == nil || jsonlErr == nil || string(after) != string(before) {
		t.Fatalf("errors: %v, %v", htmlErr, jsonlErr)
	}
}

func TestALongSessionKeepsItsOrderAndItsPairs(t *testing.T) {
	s, _ := session.New(session.Options{})
	var want []string
	for i := range 20 * batchSize {
		id := strconv.Itoa(i)
		_, _ = s.AppendMessage(&ai.AssistantMessage{Content: ai.Contents{ai.ToolCall{ID: id, Name: "call-" + id}}})
		_, _ = s.Append(&session.Custom{CustomType: "between"})
		_, _ = s.AppendMessage(&ai.ToolResultMessage{ToolCallID: id, ToolName: "call-alone", Content: ai.TextContents("result-" + id)})
		want = append(want, "call-"+id, "result-"+id)
	}
	var out strings.Builder
	check(t, HTML(&out, s))
	if got := regexp.MustCompile(`(call|result)-\w+`).FindAllString(out.String(), -1); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkHTML(b *testing.B) {
	s, _ := session.New(session.Options{})
	text := strings.Repeat("The **cart** keeps `items` in order, and more words follow here.\n\n```go\nx := 1\n```\n\n", 55)
	for range 100 {
		_, _ = s.AppendMessage(ai.NewUserMessage(text))
		_, _ = s.AppendMessage(&ai.AssistantMessage{Content: ai.TextContents(text)})
	}
	b.SetBytes(int64(200 * len(text)))
	for b.Loop() {
		if err := HTML(io.Discard, s); err != nil {
			b.Fatal(err)
		}
	}
}
