package ipc

import (
	"context"
	"io"
	"sync"
)

// An outbox holds frames until the pipe takes them. A busy host stops reading,
// and that must not stall the agent or its screen.
type outbox struct {
	mu    sync.Mutex
	lines [][]byte
	ready chan struct{}
}

func newOutbox() *outbox { return &outbox{ready: make(chan struct{}, 1)} }

func (o *outbox) put(f frame) {
	line := f.encode()
	o.mu.Lock()
	o.lines = append(o.lines, line)
	o.mu.Unlock()
	select {
	case o.ready <- struct{}{}:
	default:
	}
}

// drain writes frames until ctx ends or w fails. The reader notices a dead peer, so the error is dropped.
func (o *outbox) drain(ctx context.Context, w io.Writer) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-o.ready:
		}
		o.mu.Lock()
		lines := o.lines
		o.lines = nil
		o.mu.Unlock()
		for _, line := range lines {
			if _, err := w.Write(line); err != nil {
				return
			}
		}
	}
}
