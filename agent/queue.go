package agent

import (
	"slices"
	"sync"

	"github.com/tau/tau/ai"
)

// Queue holds messages until a run can take them. It is safe for concurrent
// use. The zero value is empty and gives a run one message at a time.
type Queue struct {
	mu        sync.Mutex
	messages  []ai.Message
	allAtOnce bool
}

// Push adds a message.
func (q *Queue) Push(message ai.Message) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.messages = append(q.messages, message)
}

// SetAllAtOnce chooses whether a run takes every waiting message together.
func (q *Queue) SetAllAtOnce(all bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.allAtOnce = all
}

// Messages returns the waiting messages.
func (q *Queue) Messages() []ai.Message {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Clone(q.messages)
}

// Clear removes the waiting messages and returns them.
func (q *Queue) Clear() []ai.Message {
	q.mu.Lock()
	defer q.mu.Unlock()
	messages := q.messages
	q.messages = nil
	return messages
}

// Take removes and returns what a run takes at once.
func (q *Queue) Take() []ai.Message {
	q.mu.Lock()
	defer q.mu.Unlock()
	n := len(q.messages)
	if !q.allAtOnce {
		n = min(n, 1)
	}
	taken := q.messages[:n:n]
	q.messages = q.messages[n:]
	return taken
}
