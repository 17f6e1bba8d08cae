package harness

import (
	"context"
	"time"
)

// abortGrace is how long a handler that no run covers may go on after an abort.
// The abort is seldom meant for it, and a gate must not be left half started.
const abortGrace = 2 * time.Second

// notifyPatiently dispatches an event that the next task has to wait for, such
// as the start. If a handler is stuck, [Session.Abort] ends its context.
func (s *Session) notifyPatiently(ctx context.Context, event Event) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.giveUp.Store(&cancel) // tasks take turns, so there is one at a time
	defer s.giveUp.Store(nil)
	s.registry().notify(ctx, event)
}

func (s *Session) losePatience() {
	if cancel := s.giveUp.Load(); cancel != nil {
		time.AfterFunc(abortGrace, *cancel)
	}
}
