package protocol

import (
	"context"
	"io"
	"sync"
)

// A sendBuffer holds frames until the pipe takes them. A busy host stops reading,
// and that must not stall the agent or its screen.
type sendBuffer struct {
	mu    sync.Mutex
	lines [][]byte
	ready chan struct{}
}

func newSendBuffer() *sendBuffer { return &sendBuffer{ready: make(chan struct{}, 1)} }

func (b *sendBuffer) put(f frame) {
	line := f.encode()
	b.mu.Lock()
	b.lines = append(b.lines, line)
	b.mu.Unlock()
	select {
	case b.ready <- struct{}{}:
	default:
	}
}

// drain writes frames until ctx ends or w fails. The reader notices a dead peer, so the error is dropped.
func (b *sendBuffer) drain(ctx context.Context, w io.Writer) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-b.ready:
		}
		b.mu.Lock()
		lines := b.lines
		b.lines = nil
		b.mu.Unlock()
		for _, line := range lines {
			if _, err := w.Write(line); err != nil {
				return
			}
		}
	}
}
