// Package live holds the state of the sessions that web pages show. Pages do
// not consume events: they wait for a change and then read the state, so a
// page that is slow, closed or reconnecting can miss nothing.
package live

import "sync"

// Signal tells any number of waiters that something changed. The zero value is ready.
type Signal struct {
	mu   sync.Mutex
	next chan struct{}
}

// Changed returns a channel that the next change closes. Call it before reading the state.
func (s *Signal) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

func (s *Signal) fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}
