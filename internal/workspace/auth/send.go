package auth

import (
	"context"
	"iter"
	"net/http"
	"strings"

	"github.com/tau/tau/ai"
)

// Send authorizes a request and streams it from a provider. A refusal that only
// makes sense to someone who knows the credential is explained and marked as
// final. If it was a sign-in that was refused and the user has a key, the request
// goes out once more with the key, and the caller sees only that reply.
func (s *Store) Send(ctx context.Context, provider ai.Provider, request *ai.Request) iter.Seq[ai.Event] {
	return func(yield func(ai.Event) bool) {
		started := false
		startOnce := func(event ai.Event) bool {
			if event.Type != ai.EventStart {
				return yield(event)
			}
			repeated := started
			started = true
			return repeated || yield(event)
		}
		if s.sendOnce(ctx, provider, *request, startOnce, request.APIKey == "") {
			s.sendOnce(ctx, provider, *request, startOnce, false)
		}
	}
}

// sendOnce reports whether the request is to be sent again, with a key. It has then yielded no more than a start.
func (s *Store) sendOnce(ctx context.Context, provider ai.Provider, req ai.Request, yield func(ai.Event) bool, mayGiveWay bool) (again bool) {
	if err := s.Authorize(ctx, &req); err != nil {
		fail(req.Model, err, yield)
		return false
	}
	for event := range provider.Stream(ctx, &req) {
		if reason := s.refusalIn(event, &req); reason != "" {
			if mayGiveWay && s.giveWay(req.Model.Provider, reason) {
				return true
			}
			reply := *event.Message
			reply.ErrorMessage += "\n" + sentence(reason) + " To go on, " + s.Remedy(req.Model.Provider) + "."
			reply.Failure = &ai.Failure{Kind: ai.FailureAuth, Status: reply.Failure.Status}
			event.Message = &reply
		}
		if !yield(event) {
			break
		}
	}
	return false
}

// refusalIn returns why a vendor refused the credential of a request, or "" if the event is anything else.
func (s *Store) refusalIn(event ai.Event, req *ai.Request) string {
	if event.Type != ai.EventError || event.Message.Failure == nil || len(event.Message.Content) > 0 {
		return ""
	}
	id, failure, said := req.Model.Provider, event.Message.Failure, strings.ToLower(event.Message.ErrorMessage)
	switch {
	case strings.HasPrefix(req.APIKey, claudePlanPrefix) && refusesClaudePlan(failure, said):
		return claudePlanProblem
	case id == "github-copilot" && strings.Contains(said, "editor-version"):
		return copilotProblem
	case id == "github-copilot" && strings.Contains(said, "personal access tokens are not supported"):
		return "Copilot takes no personal access token from other programs than GitHub's own"
	case failure.Status == http.StatusUnauthorized:
		src := s.source(id)
		if account, _ := s.account(id); src.OAuth && !account.canRenew(src.saved) {
			return id + " no longer accepts the stored sign-in, and Tau cannot renew it"
		} else if !src.OAuth {
			return "the provider " + id + " refused " + src.keyName()
		}
	}
	return ""
}

// keyName says which key was sent, so that the user knows what to change.
func (src source) keyName() string {
	switch _, isServer := serverOf(src.provider.ID); {
	case src.Label == "" || isServer && src.Origin == FromEnvironment:
		return "the request"
	case src.Origin == FromDefinition:
		return "the apiKey that it is configured with"
	}
	return "the key from " + src.Label
}

// refusesClaudePlan knows the answers that Anthropic gives other clients than
// its own. The usual one is a 429 whose whole message is "Error". A real rate
// limit says that it is one, or how long to wait.
func refusesClaudePlan(failure *ai.Failure, said string) bool {
	if failure.Status == http.StatusTooManyRequests {
		return failure.RetryAfter == 0 && !strings.Contains(strings.ReplaceAll(said, "rate_limit_error", ""), "limit")
	}
	return strings.Contains(said, "third-party apps") || strings.Contains(said, "for use with claude code") || strings.Contains(said, "oauth authentication is")
}

// fail yields the reply to a request that could not be sent.
func fail(model *ai.Model, err error, yield func(ai.Event) bool) {
	pending := ai.AssistantMessage{API: model.API, Provider: model.Provider, Model: model.ID, StopReason: ai.StopPending, Timestamp: ai.Now()}
	failed := pending
	failed.StopReason, failed.ErrorMessage, failed.Failure = ai.StopError, err.Error(), failureOf(err)
	if yield(ai.Event{Type: ai.EventStart, Message: &pending}) {
		yield(ai.Event{Type: ai.EventError, Message: &failed})
	}
}
