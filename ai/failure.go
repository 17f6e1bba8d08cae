package ai

import "time"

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
}
