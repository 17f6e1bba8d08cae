package ai

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// FailureKind says what can be done about a failed request.
type FailureKind int

// The kinds of failure.
const (
	FailurePermanent FailureKind = iota // the same request would fail again
	FailureTransient                    // the same request may work later
	FailureOverflow                     // the context is too long for the model
	FailureAuth                         // the credentials are missing or were refused
)

// Failure describes why a request failed.
type Failure struct {
	Kind       FailureKind
	Status     int           // the HTTP status, if there was a response
	RetryAfter time.Duration // how long the provider asked to be left alone
	// Window is the size of the context window, if an overflow showed it to be smaller than the model's ContextWindow.
	Window int
}

// Classify says what went wrong with a reply from model, or returns nil if
// nothing did or the reply was aborted. A reply without a Failure, such as a
// stored one, is judged by its ErrorMessage.
//
// Some servers accept too long a context and quietly cut it, so a reply that
// has not failed can still be a [FailureOverflow], which its usage shows. With
// a nil model that is not looked for.
func Classify(reply *AssistantMessage, model *Model) *Failure {
	switch {
	case reply.StopReason == StopAborted:
		return nil
	case reply.StopReason == StopError && reply.Failure != nil:
		return reply.Failure
	case reply.StopReason == StopError:
		status := leadingStatus(reply.ErrorMessage)
		return &Failure{Kind: failureKind(status, strings.ToLower(reply.ErrorMessage)), Status: status}
	case model != nil && filledWindow(reply, model.ContextWindow):
		return &Failure{Kind: FailureOverflow}
	}
	return nil
}

func filledWindow(reply *AssistantMessage, window int) bool {
	if reply.StopReason == StopLength && reply.Usage.Output == 0 {
		window -= window / 100 // the server cut the input to fit and left no room for an answer
	}
	return window > 0 && reply.Usage.prompt() > window
}

// leadingStatus finds the HTTP status that clients put at the start of a message: "429 ...", "HTTP 429: ...".
func leadingStatus(message string) int {
	for word := range strings.FieldsSeq(strings.ToLower(message)) {
		word = strings.Trim(word, "():,")
		if status, err := strconv.Atoi(word); err == nil && status >= 400 && status <= 599 {
			return status
		}
		if !slices.Contains([]string{"http", "api", "error", "status", "code"}, word) {
			break
		}
	}
	return 0
}

func failureKind(status int, text string) FailureKind {
	switch {
	case mentions(text, exhaustedPhrases) || strings.Contains(text, outOfMemoryPhrase):
		return FailurePermanent
	case status == http.StatusRequestEntityTooLarge || strings.Contains(text, oversizedPhrase):
		return FailureOverflow
	case status == http.StatusTooManyRequests || mentions(text, throttledPhrases) || mentions(text, resamplePhrases):
		return FailureTransient
	case mentions(text, overflowPhrases):
		return FailureOverflow
	case status == http.StatusUnauthorized || status == http.StatusForbidden || mentions(text, authPhrases):
		return FailureAuth
	case status == http.StatusRequestTimeout || status == http.StatusConflict || status >= 500 && status != http.StatusNotImplemented:
		return FailureTransient
	case status == 0 && mentions(text, transientPhrases):
		return FailureTransient
	}
	return FailurePermanent
}

// mentions reports whether text has one of the phrases, in which * stands for anything.
func mentions(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		rest, found := text, true
		for part := range strings.SplitSeq(phrase, "*") {
			if _, rest, found = strings.Cut(rest, part); !found {
				break
			}
		}
		return found
	})
}
