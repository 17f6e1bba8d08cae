package host

import (
	"context"
	"sync"
	"time"

	"github.com/tau/tau/internal/base/crash"
)

// maxQueueWait bounds a wait for the queue. A task can run a handler that sends a message and then
// waits for the queue, which is still busy with that very task. Without a bound, the two would wait for each other.
const maxQueueWait = 5 * time.Second

// A queue runs tasks one after another, in the order in which they were added. The connection's
// reader adds to one whatever may call back into JavaScript. It cannot run such a task itself,
// since it alone reads the answer that the task would wait for. So add never blocks.
type queue struct {
	mu   sync.Mutex
	tail chan struct{} // closed when the last task is done
}

// add returns a channel that is closed when the task is done.
func (q *queue) add(task func()) <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	before, done := q.tail, make(chan struct{})
	q.tail = done
	crash.Go(func() {
		defer close(done)
		if before != nil {
			<-before
		}
		task()
	})
	return done
}

func (q *queue) last() <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.tail
}

func (q *queue) empty() bool {
	last := q.last()
	select {
	case <-last:
		return true
	default:
		return last == nil
	}
}

// await waits for the tasks so far.
func (q *queue) await(ctx context.Context) {
	if last := q.last(); last != nil {
		select {
		case <-last:
		case <-ctx.Done():
		case <-time.After(maxQueueWait):
		}
	}
}

// awaitNew returns a function that waits for the tasks added meanwhile, if there are any.
func (q *queue) awaitNew(ctx context.Context) func() {
	before := q.last()
	return func() {
		if q.last() != before {
			q.await(ctx)
		}
	}
}
