// Package shellfs reaches files through a POSIX shell that runs somewhere else:
// in a sandbox, a container or another machine. Nothing needs installing there.
package shellfs

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/tau/tau/internal/base/proc"
)

// A Launcher returns a command that runs sh, reading its script from standard input.
type Launcher func() (*exec.Cmd, error)

// A Conn is a running shell that answers one request at a time.
//
// A request is a script. Its reply is its output, a random marker, its exit
// code and a NUL. Output thus streams, and may hold any bytes.
type Conn struct {
	marker string
	input  *os.File
	output *os.File
	buffer *bufio.Reader
	kill   context.CancelFunc

	ended  chan struct{}
	reason error // why the shell ended; set before ended is closed
}

// Dial starts a shell, and waits until it answers.
func Dial(ctx context.Context, launch Launcher) (*Conn, error) {
	cmd, err := launch()
	if err != nil {
		return nil, err
	}
	c, err := start(cmd)
	if err != nil {
		return nil, err
	}
	// This also passes over whatever a login script prints.
	if _, err := io.Copy(io.Discard, c.Ask(ctx, ":")); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func start(cmd *exec.Cmd) (*Conn, error) {
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	output, stdout, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close(), input.Close())
	}
	cmd.Stdin, cmd.Stdout = stdin, stdout
	life, kill := context.WithCancel(context.Background())
	c := &Conn{marker: rand.Text(), input: input, output: output, buffer: bufio.NewReaderSize(output, 32<<10), kill: kill, ended: make(chan struct{})}
	go func() {
		defer close(c.ended)
		defer stdin.Close()
		defer stdout.Close()
		var complaints proc.LastBytes
		code, err := proc.Run(life, cmd, &complaints)
		if c.reason = err; err == nil {
			c.reason = fmt.Errorf("%s exited with code %d: %s", cmd.Args[0], code, complaints)
		}
	}()
	return c, nil
}

// EndInput closes the shell's standard input. An idle shell exits then.
func (c *Conn) EndInput() { c.input.Close() }

// Drain lets the shell exit, and discards output until no process has more, or ctx ends.
func (c *Conn) Drain(ctx context.Context) {
	defer c.Close()
	defer context.AfterFunc(ctx, c.Close)()
	c.EndInput()
	_, _ = io.Copy(io.Discard, c.buffer) // an error ends it like any other end
}

// Close kills the local process, and with it the connection. It may be called again.
func (c *Conn) Close() {
	c.EndInput()
	c.kill()
	<-c.ended
	c.output.Close()
}

// Ask runs a script in the shell itself, with standard error joined to standard
// output. If ctx ends before the reply has been read, the connection is closed.
func (c *Conn) Ask(ctx context.Context, script string) *Reply {
	r := c.nextReply(ctx)
	// The shell reads all of a group before it runs any, so a script that was
	// cut short never runs. If this write fails, reading the reply says why.
	_, _ = fmt.Fprintf(c.input, "{ {\n%s\n} 2>&1; printf '%s%%d\\0' $?; }\n", script, c.marker)
	return r
}

// pause returns shell code that ends a reply early. A script can use it to say that it is ready for input.
func (c *Conn) pause() string { return fmt.Sprintf(`printf '%s%%d\0' 0`, c.marker) }

// nextReply returns the output up to the next marker.
func (c *Conn) nextReply(ctx context.Context) *Reply {
	return &Reply{ctx: ctx, conn: c, stop: context.AfterFunc(ctx, c.Close)}
}

// A Reply is the output of a request.
type Reply struct {
	// Code is the exit code, once Read has returned [io.EOF].
	Code int

	ctx  context.Context
	conn *Conn
	stop func() bool // keeps the end of ctx from closing the connection
	err  error
}

func (r *Reply) Read(p []byte) (int, error) {
	if r.err != nil {
		return 0, r.err
	}
	n, err := r.read(p)
	if err == nil {
		return n, nil
	}
	if r.err = err; !r.stop() {
		r.err = context.Cause(r.ctx)
	}
	return 0, r.err
}

func (r *Reply) read(p []byte) (int, error) {
	buffer, marker := r.conn.buffer, []byte(r.conn.marker)
	for need := 1; ; need++ {
		if _, err := buffer.Peek(need); err != nil {
			return 0, r.lost()
		}
		data, _ := buffer.Peek(buffer.Buffered())
		if bytes.HasPrefix(data, marker) {
			return 0, r.readCode()
		}
		if size := beforeMarker(data, marker); size > 0 {
			return buffer.Read(p[:min(size, len(p))])
		}
		need = len(data)
	}
}

// beforeMarker returns how much of data is surely not part of a marker.
func beforeMarker(data, marker []byte) int {
	if i := bytes.Index(data, marker); i >= 0 {
		return i
	}
	size := max(len(data)-len(marker), 0)
	for !bytes.HasPrefix(marker, data[size:]) {
		size++
	}
	return size
}

func (r *Reply) readCode() error {
	trailer, err := r.conn.buffer.ReadString(0)
	if err != nil {
		return r.lost()
	}
	if r.Code, err = strconv.Atoi(strings.TrimSuffix(trailer[len(r.conn.marker):], "\x00")); err != nil {
		return fmt.Errorf("the shell's reply is garbled: %w", err)
	}
	return io.EOF
}

func (r *Reply) lost() error {
	<-r.conn.ended
	return r.conn.reason
}
