package harness

import (
	"context"
	"fmt"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/workspace/config"
)

// retrier counts a run's failures in a row and waits between them.
type retrier struct {
	session  *Session
	attempts int
}

// backOff returns how long to wait after a failure, if another attempt is due at all.
func backOff(policy config.Retry, attempts int, failure *ai.Failure) (time.Duration, bool) {
	if failure == nil || failure.Kind != ai.FailureTransient || !policy.Enabled || attempts >= policy.MaxRetries {
		return 0, false
	}
	if asksTooMuch(policy, failure) {
		return 0, false
	}
	const maxDoublings = 20 // more could overflow
	delay := min(policy.BaseDelay.Duration()<<min(attempts, maxDoublings), policy.MaxAgentDelay.Duration())
	return max(delay, failure.RetryAfter), true
}

func asksTooMuch(policy config.Retry, failure *ai.Failure) bool {
	limit := policy.Provider.MaxRetryDelay.Duration()
	return failure != nil && limit > 0 && failure.RetryAfter > limit
}

func (r *retrier) delay(reply *ai.AssistantMessage, model *ai.Model) (time.Duration, bool) {
	return backOff(r.session.settings().Retry, r.attempts, ai.Classify(reply, model))
}

// again waits and reports true if a failed reply is to be asked for again.
func (r *retrier) again(ctx context.Context, reply *ai.AssistantMessage, model *ai.Model) bool {
	s, policy := r.session, r.session.settings().Retry
	delay, due := r.delay(reply, model)
	if !due {
		if asksTooMuch(policy, reply.Failure) {
			s.Warn(fmt.Sprintf("The provider asks for a wait of %v, which is longer than retry.provider.maxRetryDelayMs allows.", reply.Failure.RetryAfter))
		}
		return false
	}
	ctx, done := s.tasks.retryDelay.begin(ctx)
	defer done()
	r.attempts++
	s.bus.publish(&RetryStart{Attempt: r.attempts, MaxAttempts: policy.MaxRetries, DelayMs: delay.Milliseconds(), ErrorMessage: reply.ErrorMessage})
	s.history.omit(reply)
	if !sleep(ctx, delay) {
		r.end(&RetryEnd{FinalError: "Retry cancelled"})
		return false
	}
	return true
}

func (r *retrier) succeeded() { r.end(&RetryEnd{Success: true}) }

func (r *retrier) giveUp(reply *ai.AssistantMessage) {
	r.end(&RetryEnd{FinalError: reply.ErrorMessage})
}

func (r *retrier) end(event *RetryEnd) {
	if event.Attempt, r.attempts = r.attempts, 0; event.Attempt > 0 {
		r.session.bus.publish(event)
	}
}

// AbortRetry gives up a reply whose retry is waiting for its delay to pass.
func (s *Session) AbortRetry() { s.tasks.retryDelay.cancelAfter(0) }

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
