package sessionproc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"github.com/tau/tau/internal/app/sessionproc/headstart"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/tui/relay"
)

// ErrUnavailable says that a session cannot have a process of its own here.
var ErrUnavailable = errors.New("live sessions are not available")

// A report is what a process in the background tells its starter, once.
type report struct {
	Socket string `json:"socket,omitzero"`
	Error  string `json:"error,omitzero"`
	// Unavailable says that the error is the system's, not the session's.
	Unavailable bool `json:"unavailable,omitzero"`
}

// StartInBackground returns when the session has begun its work or asks a question. If the
// arguments name a session that is live, the messages go to that one, and it is returned.
// Args are those of a tau command line, and piped is part of the first message, as with --print.
func StartInBackground(ctx context.Context, args []string, piped []byte) (Process, error) {
	return startAlone(ctx, headstart.InBackground, args, piped)
}

func startAlone(ctx context.Context, how string, args []string, input []byte) (Process, error) {
	cmd := &exec.Cmd{Args: args, Stdin: bytes.NewReader(input)}
	conn, err := spawn(cmd, how)
	if err != nil {
		return Process{}, err
	}
	defer conn.Close()
	go func() { _ = cmd.Wait() }() // A starter that lives on must not collect dead children.
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Signal(syscall.SIGTERM) })()
	var r report
	if data, err := io.ReadAll(conn); err != nil || jsonx.Unmarshal(data, &r) != nil {
		return Process{}, cmp.Or(ctx.Err(), died(cmd.Process.Pid))
	}
	if r.Unavailable {
		return Process{}, fmt.Errorf("%w: %s", ErrUnavailable, r.Error)
	} else if r.Socket == "" {
		return Process{}, errors.New(r.Error)
	}
	return At(ctx, r.Socket)
}

// StartInTerminal starts a session with this process's arguments, and shows it until the client is let go.
func StartInTerminal(ctx context.Context, client relay.Client) (relay.End, error) {
	process, conn, err := startForTerminal(client)
	if err != nil {
		return relay.End{}, err
	}
	ended := make(chan *os.ProcessState, 1)
	go func() {
		state, _ := process.Wait()
		ended <- state
	}()
	end, err := client.Relay(conn, true)
	switch {
	case errors.Is(err, relay.ErrBroken):
		return endOfDead(process.Pid, <-ended), nil
	case end.Unavailable:
		return relay.End{}, fmt.Errorf("%w: %s", ErrUnavailable, end.Message)
	}
	return goOn(ctx, client, end, err)
}

func startForTerminal(client relay.Client) (*os.Process, io.ReadWriteCloser, error) {
	if pid, fd := headstart.Started(); pid != 0 {
		process, err := os.FindProcess(pid)
		return process, connectionAt(fd), err
	}
	cmd := &exec.Cmd{Args: os.Args[1:], Stdin: client.In, Stdout: client.Out, Stderr: os.Stderr}
	conn, err := spawn(cmd, headstart.InTerminal)
	return cmd.Process, conn, err
}

// endOfDead gives the status that a shell would, had the session been this process.
func endOfDead(pid int, state *os.ProcessState) relay.End {
	end := relay.End{Code: 1, Message: died(pid).Error()}
	if state == nil {
		return end
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		end.Code = 128 + int(status.Signal())
	} else if end.Code = state.ExitCode(); end.Code > 128 {
		end.Message = "" // It obeyed a second signal.
	}
	return end
}

// died explains a process that ended without a word.
func died(pid int) error {
	const message = "the session's process ended unexpectedly"
	if log, err := crashLogPath(pid); err == nil {
		if info, err := os.Stat(log); err == nil && info.Size() > 0 {
			return fmt.Errorf("%s; the reason is in %s", message, log)
		}
	}
	return errors.New(message)
}

// Attach shows the session in a terminal until the client is let go.
func (p Process) Attach(ctx context.Context, client relay.Client) (relay.End, error) {
	// The connection must outlast a signal, which is the session's to answer.
	body, err := p.post(context.WithoutCancel(ctx), routeTerminal, nil)
	if err != nil {
		return relay.End{}, err
	}
	conn, ok := body.(io.ReadWriteCloser)
	if !ok {
		return relay.End{}, errors.Join(errors.New("the session did not offer its terminal"), body.Close())
	}
	end, err := client.Relay(conn, false)
	if errors.Is(err, relay.ErrBroken) {
		err = died(p.PID)
	}
	return goOn(ctx, client, end, err)
}

// goOn follows an end that sends the client to another session.
func goOn(ctx context.Context, client relay.Client, end relay.End, err error) (relay.End, error) {
	if err != nil || end.Next == "" {
		return end, err
	}
	if end.Message != "" {
		fmt.Fprintln(client.Out, end.Message)
	}
	next, err := At(ctx, end.Next)
	if err != nil {
		return relay.End{}, fmt.Errorf("the session has just ended: %w", err)
	}
	return next.Attach(ctx, client)
}
