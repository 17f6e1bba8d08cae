package harness_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
)

// counting returns options with a tool "count" whose result never changes, and one "poll" whose result does.
func counting(calls *int) harness.Options {
	return harness.Options{Tools: []agent.Tool{
		tool("count", func(context.Context) string { *calls++; return "counted" }),
		tool("poll", func(context.Context) string { *calls++; return fmt.Sprint(*calls) }),
	}}
}

func (f *fixture) stopped(text string, parts ...string) {
	f.t.Helper()
	_, err := f.Prompt(f.t.Context(), text)
	wantIn(f.t, fmt.Sprint(err), append(parts, "The run was stopped")...)
}

const written = `{"name": "count", "arguments": {}}`

func TestWhatIsNoAnswerIsSentBack(t *testing.T) {
	for _, c := range []struct {
		reply aitest.Reply
		told  string
	}{
		{aitest.Reply{}, "was empty"},
		{aitest.Say(" \n"), "was empty"},
		{aitest.Think("I should look.", ""), "only reasoning"},
		{aitest.Think("Perhaps this?\n"+written, ""), "only reasoning"},
		{aitest.Reply{Content: ai.Contents{ai.Thinking{Thinking: written}}, Truncated: true}, "output limit"},
		{aitest.Say("That failed. Now let me read main.go."), "announced a tool call"},
		{aitest.Say("I'll run the tests for you:"), "announced a tool call"},
		{aitest.Say(`<tool_call>{"name": "mkdir", "arguments": {}}</tool_call>`), "no such tool"},
		{aitest.Say(`<tool_call>{"name": "count", "argum`), "could not be read"},
		{aitest.Say("```json\n" + written + "\n```"), "did not run"},
		{aitest.Say(`[bash(command="ls")]`), "written as Python"},
		{aitest.Say("Counting comes first.\n<function=count>\n</function>"), "did not run"},
	} {
		calls := 0
		f := start(t, counting(&calls), nil, c.reply)
		equal(t, f.prompt("count them"), "done")
		wantIn(t, f.sent(), c.told, "bash(command)", "request: count them")
		equal(t, calls, 0)
	}
}

func TestAnswersAreLeftAlone(t *testing.T) {
	for _, answer := range []string{
		"A call looks like " + written + " here.",
		"The form is:\n<tool_call>" + written + "</tool_call>",
		"Like this.\n```\n<tool_call>" + written + "</tool_call>\n```",
		`{"name": "my-package", "version": "1.0.0"}`,
		"Fixed. Let me know if anything is missing.",
		"I'll run the migration once it is approved.",
		"Shall I go on? I'll edit it if you agree.",
		strings.Repeat("A step of the plan. ", 30) + "Next I'll run the tests.",
	} {
		calls := 0
		f := start(t, counting(&calls), nil, aitest.Think(written, answer))
		equal(t, f.prompt("go"), answer)
		equal(t, calls, 0)
	}
	f := start(t, harness.Options{Select: harness.ToolSelection{None: true}}, nil, aitest.Say(written))
	equal(t, f.prompt("write a call"), written)
}

func TestAWrittenCallIsARealOneThatGatesSee(t *testing.T) {
	calls, gated := 0, 0
	f := start(t, counting(&calls), func(api *harness.API) {
		harness.On(api, func(_ context.Context, call *hook.ToolCall) error {
			gated++
			call.Block = gated == 2
			return nil
		})
	}, aitest.Say(written), aitest.Think("<function=count></function>", ""))
	equal(t, f.prompt("go"), "done")
	equal(t, fmt.Sprint(calls, gated), "1 2")
	wantIn(t, f.sent(), `"type":"toolCall"`, "counted", "!Your reply")
}

func TestARunWithoutAnswersFailsAndTheNextStartsAfresh(t *testing.T) {
	f := start(t, harness.Options{}, nil, slices.Repeat([]aitest.Reply{{}}, 5)...)
	f.stopped("go", "no answer in 4 tries")
	equal(t, len(f.model.Requests()), 4)
	equal(t, f.prompt("again"), "done")
}

func TestTheBrakeTellsAndThenStops(t *testing.T) {
	for _, length := range []int{1, 2, 6} {
		var cycle []aitest.Reply
		for i := range length {
			cycle = append(cycle, aitest.Call("count", map[string]int{"n": i / 2, "last": (i + 1) / length}))
		}
		calls := 0
		f := start(t, counting(&calls), nil, slices.Repeat(cycle, 20)...)
		f.stopped("go", "loop", "8 times")
		equal(t, calls, 8*length)
		wantIn(t, f.sent(), "3 times", "5 times", "Once more", "!2 times")
	}
}

