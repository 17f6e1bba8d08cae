package protocol

import (
	"context"
	"fmt"

	"github.com/tau/tau/internal/base/jsonx"
)

// Notify sends a note. It panics if params does not encode as JSON.
func (c *Conn) Notify(method string, params any) {
	f := frame{kind: kindNote, method: method}
	if params != nil {
		f.payload = jsonx.Must(params)
	}
	c.send(f)
}

// Call runs a method in JavaScript and decodes its result into result, unless
// either is nil. When ctx ends, it aborts the method's signal and returns at
// once. What JavaScript throws is an [*Error].
func (c *Conn) Call(ctx context.Context, method string, params, result any) error {
	if c.Inline(ctx) {
		return fmt.Errorf("%s cannot run during a synchronous call from an extension", method)
	}
	pending := c.Start(method, params)
	defer pending.Abandon()
	return pending.Wait(ctx, result)
}

// Pending is a call that JavaScript may not have answered yet.
type Pending struct {
	conn   *Conn
	id     uint64
	done   chan struct{}
	result []byte
	err    error
}

// Start sends a call, for callers that need more control than [Conn.Call]
// gives. They call [Pending.Abandon] when they are done with it.
func (c *Conn) Start(method string, params any) *Pending {
	p := &Pending{conn: c, id: c.lastID.Add(1), done: make(chan struct{})}
	payload, err := encode(params)
	if err != nil {
		p.err = err
		close(p.done)
		return p
	}
	c.mu.Lock()
	c.outgoing[p.id] = p
	c.mu.Unlock()
	c.send(frame{kindCall, p.id, method, payload})
	return p
}

// Wait is the second half of [Conn.Call]. When ctx ends it leaves the call running, and may be called again.
func (p *Pending) Wait(ctx context.Context, result any) error {
	select {
	case <-p.done:
	case <-ctx.Done():
	case <-p.conn.ctx.Done():
	}
	switch {
	case p.answered() && (p.err != nil || result == nil || len(p.result) == 0):
		return p.err
	case p.answered():
		if err := Decode(p.result, result); err != nil {
			return fmt.Errorf("the extension's result is not valid: %w", err)
		}
		return nil
	case p.conn.ctx.Err() != nil:
		return ErrClosed
	}
	return ctx.Err()
}

func (p *Pending) answered() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Cancel aborts the method's signal. Its answer can still be awaited.
func (p *Pending) Cancel() {
	if !p.answered() {
		p.conn.send(frame{kind: kindCancel, id: p.id})
	}
}

// Abandon cancels the call if it is still running, and ignores its answer.
func (p *Pending) Abandon() {
	p.Cancel()
	p.conn.takeOutgoing(p.id)
}

func (c *Conn) takeOutgoing(id uint64) *Pending {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.outgoing[id]
	delete(c.outgoing, id)
	return p
}

func (c *Conn) settle(f frame) {
	p := c.takeOutgoing(f.id)
	if p == nil {
		return
	}
	defer close(p.done)
	if f.kind == kindResult {
		p.result = f.payload
		return
	}
	thrown := new(Error)
	if p.err = jsonx.Unmarshal(f.payload, thrown); p.err == nil {
		p.err = thrown
	}
}

func (c *Conn) send(f frame) {
	if c.ctx.Err() == nil {
		c.out.put(f)
	}
}
