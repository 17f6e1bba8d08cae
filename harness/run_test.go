package harness_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
)

func TestRetriesLeaveNoTraceInTheContext(t *testing.T) {
	f := start(t, harness.Options{}, nil, aitest.Fail("500 boom"), aitest.Fail("429 slow"), aitest.Say("whole"))
	equal(t, f.prompt("go"), "whole")
	equal(t, f.seen("auto_retry", "agent_"), "agent_start agent_end auto_retry_start agent_start agent_end auto_retry_start agent_start auto_retry_end agent_end agent_settled")
	equal(t, *eventsOf[*harness.RetryEnd](f)[0], harness.RetryEnd{Success: true, Attempt: 2})
	equal(t, eventsOf[*harness.RetryStart](f)[1].DelayMs, 2)
	equal(t, eventsOf[*agent.RunEnd](f)[0].WillRetry, true)
	wantIn(t, f.sent(), "!boom", "!slow")
}

func TestRetriesEnd(t *testing.T) {
	fail := aitest.Fail("503 down")
	f := start(t, harness.Options{}, nil, fail, fail, fail, fail, fail)
	_, err := f.Prompt(t.Context(), "go")
	wantIn(t, fmt.Sprint(err), "down")
	equal(t, len(f.model.Requests()), 4)
	equal(t, eventsOf[*harness.RetryEnd](f)[0].Success, false)
}

func TestAbortEndsTheWaitForARetry(t *testing.T) {
	for name, abort := range map[string]func(*harness.Session){"abort": (*harness.Session).Abort, "abort retry": (*harness.Session).AbortRetry} {
		t.Run(name, func(t *testing.T) {
			f := start(t, harness.Options{Settings: `{"retry":{"baseDelayMs":60000}}`}, nil, aitest.Fail("500 boom"))
			f.submitUntil("go", "auto_retry_start")
			abort(f.Session)
			f.must(f.Wait(t.Context()))
			equal(t, len(f.model.Requests()), 1)
			equal(t, f.prompt("again"), "done")
		})
	}
}

func TestInputDuringARunNeedsADelivery(t *testing.T) {
	f := start(t, harness.Options{}, nil, aitest.Hang("half"))
	f.submitUntil("go", "message_update")
	if _, err := f.Submit(t.Context(), harness.Input{Text: "x"}); !errors.Is(err, harness.ErrBusy) {
		t.Errorf("got %v", err)
	}
	disposition, err := f.Submit(t.Context(), harness.Input{Text: "queued", Delivery: harness.FollowUp})
	f.must(err)
	equal(t, disposition, harness.Queued)
	f.Abort()
	f.must(f.Wait(t.Context()))
	equal(t, eventsOf[*harness.Settled](f)[0].Aborted, true)
	equal(t, strings.Join(f.ClearQueue().FollowUp, ""), "queued")
	equal(t, f.seen("queue"), "queue_update queue_update")
}

// However inputs race with the end of a run, each reaches the model exactly once.
func TestNoInputIsLost(t *testing.T) {
	f := start(t, harness.Options{Ephemeral: true}, nil)
	var senders sync.WaitGroup
	for sender, delivery := range []harness.Delivery{harness.Steer, harness.FollowUp, harness.Steer} {
		senders.Go(func() {
			for i := range 40 {
				if _, err := f.Submit(t.Context(), harness.Input{Text: fmt.Sprintf("[%d.%d]", sender, i), Delivery: delivery}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	senders.Wait()
	f.must(f.Wait(t.Context()))
	sent := f.sent()
	for i := range 120 {
		equal(t, strings.Count(sent, fmt.Sprintf("[%d.%d]", i/40, i%40)), 1)
	}
}

func TestACancelledPromptAbortsItsRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	wait := tool("wait", func(ctx context.Context) string { cancel(); <-ctx.Done(); return "stopped" })
	f := start(t, harness.Options{Tools: []agent.Tool{wait}}, nil, aitest.Call("wait", `{}`))
	if _, err := f.Prompt(ctx, "go"); !errors.Is(err, context.Canceled) || f.Running() {
		t.Errorf("got %v, running %v", err, f.Running())
	}
}

func TestACommandDuringARunIsStoredAfterTheTurn(t *testing.T) {
	var f *fixture
	meanwhile := tool("meanwhile", func(ctx context.Context) string {
		_, err := f.Bash(ctx, "echo typed", false, nil)
		return fmt.Sprint(err)
	})
	f = start(t, harness.Options{Tools: []agent.Tool{meanwhile}}, nil, aitest.Call("meanwhile", `{}`))
	f.prompt("go")
	var roles []string
	for _, message := range f.Store().Context().Messages {
		roles = append(roles, message.Role())
	}
	equal(t, strings.Join(roles, " "), "system user assistant toolResult bashExecution assistant")
}

func TestARunAskedForWhileSettlingFollows(t *testing.T) {
	f := start(t, harness.Options{}, func(api *harness.API) {
		var remove func()
		remove = harness.On(api, func(ctx context.Context, _ *hook.Settled) error {
			remove()
			return api.Session().Send(ctx, &ai.CustomMessage{CustomType: "t", Content: ai.TextContents("one more")}, harness.SendAndRun, "")
		})
	}, aitest.Say("first"), aitest.Say("second"))
	equal(t, f.prompt("go"), "second")
	equal(t, f.seen("agent_s"), "agent_start agent_settled agent_start agent_settled")
}

func TestAPanicEndsTheRunAndNotTheProgram(t *testing.T) {
	faulty := tool("faulty", nil)
	faulty.Resource = func(json.RawMessage) string { panic("boom") }
	f := start(t, harness.Options{Tools: []agent.Tool{faulty}}, nil, aitest.Call("faulty", `{}`))
	if _, err := f.Prompt(t.Context(), "go"); !errors.Is(err, harness.ErrCancelled) {
		t.Errorf("got %v", err)
	}
	wantIn(t, eventsOf[*harness.Warning](f)[0].Message, "boom")
	equal(t, f.prompt("again"), "done")
}
