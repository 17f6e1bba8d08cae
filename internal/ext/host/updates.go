package host

import (
	"context"
	"sync"
	"time"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/ext/host/piapi"
)

const (
	// updateInterval is the least time between two batches. It is shorter than a frame, so nobody sees it.
	updateInterval = 10 * time.Millisecond
	// maxUpdateBacklog is how far handlers may fall behind before the reply waits for them.
	maxUpdateBacklog = 2048
)

// An updateFeed takes the message_update events of a reply to JavaScript in batches. Their
// handlers can change nothing, so the reply need not wait for each, and a round trip to
// another process would cost far more than the few characters that it carries.
//
// Handlers still get every event, in order, because one goroutine at a time sends them and
// it sends a batch only when the last one has been handled. They also get all of them before
// the reply counts as finished, because its message_end calls flush. An extension that aborts
// at something it reads in the stream relies on that: none of the reply's calls has run yet.
//
// No other event waits for the feed. A handler may cause one, by choosing a model say, and
// would then wait for itself.
type updateFeed struct {
	mu      sync.Mutex
	pending updateBatch
	hurry   chan struct{} // closed to end the pauses between batches
	done    chan struct{} // closed when the sending goroutine ends; nil while there is none
}

// An updateBatch is the events of one call to JavaScript. See ts/host/updates.ts.
type updateBatch []ai.Event

func (updateBatch) Type() string { return new(agent.MessageUpdate).Type() }

func (f *updateFeed) add(ctx context.Context, event ai.Event, send func(context.Context, updateBatch)) {
	f.mu.Lock()
	f.pending = append(f.pending, event)
	backlog := len(f.pending)
	if f.done == nil {
		hurry := make(chan struct{})
		f.hurry, f.done = hurry, make(chan struct{})
		crash.Go(func() { f.sendAll(ctx, hurry, send) })
	}
	f.mu.Unlock()
	if backlog >= maxUpdateBacklog {
		f.flush()
	}
}

func (f *updateFeed) sendAll(ctx context.Context, hurry <-chan struct{}, send func(context.Context, updateBatch)) {
	for batch := f.take(); batch != nil; batch = f.take() {
		send(ctx, batch)
		select {
		case <-time.After(updateInterval):
		case <-hurry:
		}
	}
}

// take returns nil when there is nothing left, and with that the sending goroutine has ended.
func (f *updateFeed) take() (batch updateBatch) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if batch, f.pending = f.pending, nil; batch == nil {
		close(f.done)
		f.hurry, f.done = nil, nil
	}
	return batch
}

// flush waits until all events so far have been handled. An abort ends the wait by ending the calls that it waits for.
func (f *updateFeed) flush() {
	f.mu.Lock()
	done := f.done
	if f.hurry != nil {
		close(f.hurry)
		f.hurry = nil
	}
	f.mu.Unlock()
	if done != nil {
		<-done
	}
}

// A deltaRun is a step and the deltas of the steps after it that differ in nothing else.
type deltaRun struct {
	Step piapi.Step `json:"step"`
	More []string   `json:"more"`
}

func (b updateBatch) encode(steps *piapi.StepEncoder) (runs []deltaRun) {
	for _, event := range b {
		step, last := steps.Encode(event), len(runs)-1
		if last >= 0 && step.Partial == nil && runs[last].Step.Event.Type == event.Type {
			runs[last].More = append(runs[last].More, event.Delta)
		} else {
			runs = append(runs, deltaRun{Step: step})
		}
	}
	return runs
}
