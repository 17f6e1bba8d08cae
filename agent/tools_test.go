package agent_test

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
)

// sleeper sleeps for as long as its argument says, on the fake clock of synctest.
func sleeper(finished func(string)) agent.Tool {
	return tool("sleep", func(_ context.Context, a string) string {
		duration, _ := time.ParseDuration(a)
		time.Sleep(duration)
		finished(a)
		return a
	})
}

func TestAResultIsStoredWhileItsSiblingsRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var f *fixture
		sleep := sleeper(func(a string) {
			if a == "2s" {
				equal(t, results(f.History.Messages()), "1s")
			}
		})
		f = newFixture([]agent.Tool{sleep}, calls("sleep", "2s", "1s"))
		f.Hooks.FinishMessage = func(_ context.Context, message ai.Message) ai.Message {
			if result, ok := message.(*ai.ToolResultMessage); ok {
				changed := *result
				changed.Content = ai.TextContents(result.Content.Text() + "!")
				return &changed
			}
			return message
		}
		equal(t, results(f.run(t.Context())), "2s!", "1s!")
		equal(t, results(f.History.Messages()), "1s!", "2s!")
	})
}

func TestCallsThatShareAResourceRunInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var order []string
		sleep := sleeper(func(a string) { order = append(order, a) })
		sleep.Resource = func(json.RawMessage) string { return "file" }
		newFixture([]agent.Tool{sleep}, calls("sleep", "3s", "1s", "2s")).run(t.Context())
		equal(t, order, "3s", "1s", "2s")
	})
}

// endings runs calls that sleep, and says when each ended. One in milliseconds
// stands for a command, and the others work on what resource makes of their argument.
func endings(t *testing.T, readOnly bool, resource func(a string) string, durations ...string) (ended []string) {
	synctest.Test(t, func(t *testing.T) {
		ends, start := make(chan string, len(durations)), time.Now()
		sleep := sleeper(func(a string) { ends <- a + " at " + time.Since(start).String() })
		sleep.ReadOnly = readOnly
		sleep.Resource = func(arguments json.RawMessage) string {
			if strings.Contains(string(arguments), "ms") {
				return ""
			}
			return resource(string(arguments))
		}
		newFixture([]agent.Tool{sleep}, calls("sleep", durations...)).run(t.Context())
		for range durations {
			ended = append(ended, <-ends)
		}
	})
	return ended
}

func TestFileCallsAndCommandsKeepTheirOrder(t *testing.T) {
	got := endings(t, false, func(a string) string { return a }, "5000ms", "3000ms", "2s", "1s", "1ms")
	equal(t, got, "3000ms at 3s", "5000ms at 5s", "1s at 6s", "2s at 7s", "1ms at 7.001s")
}

func TestAFolderOverlapsWithItsFilesUnlessBothAreOnlyRead(t *testing.T) {
	resource := func(a string) string {
		switch {
		case strings.Contains(a, "3s"):
			return filepath.Join("src", "f")
		case strings.Contains(a, "2s"):
			return "src"
		}
		return "src2"
	}
	equal(t, endings(t, false, resource, "3s", "2s", "1s"), "1s at 1s", "3s at 3s", "2s at 5s")
	equal(t, endings(t, true, resource, "3s", "2s", "1s"), "1s at 1s", "2s at 2s", "3s at 3s")
}

func TestBadCallsGoBackToTheModel(t *testing.T) {
	crash := tool("crash", func(context.Context, string) string { panic("boom") })
	cut := calls("echo", "half")
	cut.Truncated = true
	f := newFixture([]agent.Tool{echo(), crash}, calls("nonesuch", ""), aitest.Call("echo", `{}`), aitest.Call("echo", `{"a": nonsense`), calls("crash", ""), cut)
	got := results(f.run(t.Context()))
	for i, want := range []string{"echo, crash", `"a"`, "not valid JSON", "boom", "output limit"} {
		if !strings.Contains(got[i], want) {
			t.Errorf("result %d is %q, want %q in it", i, got[i], want)
		}
	}
}

func TestAModelThatKeepsReachingTheOutputLimitIsStopped(t *testing.T) {
	cut := calls("echo", "half")
	cut.Truncated = true
	f := newFixture([]agent.Tool{echo()}, cut, cut, calls("echo", "whole"), cut, cut, cut, calls("echo", "never"))
	if got := results(f.run(t.Context())); len(got) != 6 {
		t.Errorf("results: %q", got)
	}
}

func TestHooksBlockRewriteAndEndTheRun(t *testing.T) {
	f := newFixture([]agent.Tool{echo()}, calls("echo", "plain", "bad"), calls("echo", "bad"))
	f.Hooks.BeforeToolCall = func(_ context.Context, use *agent.ToolUse) *agent.Result {
		if strings.Contains(string(use.Arguments), "bad") {
			return &agent.Result{Content: ai.TextContents("blocked"), IsError: true, Terminate: true}
		}
		use.Arguments = json.RawMessage(`{"a":"rewritten"}`)
		return nil
	}
	f.Hooks.AfterToolCall = func(_ context.Context, _ *agent.ToolUse, result *agent.Result) {
		result.Content = ai.TextContents(result.Content.Text() + " twice")
	}
	equal(t, results(f.run(t.Context())), "rewritten twice", "blocked", "blocked")
	if got := len(f.model.Requests()); got != 2 {
		t.Errorf("%d requests: only a turn whose every result terminates ends the run", got)
	}
}

func TestLateUpdatesAreDropped(t *testing.T) {
	var update func(agent.Result)
	leaky := echo()
	leaky.Execute = func(_ context.Context, call agent.Call) (agent.Result, error) {
		update = call.Update
		update(agent.TextResult("in time"))
		return agent.Result{}, nil
	}
	f := newFixture([]agent.Tool{leaky}, calls("echo", ""))
	f.run(t.Context())
	update(agent.TextResult("late"))
	if got := strings.Count(strings.Join(f.events, " "), "tool_execution_update"); got != 1 {
		t.Errorf("%d updates", got)
	}
}
