package harness_test

import (
	"strings"
	"testing"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
)

func TestAServersTrueWindowIsAdopted(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	cut := aitest.Say("from half of the conversation")
	cut.Usage = ai.Usage{Input: 4096, Output: 5}
	server := aitest.NewServer(aitest.Say("noted"), aitest.Say("noted"), cut)
	defer server.Close()
	for range 20 {
		server.Plan(aitest.Say("whole"))
	}
	model := aitest.Model()
	model.API, model.BaseURL, model.Provider = "openai-completions", server.URL+"/v1", "openai"
	t.Setenv("OPENAI_API_KEY", "test-key")
	s, err := harness.Open(t.Context(), harness.Options{Dir: t.TempDir(), AgentDir: t.TempDir(), FixedModel: model})
	f := &fixture{Session: s, t: t}
	f.must(err)
	defer s.Close(t.Context())
	s.Subscribe(func(event harness.Event) { f.events = append(f.events, event) })

	f.prompt(strings.Repeat("abc ", 4000))
	f.prompt(strings.Repeat("abc ", 4000))
	equal(t, f.prompt("go on"), "whole")
	equal(t, s.ContextUsage().Window, 4096)
	wantIn(t, eventsOf[*harness.Warning](f)[0].Message, "4096 tokens")
	equal(t, f.seen("compaction"), "compaction_start compaction_end")
}
