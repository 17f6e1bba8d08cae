package live

import "sync"

// Notifier tells any number of waiters that something changed. The zero value is ready.
type Notifier struct {
	mu   sync.Mutex
	next chan struct{}
}

// Changed returns a channel that the next change closes. Call it before reading the state.
func (s *Notifier) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

func (s *Notifier) fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}
