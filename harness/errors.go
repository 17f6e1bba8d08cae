package harness

import "errors"

// The errors that callers can tell apart with [errors.Is].
var (
	// ErrNotStarted is the result of giving work to a session from [New] before [Session.Start].
	ErrNotStarted = errors.New("the session has not been started")
	// ErrClosed is the result of using a session after [Session.Close].
	ErrClosed = errors.New("the session is closed")
	// ErrBusy is the result of asking for something that has to wait until the session is idle.
	ErrBusy = errors.New("the agent is busy; wait for it or abort it")
	// ErrCancelled is the result of an operation that an extension or an abort stopped.
	ErrCancelled = errors.New("cancelled")
	// ErrNoModel is the result of asking for a reply when no model has credentials.
	ErrNoModel = errors.New("no model is available: run tau and use /login, or set a key such as ANTHROPIC_API_KEY or OPENAI_API_KEY")
)

// These start with the words that Pi's extensions and RPC clients look for.
var (
	errNoDelivery       = phrased{"Agent is already processing; wait for it, or say whether to steer it or follow up", ErrBusy}
	errNothingToCompact = phrased{text: "Nothing to compact: the conversation is no longer than the part that is kept whole"}
	errAlreadyCompacted = phrased{text: "Already compacted: nothing has been said since"}
)

// phrased is an error with a fixed text, and the one that it is a case of, if any.
type phrased struct {
	text string
	kind error
}

func (p phrased) Error() string { return p.text }
func (p phrased) Unwrap() error { return p.kind }
