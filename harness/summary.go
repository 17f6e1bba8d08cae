package harness

import (
	"context"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/conversation/compact"
	"github.com/tau/tau/session"
)

// A summaryJob sends the requests for one summary to the selected model, and counts what they cost.
type summaryJob struct {
	compact.Summarizer
	session *Session
	level   ai.ThinkingLevel
	// retryStart is published before each further attempt.
	retryStart SummaryRetryStart
	// answered is the usage of the replies that the summarizer got, and retried that of the failures before them.
	answered, retried ai.Usage
}

func (s *Session) newSummary(retryStart SummaryRetryStart) *summaryJob {
	j := &summaryJob{session: s, retryStart: retryStart}
	j.Model, j.level = s.models.get()
	j.Complete = j.complete
	return j
}

func (j *summaryJob) complete(ctx context.Context, messages []ai.Message, maxTokens int) (*ai.AssistantMessage, error) {
	s, policy := j.session, j.session.settings().Retry
	if j.Model.Guessed.MaxTokens {
		maxTokens = 0 // it comes from the guess, and a limit that is too high fails the request
	}
	// No later request starts like this one, so writing it to a cache would be wasted.
	request := &ai.Request{Model: j.Model, Messages: messages, Options: ai.Options{Thinking: j.level, MaxTokens: maxTokens, CacheRetention: "none"}}
	if registry := s.registry(); registry.wants((*hook.ProviderHeaders)(nil)) {
		request.OnHeaders = registry.editHeaders // a gateway may need them
	}
	for attempts := 0; ; attempts++ {
		if err := s.budget.Affords(j.Model, j.answered.Cost.Total+j.retried.Cost.Total); err != nil {
			return nil, err
		}
		reply := ai.Complete(ctx, ai.ProviderFunc(s.stream), request)
		delay, due := backOff(policy, attempts, ai.Classify(reply, j.Model))
		if !due {
			j.answered = j.answered.Add(reply.Usage)
			return reply, ctx.Err()
		}
		j.retried = j.retried.Add(reply.Usage)
		if attempts == 0 {
			defer s.bus.publish(&SummaryRetryEnd{})
		}
		s.bus.publish(&SummaryRetryScheduled{Attempt: attempts + 1, MaxAttempts: policy.MaxRetries, DelayMs: delay.Milliseconds(), ErrorMessage: reply.ErrorMessage})
		if !sleep(ctx, delay) {
			return nil, ctx.Err()
		}
		s.bus.publish(&j.retryStart)
	}
}

// finish stores the usage that no summary's entry will carry, so that it counts
// in the session's totals and towards the limit on cost. After a failure that is all of it.
func (j *summaryJob) finish(failure error) {
	lost := j.retried
	if failure != nil {
		lost = lost.Add(j.answered)
	}
	if lost.TotalTokens > 0 || lost.Cost.Total > 0 {
		j.session.history.announce(&session.Usage{Kind: "failed_summary", Provider: j.Model.Provider, Model: j.Model.ID, Usage: lost})
	}
}
