// Package rpc serves a session over JSON lines: commands in, responses and events out.
package rpc

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/lines"
	"github.com/tau/tau/internal/front/headless"
)

// headStart is how long a command has to finish before the next one starts
// beside it. Quick commands so take effect in order, and a slow one cannot keep
// an abort waiting.
const headStart = 200 * time.Millisecond

// maxLine leaves room for a prompt with many large images.
const maxLine = 128 << 20

// drainTime is how long commands that are under way may take after the input ends.
const drainTime = 10 * time.Second

// Options are the streams of a server, and a check to make when the session has started.
type Options struct {
	In          io.Reader
	Out, Errors io.Writer
	Started     func() error
}

type server struct {
	session  *app.Session
	out      *headless.Records
	dialogs  *dialogs
	handling sync.WaitGroup
	shell    cancelGroup // the client's own commands
	inputs   cancelGroup // inputs that extensions are still handling
}

// Serve starts the session and obeys commands until the input or ctx ends, the
// output fails or an extension asks to shut down.
func Serve(ctx context.Context, session *app.Session, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(ctx, session.Abort) // at once, since a client that has stopped reading holds up all else
	s := &server{session: session, out: headless.NewRecords(options.Out, stop)}
	s.dialogs = newDialogs(s.out)
	session.Subscribe(func(event harness.Event) { s.relay(event, options.Errors) })

	commands := make(chan []byte, 1024)
	go s.read(options.In, commands)
	shutdown := make(chan struct{})
	frontend := harness.Frontend{Mode: "rpc", Ask: s.dialogs.ask, Shutdown: sync.OnceFunc(func() { close(shutdown) })}
	if err := session.Start(ctx, frontend); err != nil {
		return err
	}
	if err := options.Started(); err != nil {
		return err
	}
	s.obey(ctx, commands, shutdown)
	grace := time.AfterFunc(drainTime, stop)
	defer grace.Stop()
	s.handling.Wait()
	return s.out.Err()
}

func (s *server) obey(ctx context.Context, commands <-chan []byte, shutdown <-chan struct{}) {
	idle := make(chan struct{})
	for {
		select {
		case line, open := <-commands:
			if !open {
				return
			}
			s.begin(ctx, line)
		case <-shutdown:
			shutdown = nil
			go func() {
				_ = s.session.Wait(ctx) // either way it is time to go
				close(idle)
			}()
		case <-idle:
			return
		case <-ctx.Done():
			return
		}
	}
}

func (s *server) begin(ctx context.Context, line []byte) {
	done := make(chan struct{})
	s.handling.Go(func() {
		defer close(done)
		s.handle(ctx, line)
	})
	select {
	case <-done:
	case <-time.After(headStart):
	}
}

// read passes commands on, but answers to dialogs at once: a command may be waiting for one.
func (s *server) read(in io.Reader, commands chan<- []byte) {
	defer close(commands)
	defer s.dialogs.dismissAll()
	for line, err := range lines.Read(in, maxLine) {
		kind, _ := jsonx.Tag(line, "type") // handle reports what is not JSON
		switch {
		case err != nil:
			s.out.Write(parseFailure(err))
		case kind == "extension_ui_response":
			s.dialogs.answer(line)
		case len(line) > 0:
			commands <- line
		}
	}
}

func (s *server) relay(event harness.Event, errors io.Writer) {
	switch event := event.(type) {
	case harness.Display:
		s.dialogs.show(event)
	case *harness.Warning:
		headless.Warn(errors, event.Message)
		s.dialogs.show(&harness.Notice{Message: event.Message, Level: "warning"})
	case *harness.ExtensionError:
		if event.Event == "load" {
			headless.WarnOfExtension(errors, event)
		}
		s.out.WriteEvent(event)
	default:
		if headless.InProtocol(event) {
			s.out.WriteEvent(event)
		}
	}
}

func parseFailure(err error) response {
	return response{Type: "response", Command: "parse", Error: fmt.Sprintf("Failed to parse command: %v", err)}
}

// cancelGroup cancels all the work that is under way in it.
type cancelGroup struct {
	mu     sync.Mutex
	ctx    context.Context
	cancel context.CancelFunc
}

func (g *cancelGroup) join(parent context.Context) context.Context {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ctx == nil || g.ctx.Err() != nil {
		g.ctx, g.cancel = context.WithCancel(parent)
	}
	return g.ctx
}

func (g *cancelGroup) cancelAll() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.cancel != nil {
		g.cancel()
	}
}
