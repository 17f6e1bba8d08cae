package session_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

const (
	header = `{"type":"session","version":3,"id":"abc","timestamp":"2026-01-01T00:00:00.000Z","cwd":"/project"}`
	stamp  = `"timestamp":"2026-01-01T00:00:01.000Z"`
)

// must is for calls that only fail if the test's own set-up is broken.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func entryLine(kind, id, parent, rest string) string {
	quoted := "null"
	if parent != "" {
		quoted = `"` + parent + `"`
	}
	return fmt.Sprintf(`{"type":%q,"id":%q,"parentId":%s,%s,%s}`, kind, id, quoted, stamp, rest)
}

// said returns the line of a user message whose text is its id.
func said(id, parent string) string {
	return entryLine("message", id, parent, `"message":{"role":"user","content":"`+id+`","timestamp":1}`)
}

func writeFile(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "2026_abc.jsonl")
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func lines(lines ...string) string { return strings.Join(lines, "\n") + "\n" }

func readFile(path string) string { return string(must(os.ReadFile(path))) }

// closing closes a session at the end of the test.
func closing(t testing.TB, s *session.Session) *session.Session {
	t.Cleanup(func() { s.Close() })
	return s
}

func open(t testing.TB, path string) *session.Session {
	t.Helper()
	s, err := session.Open(path)
	check(t, err)
	return closing(t, s)
}

func create(t testing.TB, dir string) *session.Session {
	return closing(t, must(session.New(session.Options{CWD: "/project", Dir: dir})))
}

func say(s *session.Session, text string) *session.Entry {
	return must(s.AppendMessage(ai.NewUserMessage(text)))
}

func texts(s *session.Session) []string {
	var out []string
	for _, message := range s.Context().Messages {
		switch m := message.(type) {
		case *ai.UserMessage:
			out = append(out, m.Content.Text())
		case *ai.AssistantMessage:
			out = append(out, m.Content.Text())
		case *ai.CustomMessage:
			out = append(out, m.Content.Text())
		case *ai.SystemMessage:
			out = append(out, "system:"+m.Prompt())
		case *ai.CompactionSummaryMessage:
			out = append(out, m.Summary)
		case *ai.BranchSummaryMessage:
			out = append(out, m.Summary)
		}
	}
	return out
}

func wantTexts(t testing.TB, s *session.Session, want ...string) {
	t.Helper()
	if got := texts(s); !slices.Equal(got, want) {
		t.Fatalf("context = %q, want %q", got, want)
	}
}

// wantNotice checks that the notices contain part or, for "", that there are none.
func wantNotice(t testing.TB, s *session.Session, part string) {
	t.Helper()
	got := strings.Join(s.Notices(), "\n")
	if !strings.Contains(got, part) || (part == "" && got != "") {
		t.Fatalf("notices = %q, want %q", got, part)
	}
}
