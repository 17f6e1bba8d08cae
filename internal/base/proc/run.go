// Package proc runs commands that can neither hang their caller nor outlive an
// abort, and collects their output in bounded memory.
package proc

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

const (
	// termGrace is how long a stopped command has to clean up, such as git removing its lock.
	termGrace = 250 * time.Millisecond
	// Once a command has exited, its background children are heard until they
	// are silent for quietPolls polls in a row, and for maxPolls at most.
	poll       = 50 * time.Millisecond
	quietPolls = 2
	maxPolls   = 20
)

// Run starts cmd away from the terminal, copies its standard output and error
// to out, and returns its exit code: 128 plus the signal's number if a signal
// ended it. A stream that cmd already directs elsewhere is left so.
//
// When ctx ends, the command and all its descendants are killed, and the error
// is ctx's cause. Children that a finished command left in the background keep
// running. Nothing is written to out after Run returns, unless out is a
// [Supervisor]. If this process dies first, in whatever way, the command is killed.
func Run(ctx context.Context, cmd *exec.Cmd, out io.Writer) (exitCode int, err error) {
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	supervisor, supervised := out.(Supervisor)
	if supervised {
		supervisor.Prepare(cmd)
	}
	prepareTie()
	output, err := start(cmd, out)
	if err != nil {
		return 0, err
	}
	untie := tie(cmd.Process)

	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err := <-exited:
		untie()
		output.settle()
		if !supervised {
			output.detach()
			_ = (&Leftover{output: output}).Outlive(os.DevNull) // fails in the usual case, that nothing is left
		} else if left := leftBehind(cmd.Process.Pid, output); left != nil {
			supervisor.Adopt(left)
		}
		if _, failed := errors.AsType[*exec.ExitError](err); err != nil && !failed && !errors.Is(err, exec.ErrWaitDelay) {
			return 0, err
		}
		return exitStatus(cmd.ProcessState), nil
	case <-ctx.Done():
		defer untie()
		defer output.detach()
		killTree(cmd.Process, output.closed)
		// A process that may not be killed, or is stuck in the kernel, must not hold up an abort.
		select {
		case <-exited:
		case <-time.After(time.Second):
		}
		return 0, context.Cause(ctx)
	}
}

func start(cmd *exec.Cmd, out io.Writer) (*relay, error) {
	// One pipe for both streams keeps their order.
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if cmd.Stdout == nil {
		cmd.Stdout = w
	}
	if cmd.Stderr == nil {
		cmd.Stderr = w
	}
	cmd.WaitDelay = maxPolls * poll
	Detach(cmd)
	if err := cmd.Start(); err != nil {
		r.Close()
		return nil, err
	}
	output := &relay{pipe: r, out: out, closed: make(chan struct{})}
	go func() {
		defer output.close()
		_, _ = io.Copy(output, r) // a broken pipe ends the output like any other end
	}()
	return output, nil
}

// relay passes a command's output on until it is detached. From then on it
// discards it: closing the pipe would kill a background server at its next log line.
type relay struct {
	pipe   *os.File
	closed chan struct{} // every process has closed the pipe

	mu     sync.Mutex
	out    io.Writer
	writes int
}

func (r *relay) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.writes++
	if _, err := r.out.Write(p); err != nil {
		r.out = io.Discard
	}
	return len(p), nil
}

func (r *relay) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pipe.Close()
	close(r.closed)
}

// whileOpen calls use, during which the pipe stays open. It fails if the pipe has been closed.
func (r *relay) whileOpen(use func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	select {
	case <-r.closed:
		return os.ErrClosed
	default:
		return use()
	}
}

func (r *relay) count() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.writes
}

func (r *relay) detach() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.out = io.Discard
}

// settle waits for the last output of a command that has exited.
func (r *relay) settle() {
	for polls, quiet := 0, 0; polls < maxPolls && quiet < quietPolls; polls++ {
		before := r.count()
		select {
		case <-r.closed:
			return
		case <-time.After(poll):
		}
		if quiet++; r.count() != before {
			quiet = 0
		}
	}
}