func TestTheBrakeStopsAModelThatOnlyDodgesEachNote(t *testing.T) {
	usual, dodge := aitest.Call("count", `{"n":1}`), aitest.Call("count", `{"n":2}`)
	calls := 0
	f := start(t, counting(&calls), nil, slices.Repeat([]aitest.Reply{dodge, usual, usual, usual}, 20)...)
	f.stopped("go", "loop", "after it was told")
	equal(t, calls, 16)
}

func TestPollingThatChangesIsNoLoop(t *testing.T) {
	calls := 0
	f := start(t, counting(&calls), nil, slices.Repeat([]aitest.Reply{aitest.Call("count", "{}"), aitest.Call("poll", "{}")}, 15)...)
	equal(t, f.prompt("go"), "done")
	wantIn(t, f.sent(), "!You have made")
}

func TestAReplyCutByTheWindowIsAskedForAgain(t *testing.T) {
	cut := aitest.Reply{Content: ai.TextContents("So the"), Truncated: true, Usage: ai.Usage{Input: 199_900, Output: 100}}
	long := strings.Repeat("word ", 200)
	f := start(t, harness.Options{}, nil, aitest.Say(long), cut)
	f.prompt(long)
	equal(t, f.prompt("go"), "done")
	equal(t, f.seen("compaction"), "compaction_start compaction_end")
	wantIn(t, f.sent(), "!So the")
}

func TestATurnBudgetHoldsAgainstAnExtensionThatKeepsGoing(t *testing.T) {
	f := start(t, harness.Options{MaxTurns: 3}, func(api *harness.API) {
		harness.On(api, func(context.Context, *hook.Settled) error {
			_, err := api.Session().Submit(t.Context(), harness.Input{Text: "more", Source: "extension"})
			return err
		})
	})
	f.stopped("go", "--max-turns")
	equal(t, len(f.model.Requests()), 3)
	f.stopped("again", "--max-turns")
	equal(t, len(f.model.Requests()), 6)
}

func TestACostBudgetStopsAToolThatSpends(t *testing.T) {
	spender := tool("spend", nil)
	spender.Execute = func(ctx context.Context, call agent.Call) (agent.Result, error) {
		for dollars := 1.0; ctx.Err() == nil; dollars++ {
			call.Update(agent.Result{Usage: &ai.Usage{Cost: ai.Cost{Total: dollars}}})
		}
		return agent.Result{}, ctx.Err()
	}
	f := start(t, harness.Options{MaxCost: 2.5, Tools: []agent.Tool{spender}}, nil, aitest.Call("spend", "{}"))
	f.stopped("go", "$3.0001 has been spent")
	f.stopped("again", "--max-cost")
	equal(t, len(f.model.Requests()), 1)
}

func TestAFailedSummaryCountsTowardsTheCostBudget(t *testing.T) {
	cutOff := aitest.Reply{Content: ai.TextContents("The gist is"), Truncated: true, Usage: ai.Usage{Output: 1_000_000}}
	f := start(t, harness.Options{MaxCost: 1}, nil, aitest.Say("a"), aitest.Say("b"), cutOff)
	f.prompt("one" + long)
	f.prompt("two" + long)
	_, err := f.Compact(t.Context(), "")
	wantIn(t, fmt.Sprint(err), "cut off")
	_, err = f.Compact(t.Context(), "")
	wantIn(t, fmt.Sprint(err), "has been spent")
	f.stopped("three", "--max-cost")
	equal(t, len(f.model.Requests()), 3)
}

func TestACostBudgetStopsARunThatMovesToAModelWithoutPrices(t *testing.T) {
	var f *fixture
	switcher := tool("switch", func(ctx context.Context) string {
		free := aitest.Model()
		free.ID, free.Cost = "free", ai.Prices{}
		return fmt.Sprint(f.SetModel(ctx, free))
	})
	f = start(t, harness.Options{MaxCost: 1, Tools: []agent.Tool{switcher}}, nil, aitest.Call("switch", "{}"))
	f.stopped("go", "test/free has no known cost")
	equal(t, len(f.model.Requests()), 1)
}
