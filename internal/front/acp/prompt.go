package acp

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/conversation/supervise"
)

// Prompt answers when the session has nothing more to do. The SDK ends ctx at a
// session/cancel, and when another prompt for the session arrives.
func (s *server) Prompt(ctx context.Context, r sdk.PromptRequest) (sdk.PromptResponse, error) {
	t, err := s.thread(r.SessionId)
	if err != nil {
		return sdk.PromptResponse{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.life, cancel)()
	t.turn.Lock()
	defer t.turn.Unlock()

	var outcome outcome
	unsubscribe := t.session.Subscribe(outcome.observe)
	if err = t.carryOut(ctx, r.Prompt); err == nil {
		err = t.settle(ctx, &outcome)
	}
	reason := sdk.StopReasonCancelled
	if ctx.Err() != nil {
		t.stop()
		_ = t.session.Wait(t.server.life) // The protocol wants the last updates before the response.
	}
	if unsubscribe(); ctx.Err() != nil || errors.Is(err, harness.ErrCancelled) {
		err = nil
	} else if err == nil {
		reason, err = t.stopReason(ctx, &outcome)
	}
	return sdk.PromptResponse{StopReason: reason, Usage: t.tokens()}, failure(err)
}

// Cancel is also for a run that an extension began outside a turn.
func (s *server) Cancel(_ context.Context, r sdk.CancelNotification) error {
	if t, err := s.thread(r.SessionId); err == nil {
		t.stop()
	}
	return nil
}

// stop also empties the queue, or a prompt that was cancelled while it waited there would join the next run.
func (t *thread) stop() {
	t.session.ClearQueue()
	t.session.Abort()
	t.questions.dismiss()
}

// carryOut runs a command, or starts a run.
func (t *thread) carryOut(ctx context.Context, blocks []sdk.ContentBlock) error {
	if err := t.awaitStart(ctx); err != nil {
		return err
	}
	if t.signedOut || t.session.Model() == nil { // The user may have signed in at a terminal since.
		if err := t.session.Reload(ctx); err != nil {
			return err
		}
		t.signedOut = false
	}
	input, err := t.inputOf(blocks)
	if err != nil {
		return err
	}
	if run := t.action(input); run != nil {
		return run(ctx)
	}
	input.Delivery, input.Accepted = harness.FollowUp, func() { t.reply.echoed.Store(true) }
	disposition, err := t.session.Submit(ctx, input)
	if disposition == harness.Queued { // It waits for a run that an extension began.
		input.Accepted()
	}
	return err
}

// settle waits until the session is idle and no question is open. Plan mode asks
// its question after the run, and the run that the answer starts belongs in the
// same turn, because editors offer no way to cancel one outside a turn.
func (t *thread) settle(ctx context.Context, o *outcome) error {
	err := t.session.Wait(ctx)
	for seen := int64(-1); err == nil && seen != o.runs.Load(); err = t.session.Wait(ctx) {
		seen = o.runs.Load()
		t.session.AwaitDialogs(ctx)
	}
	return err
}

// outcome is how the runs of a turn ended.
type outcome struct {
	runs    atomic.Int64 // how many have ended
	mu      sync.Mutex
	last    *ai.AssistantMessage
	aborted bool
	worked  bool // whether any tool was called
}

func (o *outcome) observe(event harness.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch event := event.(type) {
	case *agent.TurnEnd:
		o.last, o.worked = event.Message, o.worked || len(event.ToolResults) > 0
	case *harness.Settled:
		o.aborted = event.Aborted
		o.runs.Add(1)
	}
}

// stopReason gives an error for an end that the protocol has no reason for.
func (t *thread) stopReason(ctx context.Context, o *outcome) (sdk.StopReason, error) {
	o.mu.Lock()
	last, aborted, worked := o.last, o.aborted, o.worked
	o.mu.Unlock()
	switch {
	case aborted:
		return sdk.StopReasonCancelled, nil
	case last == nil:
		return sdk.StopReasonEndTurn, nil
	case last.StopReason == ai.StopLength:
		return sdk.StopReasonMaxTokens, nil
	case isRefusal(last):
		if t.say("error", last.ErrorMessage); worked {
			return sdk.StopReasonRefusal, nil // The model has to remember what its tools did.
		}
		return sdk.StopReasonRefusal, t.takeBack(ctx)
	case !last.Failed():
		return sdk.StopReasonEndTurn, nil
	case last.RawStopReason == supervise.Stopped && t.session.OutOfTurns():
		t.say("warning", last.ErrorMessage)
		return sdk.StopReasonMaxTurnRequests, nil
	}
	if cause := ai.Classify(last, nil); cause != nil && cause.Kind == ai.FailureAuth {
		t.signedOut = true
		return "", sdk.NewRequestError(codeAuthRequired, last.ErrorMessage, nil)
	}
	return "", errors.New(last.ErrorMessage)
}

// isRefusal knows the reasons that providers give when the model, or a filter before it, will not go on.
func isRefusal(reply *ai.AssistantMessage) bool {
	return slices.Contains([]string{
		"refusal", "sensitive", "content_filter", "content_filtered", "guardrail_intervened", "safety", "prohibited_content",
	}, strings.ToLower(reply.RawStopReason))
}

// takeBack leaves a refused prompt on a branch of its own. The protocol tells editors that later requests go without it.
func (t *thread) takeBack(ctx context.Context) error {
	for _, entry := range slices.Backward(t.session.Store().Branch()) {
		if entry.Role() == "user" {
			_, err := t.session.Navigate(ctx, entry.ID(), hook.TreeOptions{})
			if errors.Is(err, harness.ErrCancelled) {
				return nil
			}
			return err
		}
	}
	return nil
}

// tokens returns the totals of the session.
func (t *thread) tokens() *sdk.Usage {
	used := t.session.Store().Stats().Usage
	return &sdk.Usage{
		InputTokens: int64(used.Input), OutputTokens: int64(used.Output), ThoughtTokens: new(int64(used.Reasoning)),
		CachedReadTokens: new(int64(used.CacheRead)), CachedWriteTokens: new(int64(used.CacheWrite)),
		TotalTokens: int64(used.Input + used.Output + used.CacheRead + used.CacheWrite),
	}
}
