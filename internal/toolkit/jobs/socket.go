package jobs

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/unixsock"
)

// socketVariable tells `tau jobs` the serial number of the command that runs it, and after a colon the socket's path.
const socketVariable = "TAU_JOBS"

const maxQuestion = 4 << 20

// A connection carries one question and then answers, each a line of JSON. The last answer is Final.
type (
	question struct {
		Caller int      `json:"caller"`
		Args   []string `json:"args"`
	}
	answer struct {
		Text  string `json:"text,omitzero"`
		Final bool   `json:"final,omitzero"`
		Code  int    `json:"code,omitzero"`
		Error string `json:"error,omitzero"`
	}
)

// A socket serves `tau jobs`. It starts no command and reads no file but the
// jobs' logs, so a sandbox can leave it in reach.
type socket struct {
	table *Table

	mu       sync.Mutex
	closed   bool
	path     string
	listener *net.UnixListener
}

// listen returns the socket's path in dir. It moves the socket there if it is elsewhere, or has been swept away.
func (s *socket) listen(dir string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := os.Lstat(s.path); err == nil && filepath.Dir(s.path) == filepath.Clean(dir) {
		return s.path, nil
	}
	s.unlisten()
	if s.closed {
		return "", net.ErrClosed
	}
	path := filepath.Join(dir, rand.Text()[:8]+".sock")
	listener, err := unixsock.Listen(path)
	if err != nil {
		return "", err
	}
	s.path, s.listener = path, listener
	crash.Go(func() { s.accept(listener) })
	return path, nil
}

func (s *socket) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.unlisten()
}

func (s *socket) unlisten() {
	if s.listener != nil {
		s.listener.Close()
		os.Remove(s.path)
		s.path, s.listener = "", nil
	}
}

func (s *socket) accept(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		crash.Go(func() { s.serve(conn) })
	}
}

func (s *socket) serve(conn net.Conn) {
	ctx, cancel := context.WithCancel(s.table.life)
	defer cancel()
	context.AfterFunc(ctx, func() { conn.Close() })
	var q question
	line, _ := bufio.NewReader(io.LimitReader(conn, maxQuestion)).ReadBytes('\n')
	err := jsonx.Unmarshal(line, &q)
	crash.Go(func() {
		_, _ = io.Copy(io.Discard, conn) // this ends when the asker does
		cancel()
	})
	last := answer{Final: true}
	if err == nil {
		caller := s.table.bySerial(q.Caller)
		last.Code, err = action{s.table, answerWriter{conn}, caller, caller != nil && caller.ByUser}.do(ctx, q.Args)
	}
	if err != nil {
		last.Error = err.Error()
	}
	_ = writeLine(conn, last) // the asker may have gone
}

type answerWriter struct{ conn io.Writer }

func (w answerWriter) Write(p []byte) (int, error) {
	return len(p), writeLine(w.conn, answer{Text: string(p)})
}

func writeLine(w io.Writer, value any) error {
	_, err := w.Write(append(jsonx.Must(value), '\n'))
	return err
}

// Ask is `tau jobs`: it has the session whose command this process is part of carry an action out.
func Ask(ctx context.Context, args []string, out io.Writer) (exitCode int, err error) {
	serial, path, found := strings.Cut(os.Getenv(socketVariable), ":")
	if !found {
		return 0, errors.New("tau jobs works only in a command that a session runs on this machine; in the session, use /jobs")
	}
	conn, err := unixsock.Dial(path)
	if err != nil {
		return 0, fmt.Errorf("the session cannot be reached: %w", err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	caller, _ := strconv.Atoi(serial)
	if err := writeLine(conn, question{caller, args}); err != nil {
		return 0, err
	}
	for lines := bufio.NewReader(conn); ; {
		var a answer
		line, err := lines.ReadBytes('\n')
		switch {
		case ctx.Err() != nil:
			return 0, ctx.Err()
		case err != nil || jsonx.Unmarshal(line, &a) != nil:
			return 0, errors.New("the session has ended")
		case a.Error != "":
			return 0, errors.New(a.Error)
		case a.Final:
			return a.Code, nil
		}
		if _, err := io.WriteString(out, a.Text); err != nil {
			return 0, err
		}
	}
}
