package protocol

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tau/tau/internal/base/jsonx"
)

// ErrClosed is the error of calls to a process that has ended.
var ErrClosed = errors.New("the extension host has stopped")

// Pipes are Go's ends of the three channels.
type Pipes struct {
	In      io.Reader // every frame from JavaScript
	Out     io.Writer // calls, notes and the answers to calls
	Answers io.Writer // the answers to asks
}

// Conn is the connection to one host process. It is safe for concurrent use,
// and sending never blocks, even while JavaScript is stuck.
type Conn struct {
	ctx    context.Context
	close  context.CancelFunc
	out    *sendBuffer
	lastID atomic.Uint64

	mu       sync.Mutex
	objects  Objects
	outgoing map[uint64]*Pending
	incoming map[uint64]context.CancelFunc
}

// New returns a connection that queues what it is sent until [Conn.Run].
func New() *Conn {
	ctx, cancel := context.WithCancel(context.Background())
	return &Conn{
		ctx: ctx, close: cancel, out: newSendBuffer(),
		objects: Objects{}, outgoing: map[uint64]*Pending{}, incoming: map[uint64]context.CancelFunc{},
	}
}

// Context ends when the connection does.
func (c *Conn) Context() context.Context { return c.ctx }

// Serve offers an object to JavaScript until remove is called. The name has no dot and no space.
func (c *Conn) Serve(name string, object Object) (remove func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.objects[name] = object
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.objects, name)
	}
}

// Expose is [Conn.Serve] under a fresh name, for callbacks and handles.
func (c *Conn) Expose(object Object) (name string, remove func()) {
	name = "go" + strconv.FormatUint(c.lastID.Add(1), 10)
	return name, c.Serve(name, object)
}

// Run serves the pipes until In ends, then fails every waiting call. A note has
// nobody to answer, so its error goes to onNoteError.
func (c *Conn) Run(pipes Pipes, onNoteError func(error)) error {
	defer c.close()
	go c.out.drain(c.ctx, pipes.Out)
	for in := bufio.NewReaderSize(pipes.In, 32<<10); ; {
		f, err := readFrame(in)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch f.kind {
		case kindCall:
			c.startIncoming(f)
		case kindCancel:
			c.cancelIncoming(f.id)
		case kindResult, kindError:
			c.settle(f)
		case kindNote:
			// A note for an object that was just withdrawn is no fault.
			if _, err := c.runInline(f); err != nil && !errors.Is(err, errUnavailable) {
				_, method, _ := strings.Cut(f.method, ".")
				onNoteError(fmt.Errorf("%s: %w", method, err))
			}
		case kindAsk:
			result, failure := c.runInline(f)
			if _, err := pipes.Answers.Write(answer(f.id, result, failure).encode()); err != nil {
				return err
			}
		}
	}
}

func (c *Conn) find(name string) Method {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.objects.find(name)
}

type inlineKey struct{ conn *Conn }

func (c *Conn) runInline(f frame) ([]byte, error) {
	running := new(atomic.Bool)
	running.Store(true)
	defer running.Store(false)
	return c.find(f.method).invoke(context.WithValue(c.ctx, inlineKey{c}, running), f.payload)
}

// Inline reports whether ctx belongs to a note or ask that is still being
// handled, in which case no answer from JavaScript can arrive.
func (c *Conn) Inline(ctx context.Context) bool {
	running, _ := ctx.Value(inlineKey{c}).(*atomic.Bool)
	return running != nil && running.Load()
}

func (c *Conn) startIncoming(f frame) {
	ctx, cancel := context.WithCancel(c.ctx)
	method := c.find(f.method)
	c.mu.Lock()
	c.incoming[f.id] = cancel
	c.mu.Unlock()
	go func() {
		defer c.cancelIncoming(f.id)
		result, err := method.invoke(ctx, f.payload)
		c.out.put(answer(f.id, result, err))
	}()
}

func (c *Conn) cancelIncoming(id uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.incoming[id]; cancel != nil {
		cancel()
		delete(c.incoming, id)
	}
}

func answer(id uint64, result []byte, err error) frame {
	if err != nil {
		return frame{kind: kindError, id: id, payload: jsonx.Must(Error{Message: err.Error()})}
	}
	return frame{kind: kindResult, id: id, payload: result}
}
