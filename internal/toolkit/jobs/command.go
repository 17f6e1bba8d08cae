package jobs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"time"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/base/proc"
)

// briefly is how long a command has before steering makes it yield. Most end
// within it, and the calls after them in the reply count on their having ended.
const briefly = time.Second

// ErrTimeout is the error of a command that ran past its own time limit.
var ErrTimeout = errors.New("timed out")

var errKilled = errors.New("killed")

// A Collector takes a command's output for the result of its call.
type Collector interface {
	io.Writer
	// Finish returns what was collected. Nothing is written after it.
	Finish() proc.Tail
}

// Request is a command to run.
type Request struct {
	// Script names the command in lists and messages.
	Script string
	// Exec runs it, as the method of a tools.Shell does.
	Exec   func(ctx context.Context, output io.Writer) (exitCode int, err error)
	Output Collector
	// Timeout, if not zero, is when the command is killed. It then yields only when that is asked for.
	Timeout time.Duration
	// Yields allows the call to return while the command runs on.
	Yields bool
	// ByUser keeps the job from the model, since the user may have hidden the command from it.
	ByUser bool
	// LogDir is the folder for its log, which the command can read. Empty means the scratch folder.
	LogDir string
}

// Result is how a command stood when its call returned.
type Result struct {
	Tail proc.Tail
	// Code and Err are those of Exec, unless the command yielded.
	Code    int
	Err     error
	Yielded bool
	// Note tells the model about the job that the command became, if any.
	Note string
}

// A command is one that runs in the foreground or, once it has a number, a job.
// It is the [proc.Supervisor] of its process.
type command struct {
	Request
	table   *Table
	serial  int
	started time.Time
	stop    context.CancelCauseFunc
	nudged  chan struct{} // it may be time to yield
	leaving chan struct{} // closed when it is about to yield
	ended   chan struct{} // closed when outcome is set

	// The goroutine of Exec sets these, and others read them after exited is closed.
	exited   chan struct{}
	code     int
	err      error
	leftover *proc.Leftover

	// writing guards out, which is Output at first and the log later.
	writing sync.Mutex
	out     io.Writer

	// The table's lock guards these. number and log do not change once the command is a job.
	number       int
	log          *proc.Log   // nil if there is no output to keep
	served       bool        // it can run `tau jobs`
	pushed       bool        // the user asked it to yield
	input        chan string // what `tau jobs input` prints; nil until that runs
	inputOver    bool
	waits        int // the `tau jobs wait` that it is running
	watched      int // the `tau jobs` that will tell the model of its end
	outcome      string
	endedWithTau bool
}

// RunAlone runs a command that belongs to no session, and so cannot yield or use `tau jobs`.
func RunAlone(ctx context.Context, request Request) Result {
	t := New(Hooks{})
	t.socket.closed, request.Yields = true, false
	return t.Run(ctx, request)
}

// Run runs a command until it ends or yields. When ctx ends before that, the command is killed.
func (t *Table) Run(ctx context.Context, request Request) Result {
	c := &command{
		Request: request, table: t, started: time.Now(), out: request.Output, nudged: make(chan struct{}, 1),
		leaving: make(chan struct{}), exited: make(chan struct{}), ended: make(chan struct{}),
	}
	if ctx.Err() != nil {
		return Result{Tail: c.Output.Finish(), Err: context.Cause(ctx)}
	}
	life, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	c.stop = stop
	t.add(c)
	crash.Go(func() { c.execute(life) })

	if c.await(ctx) {
		return c.becomeJob(Result{Yielded: true})
	}
	result := Result{Code: c.code, Err: c.err}
	if c.leftover != nil {
		return c.becomeJob(result)
	}
	t.remove(c)
	result.Tail = c.Output.Finish()
	return result
}

func (c *command) execute(ctx context.Context) {
	defer close(c.exited)
	defer c.stop(nil)
	defer func() {
		// The shell may be an SDK user's. On this goroutine, its panic would take the session down.
		if fault := recover(); fault != nil {
			c.err = fmt.Errorf("the shell panicked: %v\n%s", fault, debug.Stack())
		}
	}()
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.Timeout, ErrTimeout)
		defer cancel()
	}
	if c.code, c.err = c.Exec(ctx, c); c.err != nil && ctx.Err() != nil {
		c.err = context.Cause(ctx)
	}
}

// await returns when the command has exited, or when it yields.
func (c *command) await(ctx context.Context) (yields bool) {
	for leaving := false; ; {
		var due <-chan time.Time
		if leaving {
			due = time.After(2 * briefly)
		} else if age, ever := c.yieldAge(); ever {
			due = time.After(age - time.Since(c.started))
		}
		select {
		case <-c.exited:
			return false
		case <-ctx.Done():
			c.stop(context.Cause(ctx))
			<-c.exited
			return false
		case <-c.nudged:
		case <-due:
			// A command that only waits for a job is told to stop waiting, and so need not become a job itself.
			if leaving || !c.leave() {
				return true
			}
			leaving = true
		}
	}
}

// yieldAge returns the age at which the command yields, as things stand.
func (c *command) yieldAge() (age time.Duration, ever bool) {
	if !c.Yields {
		return 0, false
	}
	usual := c.table.hooks.YieldAfter()
	c.table.mu.Lock()
	defer c.table.mu.Unlock()
	switch {
	case c.pushed:
		return 0, true
	case c.input != nil, c.table.steering && c.Timeout == 0:
		return briefly, true
	}
	return usual, usual > 0 && c.Timeout == 0
}

// leave announces that the command is about to yield, and reports whether it is waiting for a job.
func (c *command) leave() (waiting bool) {
	c.table.mu.Lock()
	defer c.table.mu.Unlock()
	close(c.leaving)
	return c.waits > 0
}

func (c *command) nudge() {
	select {
	case c.nudged <- struct{}{}:
	default:
	}
}

func (c *command) Write(p []byte) (int, error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	return c.out.Write(p)
}

// Adopt implements [proc.Supervisor].
func (c *command) Adopt(leftover *proc.Leftover) { c.leftover = leftover }
