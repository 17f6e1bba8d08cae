package session_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

func TestFileAppearsWithTheFirstUserMessage(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	s := create(t, dir)
	must(s.Append(&session.Name{Name: " two\nlines "}))
	if _, err := os.Stat(dir); !errors.Is(err, os.ErrNotExist) {
		t.Fatalf("the folder exists before anyone spoke: %v", err)
	}
	say(s, "hello")
	if got := open(t, s.Path()); got.Name() != "two lines" || got.Header() != s.Header() {
		t.Fatalf("name %q, header %+v", got.Name(), got.Header())
	}
	for _, path := range []string{dir, s.Path()} {
		if mode := must(os.Stat(path)).Mode(); mode&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
}

func TestEveryTypeSurvivesTheFile(t *testing.T) {
	s := create(t, t.TempDir())
	first := say(s, "hello").ID()
	usage := ai.Usage{Input: 3, TotalTokens: 3}
	all := []session.Data{
		&session.ModelChange{Provider: "p", ModelID: "m"},
		&session.ThinkingLevelChange{ThinkingLevel: ai.ThinkingHigh},
		&session.Usage{Kind: "warm", Provider: "p", Model: "m", Usage: usage},
		&session.Custom{CustomType: "x", Data: json.RawMessage(`{"a":1}`)},
		&session.Label{TargetID: first, Label: "here"},
		&session.Name{Name: "name"},
		&session.ContextEdit{TargetID: first, Replacement: &session.Replacement{Content: ai.TextContents("new")}},
		&session.ContextEdit{TargetID: first},
		&session.BranchSummary{FromID: first, Summary: "left", Usage: &usage},
		&session.Compaction{Summary: "gist", FirstKeptEntryID: first, Usage: &usage, FromHook: true},
		&session.Unknown{Type: "future", Members: map[string]json.RawMessage{"x": json.RawMessage("[1]")}},
	}
	for _, data := range all {
		must(s.Append(data))
	}
	custom := must(s.AppendMessage(&ai.CustomMessage{CustomType: "note", Content: ai.TextContents("text"), Plain: true}))
	if line := string(must(custom.JSON())); !strings.Contains(line, `"type":"custom_message"`) || !strings.Contains(line, `"content":"text"`) {
		t.Errorf("custom message = %s", line)
	}
	again := open(t, s.Path())
	for i, want := range all {
		if got := must(again.Entries()[i+1].Data()); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	wantTexts(t, again, "gist", "left", "text")
	if c := again.Context(); c.Model.ModelID != "m" || c.ThinkingLevel != ai.ThinkingHigh || c.Fresh != 2 {
		t.Errorf("context = %+v", c)
	}
	if got := again.Stats().Usage.Input; got != 9 {
		t.Errorf("input tokens = %d, want 9", got)
	}
}

func TestInvalidDataIsRefused(t *testing.T) {
	s := create(t, "")
	other := say(s, "on another branch")
	check(t, s.SetLeaf(""))
	name := must(s.Append(&session.Name{Name: "x"}))
	for _, data := range []session.Data{
		&session.Message{},
		&session.Label{TargetID: "absent"},
		&session.ContextEdit{TargetID: other.ID()},
		&session.ContextEdit{TargetID: name.ID()},
		&session.Custom{Data: json.RawMessage("{")},
	} {
		if _, err := s.Append(data); err == nil || s.Leaf() != name {
			t.Errorf("%+v was accepted", data)
		}
	}
	if _, err := session.New(session.Options{ID: "../up"}); err == nil {
		t.Error("an id with a path in it was accepted")
	}
}

func TestCompactionCheckpointsThePrompt(t *testing.T) {
	s := create(t, t.TempDir())
	must(s.AppendMessage(&ai.SystemMessage{Content: "one"}))
	say(s, "old")
	kept := say(s, "kept")
	must(s.AppendMessage(&ai.SystemMessage{Content: "two"}))
	must(s.Append(&session.Compaction{Summary: "gist", FirstKeptEntryID: kept.ID()}))
	wantTexts(t, s, "system:one\n\ntwo", "gist", "kept")
	must(s.Append(&session.Compaction{Summary: "all"}))
	wantTexts(t, open(t, s.Path()), "system:one\n\ntwo", "all")
}

func TestContextKeepsItsPointers(t *testing.T) {
	s := open(t, writeFile(t, lines(header, said("a", ""), said("b", "a"))))
	before := s.Context()
	message := ai.NewUserMessage("c")
	must(s.AppendMessage(message))
	must(s.Append(&session.ContextEdit{TargetID: "a"}))
	if after := s.Context(); after.Messages[0] != before.Messages[1] || after.Messages[1] != message || len(before.Messages) != 2 {
		t.Fatalf("before %v, after %v", before.Messages, after.Messages)
	}
}

func TestStatsCoverAllBranches(t *testing.T) {
	s := create(t, t.TempDir())
	say(s, "go")
	must(s.AppendMessage(&ai.AssistantMessage{Content: ai.Contents{ai.ToolCall{ID: "1"}, ai.ToolCall{ID: "2"}}, Usage: ai.Usage{Output: 5}}))
	s.Stats()
	must(s.AppendMessage(&ai.ToolResultMessage{ToolCallID: "1", Usage: &ai.Usage{Output: 2}}))
	check(t, s.SetLeaf(""))
	want := session.Stats{Messages: 3, UserMessages: 1, AssistantMessages: 1, ToolCalls: 2, ToolResults: 1, Usage: ai.Usage{Output: 7}}
	if got := s.Stats(); got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func TestForkKeepsUnknownMembersAndLabels(t *testing.T) {
	odd := entryLine("message", "b", "a", `"message":{"role":"user","content":"b","mood":1},"extra":true`)
	s := open(t, writeFile(t, lines(header, said("a", ""), odd, said("c", "a"), entryLine("label", "l", "c", `"targetId":"b","label":"mark"`))))
	fork := closing(t, must(s.Fork("b", session.Options{Dir: t.TempDir()})))
	wantTexts(t, fork, "a", "b")
	if h := fork.Header(); h.ParentSession != s.Path() || h.CWD != "/project" || fork.Label("b") != "mark" || !strings.Contains(readFile(fork.Path()), odd) {
		t.Fatalf("fork:\n%s", readFile(fork.Path()))
	}
	empty := closing(t, must(s.Fork("", session.Options{Dir: t.TempDir()})))
	if _, err := os.Stat(empty.Path()); err == nil {
		t.Error("a fork without a conversation has a file")
	}
	if copied := must(s.Copy(session.Options{CWD: "/other"})); len(copied.Entries()) != 4 || copied.Header().CWD != "/other" || copied.Path() != "" {
		t.Errorf("copy has %d entries and header %+v", len(copied.Entries()), copied.Header())
	}
}

func TestViewFollowsAndNeverWrites(t *testing.T) {
	path := writeFile(t, lines(header, said("a", ""))+said("b", "a")[:30])
	view := closing(t, must(session.View(path)))
	wantNotice(t, view, "")
	check(t, os.WriteFile(path, []byte(lines(header, said("a", ""), said("b", "a"), said("c", "a"))), 0o600))
	if got := must(view.Refresh()); len(got) != 2 || session.InUse(path) {
		t.Fatalf("Refresh gave %d entries", len(got))
	}
	before := readFile(path)
	say(view, "private")
	wantTexts(t, view, "a", "c", "private")
	if readFile(path) != before {
		t.Error("the view wrote to the file")
	}
	check(t, os.WriteFile(path, []byte(lines(header)), 0o600))
	if _, err := view.Refresh(); !errors.Is(err, session.ErrReplaced) {
		t.Errorf("Refresh of a shorter file: %v", err)
	}
}

func TestConcurrentUse(t *testing.T) {
	s := create(t, t.TempDir())
	var group sync.WaitGroup
	for writer := range 8 {
		group.Go(func() {
			for range 25 {
				say(s, strconv.Itoa(writer)).Message()
				s.Context()
				s.Stats()
			}
		})
	}
	group.Wait()
	wantTexts(t, open(t, s.Path()), texts(s)...)
	if got := len(texts(s)); got != 200 {
		t.Fatalf("%d messages, want 200", got)
	}
}
