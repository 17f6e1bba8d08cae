package harness_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
)

var long = strings.Repeat(" word", 50)

func gists(n int) []aitest.Reply {
	replies := make([]aitest.Reply, n)
	for i := range replies {
		replies[i] = aitest.Say("the-gist")
	}
	return replies
}

func TestCompactionInsideAToolLoop(t *testing.T) {
	full := aitest.Call("work", `{}`)
	full.Usage = ai.Usage{Input: aitest.Model().ContextWindow - 1}
	work := tool("work", func(context.Context) string { return "result" + long })
	f := start(t, harness.Options{Tools: []agent.Tool{work}}, nil, aitest.Say("old answer"), full)
	f.prompt("old question" + long)
	f.model.Plan(gists(3)...)
	f.prompt("new question")
	equal(t, f.seen("compaction", "turn_"), "turn_start turn_end turn_start turn_end compaction_start compaction_end turn_start turn_end")
	wantIn(t, f.sent(), "the-gist", "result", "!old question", "You are Tau")
}

func TestOverflowIsMendedOnceOnly(t *testing.T) {
	overflow := aitest.Fail("400 prompt is too long: 300000 tokens > 200000 maximum")
	f := start(t, harness.Options{}, nil, aitest.Say("a"), overflow, aitest.Say("the-gist"), overflow, overflow)
	f.prompt("old" + long)
	_, err := f.Prompt(t.Context(), "new"+long)
	wantIn(t, fmt.Sprint(err), "too long")
	equal(t, len(f.model.Requests()), 4)
	equal(t, eventsOf[*harness.CompactionEnd](f)[0].WillRetry, true)
}

func TestASummaryIsRetried(t *testing.T) {
	f := start(t, harness.Options{}, nil)
	f.prompt("one" + long)
	f.prompt("two" + long)
	f.model.Plan(aitest.Fail("500 boom"), aitest.Say("the-gist"))
	result, err := f.Compact(t.Context(), "dwell on this")
	f.must(err)
	wantIn(t, result.Summary, "the-gist")
	wantIn(t, f.sent(), "dwell on this")
	equal(t, f.seen("summarization"), "summarization_retry_scheduled summarization_retry_attempt_start summarization_retry_finished")
	equal(t, f.ContextUsage().Unconfirmed, true)
}

func TestExtensionsCancelOrWriteTheSummary(t *testing.T) {
	f := start(t, harness.Options{}, func(api *harness.API) {
		harness.On(api, func(_ context.Context, e *hook.BeforeCompact) error {
			e.Cancel = e.Instructions == "cancel"
			e.Compaction = &hook.Compaction{Summary: "own summary", FirstKeptEntryID: e.Instructions}
			return nil
		})
	})
	f.prompt("one" + long)
	f.prompt("two" + long)
	if _, err := f.Compact(t.Context(), "cancel"); !errors.Is(err, harness.ErrCancelled) {
		t.Errorf("got %v", err)
	}
	_, err := f.Compact(t.Context(), "no-such-entry")
	wantIn(t, fmt.Sprint(err), "no-such-entry")
	_, err = f.Compact(t.Context(), "")
	f.must(err)
	f.prompt("three")
	wantIn(t, f.sent(), "own summary", "!two word")
}

func TestAMessageThatNoRequestHoldsDoesNotBlockTheSession(t *testing.T) {
	f := start(t, harness.Options{}, nil, aitest.Fail("400 prompt is too long: 300000 tokens > 200000 maximum"))
	_, err := f.Prompt(t.Context(), strings.Repeat("huge ", aitest.Model().ContextWindow))
	wantIn(t, fmt.Sprint(err), "too long")
	wantIn(t, eventsOf[*harness.Warning](f)[0].Message, "left out from now on")
	f.prompt("small")
	wantIn(t, f.sent(), "small", "!huge")
}

func TestOverflowHalvesAContextThatSeemsToFit(t *testing.T) {
	f := start(t, harness.Options{Settings: "{}"}, nil)
	f.prompt("first" + long)
	f.prompt("second" + long)
	f.model.Plan(aitest.Fail("400 prompt is too long: 300 tokens > 200 maximum"), aitest.Say("the-gist"), aitest.Say("answer"))
	equal(t, f.prompt("third"), "answer")
	wantIn(t, f.sent(), "the-gist", "third", "!first word")
}

func TestAFullContextIsCompactedBeforeTheRunSettles(t *testing.T) {
	full := aitest.Say("answer" + long)
	full.Usage = ai.Usage{Input: aitest.Model().ContextWindow - 1}
	f := start(t, harness.Options{}, nil, full, aitest.Say("the-gist"))
	_, err := f.Compact(t.Context(), "")
	wantIn(t, fmt.Sprint(err), "Nothing to compact")
	f.prompt("question" + long)
	wantIn(t, f.seen("compaction", "agent_"), "agent_end compaction_start compaction_end agent_settled")
	_, err = f.Compact(t.Context(), "")
	wantIn(t, fmt.Sprint(err), "Already compacted")
}
