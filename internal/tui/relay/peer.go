package relay

import (
	"io"
	"sync"

	"github.com/tau/tau/internal/base/crash"
)

// maxBacklog is how many bytes may wait for a client. It leaves room for a long transcript with pictures.
const maxBacklog = 32 << 20

// A peer is a client as its host sees it. Sending to it never blocks.
type peer struct {
	conn io.ReadWriteCloser
	// first marks the terminal in which the program was started.
	first bool
	// flushed is closed when the last frame is written, or the client is gone.
	flushed chan struct{}

	mu      sync.Mutex
	more    sync.Cond
	queue   []frame
	backlog int
}

func newPeer(conn io.ReadWriteCloser, first bool) *peer {
	p := &peer{conn: conn, first: first, flushed: make(chan struct{})}
	p.more.L = &p.mu
	crash.Go(p.writeAll)
	return p
}

// send queues a frame, and returns how many bytes are waiting.
func (p *peer) send(f frame) (backlog int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue, p.backlog = append(p.queue, f), p.backlog+len(f.payload)
	p.more.Signal()
	return p.backlog
}

func (p *peer) discard() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue, p.backlog = nil, 0
}

func (p *peer) next() frame {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.queue) == 0 {
		p.more.Wait()
	}
	f := p.queue[0]
	p.queue[0] = frame{}
	p.queue, p.backlog = p.queue[1:], p.backlog-len(f.payload)
	return f
}

// writeAll ends with the end frame, which the host sends to every peer that it lets go of.
func (p *peer) writeAll() {
	defer close(p.flushed)
	defer p.conn.Close()
	for {
		if f := p.next(); f.write(p.conn) != nil || f.kind == kindEnd {
			return
		}
	}
}
