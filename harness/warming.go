package harness

import (
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/conversation/cachewarm"
	"github.com/tau/tau/session"
)

// warmer keeps the cache of the conversation's latest request warm.
type warmer struct {
	cachewarm.Warmer
	session *Session
}

// streamTurn is [Session.Stream] for the conversation's own requests, which are the ones whose cache is worth keeping.
func (w *warmer) streamTurn(ctx context.Context, req *ai.Request) iter.Seq[ai.Event] {
	s := w.session
	w.Stop()
	if s.settings().CacheWarming == "off" {
		return s.stream(ctx, req)
	}
	return func(yield func(ai.Event) bool) {
		entry := &cachewarm.Entry{Request: *req, Retention: s.Env().Get("PI_CACHE_RETENTION"), Sent: time.Now()}
		// The turn's own callbacks also write to the recorder, which belongs to the run.
		s.registry().hookRequest(&entry.Request.Options, req.Model)
		warmed := &warmedTurn{Session: s, request: req, registry: s.registry(), sources: s.Store().Context().Sources}
		for event := range s.stream(ctx, req) {
			if event.Type == ai.EventDone {
				entry.Usage = event.Message.Usage
				w.Start(s.life, warmed, entry)
			}
			if !yield(event) {
				return
			}
		}
	}
}

// warmedTurn is the [cachewarm.Session] of one request.
type warmedTurn struct {
	*Session
	request  *ai.Request
	registry *registry        // a reload or another session has a new one
	sources  []*session.Entry // of the request's messages
}

// Stream leaves the cost to [warmedTurn.Record].
func (w *warmedTurn) Stream(ctx context.Context, req *ai.Request) iter.Seq[ai.Event] {
	return w.stream(ctx, req)
}

func (w *warmedTurn) Mode() string { return w.settings().CacheWarming }

func (w *warmedTurn) Affordable() bool { return w.budget.Affords(w.request.Model, 0) == nil }

func (w *warmedTurn) Continues() bool {
	model, level := w.models.get()
	now, n := w.Store().Context().Sources, len(w.sources)
	return w.registry == w.Session.registry() && sameModel(model, w.request.Model) && level == w.request.Thinking &&
		n > 0 && len(now) >= n && now[0] == w.sources[0] && now[n-1] == w.sources[n-1]
}

func (w *warmedTurn) Decide(ctx context.Context, estimate cachewarm.Estimate) bool {
	event := &hook.CacheWarmingDecision{WarmCost: estimate.WarmCost, MissCost: estimate.MissCost, ContinuationProbability: estimate.Probability, Action: "stop"}
	if estimate.Pays() {
		event.Action = "warm"
	}
	w.registry.notify(ctx, event)
	return event.Action == "warm"
}

func (w *warmedTurn) Record(usage ai.Usage) {
	paid := &session.Usage{Kind: "cache_warm", Provider: w.request.Model.Provider, Model: w.request.Model.ID, Usage: usage}
	if w.life.Err() != nil || w.registry != w.Session.registry() {
		w.budget.Charge(paid) // The conversation that it was for is closed, but the money is spent.
		return
	}
	w.history.announce(paid)
	if w.settings().Notices.CacheWarming {
		w.Show(&Notice{Message: fmt.Sprintf("Kept the prompt cache warm for $%.4f.", usage.Cost.Total)})
	}
}

func (a access) CacheWarming() string {
	if a.session.settings().CacheWarming == "off" {
		return ""
	}
	return a.session.warmer.Status()
}
