package harness

import (
	"slices"
	"sync"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/session"
)

// Event is something that happened in a session. Subscribers get the events of
// package [agent] and those of this package; extensions get those of packages
// [agent] and [hook].
type Event = agent.Event

// MarshalEvent encodes an event as Pi does, with its type first.
func MarshalEvent(event Event) ([]byte, error) { return jsonx.Tagged("type", event.Type(), event) }

// Settled says that a run is over, with its retries and queued messages.
type Settled = hook.Settled

// NameChange gives the session's new name.
type NameChange = hook.NameChange

// QueueUpdate lists the text of the user's messages that wait to join the run.
type QueueUpdate struct {
	Steering []string `json:"steering"`
	FollowUp []string `json:"followUp"`
	// Images are those of all these messages, in their order.
	Images []ai.Image `json:"-"`
}

// EntryAppended carries an entry that no message event announces.
type EntryAppended struct {
	Entry *session.Entry `json:"entry"`
}

// ThinkingChange gives the new thinking level.
type ThinkingChange struct {
	Level ai.ThinkingLevel `json:"level"`
}

// CompactionStart opens a compaction.
type CompactionStart struct {
	Reason hook.CompactReason `json:"reason"`
}

// CompactionEnd closes a compaction. Result is nil unless it worked.
type CompactionEnd struct {
	Reason       hook.CompactReason `json:"reason"`
	Result       *hook.Compaction   `json:"result,omitzero"`
	Aborted      bool               `json:"aborted"`
	WillRetry    bool               `json:"willRetry"`
	ErrorMessage string             `json:"errorMessage,omitempty"`
}

// RetryStart says that a failed reply will be asked for again after a delay.
type RetryStart struct {
	Attempt      int    `json:"attempt"`
	MaxAttempts  int    `json:"maxAttempts"`
	DelayMs      int64  `json:"delayMs"`
	ErrorMessage string `json:"errorMessage"`
}

// RetryEnd says how a series of retries ended.
type RetryEnd struct {
	Success    bool   `json:"success"`
	Attempt    int    `json:"attempt"`
	FinalError string `json:"finalError,omitempty"`
}

// SummaryRetryScheduled is [RetryStart] for the request of a summary.
type SummaryRetryScheduled RetryStart

// SummaryRetryStart says that the delay is over and the summary is asked for again.
type SummaryRetryStart struct {
	Source string             `json:"source"` // "compaction" or "branchSummary"
	Reason hook.CompactReason `json:"reason,omitempty"`
}

// SummaryRetryEnd closes a summary's series of retries.
type SummaryRetryEnd struct{}

// ExtensionError reports a fault in an extension. The session goes on.
type ExtensionError struct {
	Path  string `json:"extensionPath"`
	Event string `json:"event"`
	Error string `json:"error"`
}

// Warning is something from Tau itself that the user should know.
type Warning struct {
	Message string `json:"message"`
}

// ModelChange gives the newly selected model.
type ModelChange struct {
	Model *ai.Model `json:"model"`
}

// Reset says that what a front end shows of the conversation is out of date.
type Reset struct {
	// Reason is "tree" after a move in the same session. After the others,
	// which are "startup", "reload", "new", "resume" and "fork", settings,
	// resources and extensions are new too, and earlier displays are void.
	Reason string `json:"reason"`
}

// Ready says that extensions have started after a [Reset], so that commands,
// shortcuts, models and resources are complete. Extensions can handle it too.
type Ready struct{}

// bus delivers events to subscribers, one event at a time.
//
// A publisher holds delivering until every subscriber has had its event. All
// subscribers therefore see all events in the same order, and need no lock of
// their own against each other. The price is that a subscriber must never publish,
// since it would wait for the lock that its own caller holds.
//
// The list has a second lock, which is never held during a call, and the list is
// replaced rather than changed. A subscriber can thus subscribe or unsubscribe
// from inside a call. One that has just unsubscribed may still get the event that
// was being delivered at that moment.
type bus struct {
	delivering  sync.Mutex
	mu          sync.Mutex
	subscribers []*func(Event)
}

func (b *bus) subscribe(subscriber func(Event)) (unsubscribe func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.subscribers = append(slices.Clip(b.subscribers), &subscriber)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.subscribers = without(b.subscribers, &subscriber)
	}
}

func (b *bus) publish(event Event) {
	b.delivering.Lock()
	defer b.delivering.Unlock()
	b.mu.Lock()
	subscribers := b.subscribers
	b.mu.Unlock()
	for _, subscriber := range subscribers {
		(*subscriber)(event)
	}
}

// without returns a copy of list that lacks item, so that readers of list are not disturbed.
func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}
