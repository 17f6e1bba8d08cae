package ai_test

import (
	"testing"

	"github.com/tau/tau/ai"
)

func TestClassifyByText(t *testing.T) {
	for kind, messages := range map[ai.FailureKind][]string{
		ai.FailureOverflow: {
			"This model's maximum context length is 503 tokens",
			"500 the request exceeds the available context size",
			"413 Request Entity Too Large",
		},
		ai.FailureTransient: {
			"429 Too many tokens", "HTTP 529: busy", "Overloaded", "fetch failed", "408 slow", "Provider returned an empty response",
			"ThrottlingException: Too many tokens, please wait before trying again.",
		},
		ai.FailureAuth: {"401 nope", "403 nope", "400 API key not valid"},
		ai.FailurePermanent: {
			"400 the timeout argument is wrong", "404 no such model", "501 not implemented",
			"429 You exceeded your quota (insufficient_quota)", "expected at most 500 items",
			"429 (GoUsageLimitError)", "429 (subscription_sharing_usage_limit_exceeded)",
		},
	} {
		for _, message := range messages {
			if got := ai.Classify(&ai.AssistantMessage{StopReason: ai.StopError, ErrorMessage: message}, nil); got.Kind != kind {
				t.Errorf("%q is of kind %d, want %d", message, got.Kind, kind)
			}
		}
	}
}

func TestClassifyFindsSilentOverflows(t *testing.T) {
	for _, c := range []struct {
		stop     ai.StopReason
		usage    ai.Usage
		overflow bool
	}{
		{ai.StopEnd, ai.Usage{Input: 1000, Output: 5}, false},
		{ai.StopEnd, ai.Usage{Input: 1, CacheRead: 1000, Output: 5}, true},
		{ai.StopLength, ai.Usage{Input: 995}, true},
		{ai.StopLength, ai.Usage{Input: 995, Output: 5}, false},
		{ai.StopAborted, ai.Usage{Input: 2000}, false},
	} {
		got := ai.Classify(&ai.AssistantMessage{StopReason: c.stop, Usage: c.usage}, &ai.Model{ContextWindow: 1000})
		if (got != nil) != c.overflow || got != nil && got.Kind != ai.FailureOverflow {
			t.Errorf("%+v gave %+v", c, got)
		}
	}
}
