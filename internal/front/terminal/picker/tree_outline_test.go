package picker

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

func TestASearchOfALargeTreeFindsAllInTheEnd(t *testing.T) {
	stored, err := session.New(session.Options{CWD: t.TempDir(), Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer stored.Close()
	for i := range 300 {
		if _, err := stored.AppendMessage(ai.NewUserMessage(fmt.Sprint(strings.Repeat("Pädding ", 4000), "topic-", i, "."))); err != nil {
			t.Fatal(err)
		}
	}
	o := newOutline(stored.Tree(), stored.Leaf(), filterDefault)
	for _, step := range []struct {
		query string
		want  int
	}{{"topic-2", 111}, {"topic-29", 11}, {"topic-29.", 1}, {"topic-1", 111}, {"", 300}} {
		rows := o.rows(step.query)
		for o.unfinished {
			rows = o.rows(step.query)
		}
		if len(rows) != step.want {
			t.Errorf("%q found %d entries, want %d", step.query, len(rows), step.want)
		}
	}
}

func TestAReplyThatOnlyCallsToolsHasNoRow(t *testing.T) {
	stored, err := session.New(session.Options{CWD: t.TempDir(), Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer stored.Close()
	for _, data := range []session.Data{
		&session.Message{Message: &ai.AssistantMessage{Content: ai.Contents{ai.ToolCall{ID: "c", Name: "bash", Arguments: []byte("{}")}}}},
		&session.Custom{CustomType: "a gate's note"},
		&session.Message{Message: &ai.ToolResultMessage{ToolCallID: "c", ToolName: "bash"}},
	} {
		if _, err := stored.Append(data); err != nil {
			t.Fatal(err)
		}
	}
	if rows := newOutline(stored.Tree(), stored.Leaf(), filterDefault).rows(""); len(rows) != 1 || rows[0].Entry != stored.Leaf() {
		t.Errorf("the rows are %v", rows)
	}
}
