package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tau/tau/internal/base/jsonx"
)

// trial is a scratch home and a model for one run of a program.
type trial struct {
	program, home string
	// reply gives the deltas of the model's nth reply, and pause is the time between two.
	reply    func(n int) []any
	pause    time.Duration
	capped   bool // by memoryCap
	requests atomic.Int64
	pid      int
	cleanUp  []func()
}

func newTrial(program string) *trial {
	s := &trial{program: program, home: must(os.MkdirTemp("", "bench"))}
	s.reply = func(int) []any { return []any{words("Finished.")} }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // a client that left gets no answer anyway
		s.stream(w, s.reply(int(s.requests.Add(1))-1))
	}))
	s.cleanUp = append(s.cleanUp, func() { check(os.RemoveAll(s.home)) }, server.Close)
	s.write(".pi/agent/models.json", fmt.Sprintf(`{"providers":{"bench":{"baseUrl":%q,"api":"openai-completions","apiKey":"none",
		"models":[{"id":"bench-model","contextWindow":1000000}]}}}`, server.URL))
	s.write(".pi/agent/settings.json", `{"defaultProvider":"bench","defaultModel":"bench-model"}`)
	return s
}

func words(text string) any { return map[string]string{"content": text} }

func (s *trial) stream(w http.ResponseWriter, deltas []any) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, delta := range deltas {
		fmt.Fprintf(w, `data: {"choices":[{"index":0,"delta":%s}]}`+"\n\n", jsonx.Must(delta))
		if s.pause > 0 {
			w.(http.Flusher).Flush()
			time.Sleep(s.pause)
		}
	}
	fmt.Fprint(w, `data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}],"usage":{"prompt_tokens":9,"completion_tokens":1}}`+"\n\ndata: [DONE]\n\n")
}

func (s *trial) close() {
	for i := range s.cleanUp {
		s.cleanUp[len(s.cleanUp)-1-i]()
	}
}

func (s *trial) write(name, content string) {
	path := filepath.Join(s.home, name)
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte(content), 0o600))
}

func (s *trial) command(args ...string) *exec.Cmd {
	cmd := exec.Command(s.program, args...)
	cmd.Dir, cmd.SysProcAttr = filepath.Join(s.home, "project"), &syscall.SysProcAttr{Setsid: true}
	cmd.Env = []string{"HOME=" + s.home, "TMPDIR=" + s.home, "PATH=" + os.Getenv("PATH"), "TERM=xterm-256color", "LANG=C.UTF-8", "PI_OFFLINE=1"}
	check(os.MkdirAll(cmd.Dir, 0o700))
	return cmd
}

// warm fills the program's caches, as any start but the first finds them.
func (s *trial) warm() { check(s.command("-p", "hello").Run()) }

func (s *trial) start(cmd *exec.Cmd) {
	check(cmd.Start())
	s.pid = cmd.Process.Pid
	if s.capped {
		check(unix.Prlimit(s.pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: memoryCap, Max: memoryCap}, nil))
	}
	s.cleanUp = append(s.cleanUp, func() {
		for _, pid := range slices.Backward(family(cmd.Process.Pid)) { // A session's process has a group of its own.
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended
		}
		_ = cmd.Wait()
	})
}

// conversation is a running program's input and output.
type conversation struct {
	in  io.Writer
	out io.Reader
}

func (s *trial) rpc(args ...string) conversation {
	cmd := s.command(append([]string{"--mode", "rpc"}, args...)...)
	c := conversation{must(cmd.StdinPipe()), must(cmd.StdoutPipe())}
	s.start(cmd)
	return c
}

func (s *trial) terminal(args ...string) conversation {
	outer := must(os.OpenFile("/dev/ptmx", os.O_RDWR, 0))
	fd := int(outer.Fd())
	check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	check(unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 40, Col: 120}))
	inner := must(os.OpenFile(fmt.Sprint("/dev/pts/", must(unix.IoctlGetInt(fd, unix.TIOCGPTN))), os.O_RDWR|syscall.O_NOCTTY, 0))
	defer inner.Close()
	s.cleanUp = append(s.cleanUp, func() { outer.Close() })
	cmd := s.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = inner, inner, inner
	s.start(cmd)
	return conversation{outer, outer}
}

// exchange writes a text and reads until another appears. As a terminal does, it answers a request for its attributes.
func (c conversation) exchange(say, await string) {
	must(io.WriteString(c.in, say))
	var tail []byte
	for chunk := make([]byte, 64<<10); !bytes.Contains(tail, []byte(await)); {
		read := chunk[:must(c.out.Read(chunk))]
		if bytes.Contains(read, []byte("\x1b[c")) {
			must(io.WriteString(c.in, "\x1b[?62c"))
		}
		tail = append(tail[max(0, len(tail)-len(await)):], read...)
	}
}

func (c conversation) prompt() {
	c.exchange(`{"type":"prompt","message":"hello"}`+"\n", `"agent_settled"`)
}
