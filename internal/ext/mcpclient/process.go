package mcpclient

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/workspace/auth"
	"github.com/tau/tau/internal/workspace/config"
)

// A process is a server on standard input and output.
type process struct {
	sdk.IOTransport
	kill    context.CancelFunc
	exited  chan struct{}
	outcome error // set before exited is closed
	noise   tail
}

// inherited returns the environment of a server's process, before its entry adds to it.
// An argument can ask for a withheld variable, as in docker run -e NAME.
func (s *Server) inherited() *environ.Env {
	env := s.options.Env.With(nil)
	if s.options.Withheld == nil {
		return env
	}
	words := strings.FieldsFunc(strings.Join(s.Entry.Args, " "), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, name := range s.options.Withheld() {
		if !slices.Contains(words, name) {
			env.Unset(name)
		}
	}
	return env
}

func (s *Server) command(ctx context.Context) (*exec.Cmd, error) {
	env := s.inherited()
	for name, text := range s.Entry.Env {
		value, err := s.value(ctx, name, text)
		if err != nil {
			return nil, fmt.Errorf("env.%s: %w", name, err)
		}
		env.Set(name, value)
	}
	cmd := exec.Command(findIn(env.Get("PATH"), config.ExpandHome(s.Entry.Command)))
	if cmd.Err != nil && strings.Contains(s.Entry.Command, " ") {
		return nil, errors.New(`"command" must be a program alone; put its arguments in "args"`)
	}
	for _, arg := range s.Entry.Args {
		cmd.Args = append(cmd.Args, config.ExpandHome(arg))
	}
	cmd.Dir, cmd.Env = config.ResolvePath(s.options.Dir, s.Entry.Dir), env.All()
	// Starting the program would fail with an error that names only the program.
	if _, err := os.Stat(cmd.Dir); err != nil {
		return nil, fmt.Errorf("cwd: %w", err)
	}
	return cmd, cmd.Err
}

// value resolves one of an entry's headers or variables.
func (s *Server) value(ctx context.Context, name, text string) (string, error) {
	value, err := auth.Value(ctx, text, s.options.Env)
	if err == nil && s.options.OnValue != nil {
		s.options.OnValue(name, value)
	}
	return value, err
}

// findIn looks for a program on a server's own PATH, which [exec.Command] does not use.
func findIn(path, program string) string {
	for _, dir := range filepath.SplitList(path) {
		if filepath.IsAbs(dir) && filepath.Base(program) == program {
			if found, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
				return found
			}
		}
	}
	return program
}

func (s *Server) startProcess(ctx context.Context) (transport, error) {
	cmd, err := s.command(ctx)
	if err != nil {
		return nil, err
	}
	childIn, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	output, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, childIn.Close(), input.Close())
	}
	cmd.Stdin, cmd.Stdout = childIn, childOut
	messages, filtered := io.Pipe()
	life, kill := context.WithCancel(context.Background())
	p := &process{IOTransport: sdk.IOTransport{Reader: messages, Writer: input, MaxLineLength: maxMessage}, kill: kill, exited: make(chan struct{})}
	context.AfterFunc(life, func() { output.Close(); messages.Close() })
	crash.Go(func() { filtered.CloseWithError(p.filter(output, filtered)) })
	go func() {
		code, err := proc.Run(life, cmd, &p.noise)
		if p.outcome = err; err == nil {
			p.outcome = fmt.Errorf("the server exited with status %d", code)
		}
		childIn.Close()
		childOut.Close()
		close(p.exited)
	}()
	return p, nil
}

// filter passes on the protocol's messages. Many servers also print other lines, which would end the connection.
func (p *process) filter(from io.Reader, to io.Writer) error {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, maxMessage)
	for lines.Scan() {
		line, sink := bytes.TrimSpace(lines.Bytes()), to
		if !bytes.Contains(line, []byte(`"jsonrpc"`)) || !json.Valid(line) {
			sink = &p.noise
		}
		if _, err := fmt.Fprintf(sink, "%s\n", line); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a message is larger than %d MB", maxMessage>>20)
	}
	return lines.Err()
}

func (p *process) stop() {
	p.Writer.Close()
	p.kill()
	<-p.exited
}

func (p *process) explain(err error) error {
	select {
	case <-p.exited:
		if !errors.Is(p.outcome, context.Canceled) {
			err = fmt.Errorf("%w (%w)", p.outcome, err)
		}
	case <-time.After(100 * time.Millisecond): // its pipes close just before it is gone
	}
	if printed := p.noise.String(); printed != "" {
		return fmt.Errorf("%w; it printed:\n%s", err, printed)
	}
	return err
}

// tail keeps the last bytes that were written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const keep = 2000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-keep):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.text), ""))
}
