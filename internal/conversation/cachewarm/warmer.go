// Package cachewarm keeps a provider's prompt cache from expiring while a long
// command runs or the user is away. Shortly before it would, the latest request
// is sent again for a reply of one token, if that is cheaper than losing the cache.
package cachewarm

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/crash"
)

// An Entry is what one request left in the provider's cache.
type Entry struct {
	Request   ai.Request
	Retention string // "none", "long", or else short
	Sent      time.Time
	Usage     ai.Usage
}

// Session is the conversation that an entry belongs to.
type Session interface {
	ai.Provider
	// Mode returns the setting cacheWarming.
	Mode() string
	Running() bool
	// Affordable reports whether the limit on cost, if there is one, leaves room for a refresh.
	Affordable() bool
	// Continues reports whether the next request would still start with the entry's.
	Continues() bool
	// Decide has the last word on a refresh.
	Decide(context.Context, Estimate) (warm bool)
	// Record stores what a refresh cost.
	Record(ai.Usage)
}

// A Warmer keeps one entry warm at a time. The zero value is ready, and it is safe for concurrent use.
//
// Each entry has a goroutine, which owns it and ends when its context does.
// Nothing waits for that goroutine, because it runs extensions' handlers, and
// one of those may be what starts the next request.
type Warmer struct {
	mu      sync.Mutex
	current *job
}

type job struct {
	*Entry
	session Session
	cancel  context.CancelFunc

	mu      sync.Mutex
	next    time.Time
	stopped string // why
}

// Start keeps an entry warm until ctx ends, in place of any other.
func (w *Warmer) Start(ctx context.Context, session Session, entry *Entry) {
	ctx, cancel := context.WithCancel(ctx)
	j := &job{Entry: entry, session: session, cancel: cancel}
	j.schedule(entry.Sent)
	w.replace(j)
	crash.Go(func() {
		defer cancel()
		reason := j.run(ctx)
		j.mu.Lock()
		defer j.mu.Unlock()
		j.stopped = reason
	})
}

// Stop ends the warming, and gives up a refresh that is under way.
func (w *Warmer) Stop() { w.replace(nil) }

func (w *Warmer) replace(next *job) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.current != nil {
		w.current.cancel()
	}
	w.current = next
}

// Status says what happens next, for the user.
func (w *Warmer) Status() string {
	w.mu.Lock()
	j := w.current
	w.mu.Unlock()
	if j == nil {
		return "waits for a reply"
	}
	j.mu.Lock()
	next, stopped := j.next, j.stopped
	j.mu.Unlock()
	if stopped == "" {
		stopped = j.obstacle(next)
	}
	if stopped != "" {
		return "stopped: " + stopped
	}
	estimate, action := j.estimate(j.session.Running()), "stops"
	if estimate.Pays() {
		action = "refreshes"
	}
	return fmt.Sprintf("%s in %v; a refresh costs $%.4f and a miss $%.4f more",
		action, max(time.Until(next), 0).Round(time.Second), estimate.WarmCost, estimate.MissCost)
}

// schedule sets the time of the next refresh, given that of the last request.
func (j *job) schedule(last time.Time) time.Time {
	j.mu.Lock()
	defer j.mu.Unlock()
	lifetime := j.lifetime()
	j.next = last.Add(min(lifetime/10*9, lifetime-minMargin))
	return j.next
}

// run returns why the warming ended.
func (j *job) run(ctx context.Context) string {
	if j.lifetime() <= minMargin {
		return "the model has no promptCache lifetime"
	}
	for last := j.Sent; ; {
		select {
		case <-ctx.Done():
			return "it was cancelled"
		case <-time.After(time.Until(j.schedule(last))):
		}
		if reason := j.permit(ctx, last); reason != "" {
			return reason
		}
		last = time.Now()
		reply := ai.Complete(ctx, j.session, j.refreshRequest())
		if reply.Usage.TotalTokens > 0 {
			j.session.Record(reply.Usage)
		}
		if reply.Failed() {
			return "a refresh failed: " + reply.ErrorMessage
		}
	}
}

// permit returns why no refresh is to be sent now, or "".
func (j *job) permit(ctx context.Context, last time.Time) string {
	check := func() string {
		// Round(0) compares by the wall clock, which goes on while a laptop sleeps.
		if time.Since(last.Round(0)) >= j.lifetime() {
			return "the cache has expired"
		}
		return j.obstacle(time.Now())
	}
	if reason := check(); reason != "" {
		return reason
	}
	if estimate := j.estimate(j.session.Running()); !j.session.Decide(ctx, estimate) {
		if estimate.Pays() {
			return "an extension said so"
		}
		return fmt.Sprintf("a refresh would save less than $%.2f", minSavings)
	}
	return check() // an extension may have taken long
}

// obstacle returns why the session, as it is now, wants no refresh at a time, or "".
func (j *job) obstacle(at time.Time) string {
	mode, running, age := j.session.Mode(), j.session.Running(), at.Sub(j.Sent)
	switch {
	case mode != "idle" && mode != "streaming":
		return "it is off"
	case !running && mode == "streaming":
		return "the run is over"
	case !j.session.Affordable():
		return "the limit on cost is reached"
	case !j.session.Continues():
		return "the conversation or the model has changed"
	case age > maxAgeRunning || !running && age > maxAgeIdle:
		return "the last reply is too old"
	}
	return ""
}
