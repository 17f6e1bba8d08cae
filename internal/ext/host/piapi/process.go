package piapi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/tau/tau/internal/base/proc"
	nodesystem "github.com/tau/tau/internal/ext/jsrt/system"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/tui/term/clipboard"
)

const (
	defaultMaxBuffer = 256 << 20
	// killedCode is what a shell reports for SIGTERM, with which a program is stopped.
	killedCode = 128 + 15
)

func processObject(conn *protocol.Conn) protocol.Object {
	return protocol.Object{ // protocol: process
		"exec":      protocol.Func(execProgram),
		"copy":      protocol.Func(copyText),
		"findShell": protocol.Func(func(_ context.Context, path string) (string, error) { return proc.FindShell(path) }),
		"shell":     protocol.Func(func(ctx context.Context, s script) (int, error) { return s.run(ctx, conn) }),
	}
}

type copying struct {
	Text        string `json:"text"`
	HasTerminal bool   `json:"hasTerminal"`
}

// copyText returns what the caller has to write to its terminal to finish the job, if anything.
func copyText(ctx context.Context, c copying) (sequence string, err error) {
	var send func(string)
	if c.HasTerminal {
		send = func(s string) { sequence = s }
	}
	err = clipboard.Write(ctx, c.Text, send)
	return sequence, err
}

type program struct {
	Command   string            `json:"command"`
	Args      []string          `json:"args"`
	Dir       string            `json:"cwd"`
	Env       map[string]string `json:"env"`
	TimeoutMs float64           `json:"timeout"`
	MaxBuffer float64           `json:"maxBuffer"`
}

type outcome struct {
	Stdout    string `json:"stdout"`
	Stderr    string `json:"stderr"`
	Code      int    `json:"code"`
	Killed    bool   `json:"killed"`
	Truncated bool   `json:"truncated"`
	// Refusal is Node's code for why the program did not start, where Node throws that rather than reports it.
	Refusal string `json:"refusal,omitempty"`
}

// execProgram reports a program that cannot start as one that failed, as Pi does.
func execProgram(ctx context.Context, p program) (outcome, error) {
	ctx, stop := withTimeout(ctx, p.TimeoutMs*float64(time.Millisecond))
	defer stop()
	output := &capture{room: int(min(cmp.Or(p.MaxBuffer, defaultMaxBuffer), 1<<31-1)), onFull: stop}
	stdout, stderr := &captured{capture: output}, &captured{capture: output}
	cmd := exec.Command(lookPath(p.Command, p.Env["PATH"]), p.Args...)
	cmd.Dir, cmd.Env, cmd.Stderr = p.Dir, envList(p.Env), stderr
	cmd.WaitDelay = time.Second // a child in the background may keep the stream open
	code, err := proc.Run(ctx, cmd, stdout)
	result := outcome{Stdout: stdout.text.String(), Stderr: stderr.text.String(), Code: code, Truncated: output.full}
	switch {
	case output.full, err != nil && ctx.Err() != nil:
		result.Code, result.Killed = killedCode, true
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return notStarted(p.Command, err), nil
	}
	return result, nil
}

func notStarted(command string, err error) outcome {
	switch code, _ := nodesystem.ErrorFields(err)["code"].(string); code {
	case "":
		return outcome{Code: 1, Stderr: err.Error()}
	case "ENOENT", "EACCES", "EAGAIN", "EMFILE", "ENFILE":
		return outcome{Code: 1, Stderr: "spawn " + command + " " + code}
	default:
		return outcome{Refusal: code}
	}
}

// lookPath searches the host's PATH, which has a `pi` that Tau's own lacks.
func lookPath(command, path string) string {
	if filepath.Base(command) != command {
		return command
	}
	for _, dir := range filepath.SplitList(path) {
		if found, err := exec.LookPath(filepath.Join(dir, command)); err == nil && filepath.IsAbs(dir) {
			return found
		}
	}
	return command
}

func envList(variables map[string]string) []string {
	env := make([]string, 0, len(variables))
	for name, value := range variables {
		env = append(env, name+"="+value)
	}
	return env
}

func withTimeout(ctx context.Context, nanoseconds float64) (context.Context, context.CancelFunc) {
	if nanoseconds <= 0 || nanoseconds >= 1<<63 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(nanoseconds))
}

// capture is the room that a program's two streams share.
type capture struct {
	mu     sync.Mutex
	room   int
	full   bool
	onFull func()
}

type captured struct {
	*capture
	text bytes.Buffer
}

func (c *captured) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept := min(len(p), c.room)
	c.text.Write(p[:kept])
	if c.room -= kept; kept < len(p) {
		c.full = true
		c.onFull()
	}
	return len(p), nil
}

type script struct {
	Script    string            `json:"script"`
	Dir       string            `json:"dir"`
	Env       map[string]string `json:"env"`
	Timeout   float64           `json:"timeout"` // seconds
	ShellPath string            `json:"shellPath"`
	Output    string            `json:"output"`
}

// run fails with the two messages by which Pi's BashOperations tell a time-out and an abort.
func (s script) run(ctx context.Context, conn *protocol.Conn) (int, error) {
	shell, err := proc.FindShell(s.ShellPath)
	if err != nil {
		return 0, err
	}
	cmd, err := proc.Script(s.Script, shell)
	if err != nil {
		return 0, err
	}
	cmd.Dir, cmd.Env = s.Dir, envList(s.Env)
	ctx, stop := withTimeout(ctx, s.Timeout*float64(time.Second))
	defer stop()
	code, err := proc.Run(ctx, cmd, remoteWriter{conn, s.Output})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return 0, fmt.Errorf("timeout:%v", s.Timeout)
	case errors.Is(err, context.Canceled):
		return 0, errors.New("aborted")
	}
	return code, err
}

// remoteWriter waits for each write, so that a flood of output cannot pile up on the way.
type remoteWriter struct {
	conn   *protocol.Conn
	object string
}

func (w remoteWriter) Write(p []byte) (int, error) {
	return len(p), w.conn.Call(w.conn.Context(), w.object+".write", p, nil)
}
