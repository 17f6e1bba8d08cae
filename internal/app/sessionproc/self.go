package sessionproc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/app/sessionproc/headstart"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/internal/tui/relay"
)

// A View is the interface that the process draws on its pseudo-terminal. Any goroutine may call its methods.
type View interface {
	// Hide and Show are those of [relay.Program].
	Hide()
	Show()
	// ShowShell is that of [live.Terminal].
	ShowShell(script string, hidden bool, cancel func()) live.ShellView
}

// Self is a session's process as it sees itself.
type Self struct {
	// life ends when a signal has told the process to end.
	life context.Context
	host *relay.Host
	// Piped is what a process in the background was given as standard input.
	Piped   []byte
	opening *Opening
	// tellStarter sends the report of a process in the background, the first time. It is nil for other processes.
	tellStarter func(report)
	// next is the socket of the live session that the command line turned out to name.
	next string

	server atomic.Pointer[server] // nil until there is a session
	view   atomic.Pointer[View]
	// unloaded is the fault of an extension that did not load.
	unloaded atomic.Pointer[harness.ExtensionError]
	// left says that the session has been without its first terminal, so that someone may wait for it.
	left atomic.Bool
	// aside is the work on files that the first frame does not wait for.
	aside sync.WaitGroup
}

// Adopt returns nil unless this process was started to be a session's. Otherwise it
// moves the process to a pseudo-terminal, and the caller must end it with [Self.Exit].
// If that fails, the starter has been told why.
func Adopt(life context.Context) (*Self, error) {
	how := os.Getenv(headstart.Variable)
	if how == "" {
		return nil, nil
	}
	os.Unsetenv(headstart.Variable) // It is not meant for the programs that this one starts.
	s, starter := &Self{life: life}, connectionAt(3)
	var first io.ReadWriteCloser = starter
	if how != headstart.InTerminal {
		var once sync.Once
		s.tellStarter = func(r report) {
			once.Do(func() {
				_, _ = starter.Write(jsonx.Must(r))
				starter.Close()
			})
		}
		s.Piped, _ = io.ReadAll(os.Stdin) // The starter writes from memory, and has bounded it.
		first = nil
		s.left.Store(true)
	}
	if how == headstart.ForBrowser {
		s.opening = new(Opening)
		_ = jsonx.Unmarshal(s.Piped, s.opening) // The starter has just encoded it.
		s.Piped = nil
	}
	var err error
	if s.host, err = relay.Open(program{s}, first); err != nil {
		err = fmt.Errorf("there is no pseudo-terminal: %w", err)
		if s.InBackground() {
			s.tellStarter(report{Error: err.Error(), Unavailable: true})
		} else {
			_ = relay.End{Unavailable: true, Message: err.Error()}.Send(starter)
		}
		return nil, err
	}
	s.aside.Go(logCrashes)
	return s, nil
}

func crashLogPath(pid int) (string, error) {
	dir, err := scratch.Dir()
	return filepath.Join(dir, fmt.Sprintf("crash-%d.log", pid)), err
}

// logCrashes keeps the trace of a crash, which would be lost with the pseudo-terminal.
func logCrashes() {
	if path, err := crashLogPath(os.Getpid()); err == nil {
		if file, err := os.Create(path); err == nil {
			_ = debug.SetCrashOutput(file, debug.CrashOptions{})
			file.Close()
		}
	}
}

// InBackground reports whether the process was started without a terminal.
func (s *Self) InBackground() bool { return s != nil && s.tellStarter != nil }

// Attached reports whether a terminal shows the session.
func (s *Self) Attached() bool { return s.host.Attached() }

// A Service is what a process needs to serve its session.
type Service struct {
	// Options made the session, and SetUp stands for them, for a later command line to compare its own with.
	Options app.Options
	SetUp   []string
	// ConfinedBy is [live.Config.ConfinedBy].
	ConfinedBy []string
	// Pages returns what answers the requests that [Process.RoundTrip] passes on. It is
	// called for the first of them. While a request lasts, the session counts as in use.
	Pages func(*live.Pool) http.Handler
}

// Prepare makes the process a session's. Nobody can reach it until [Self.Listen].
func (s *Self) Prepare(session *app.Session, service Service) {
	pool := live.NewPool(live.Config{
		Options: service.Options, Viewing: harness.Options{Dir: session.Dir(), AgentDir: session.Workspace().AgentDir},
		Warn: session.Warn, OwnProcesses: true, ConfinedBy: service.ConfinedBy,
	})
	srv := &server{
		tracker: &tracker{session: session, pool: pool, live: pool.Share(session, program{s}), changed: make(chan struct{})},
		setUp:   service.SetUp, host: s.host, stop: s.stop, since: time.Now(), fromBrowser: s.opening != nil,
		pages: sync.OnceValue(func() http.Handler { return service.Pages(pool) }),
	}
	srv.idle = &idleTimer{expire: s.exitIfUnused, limit: func() time.Duration {
		const year = 365 * 24 * 60
		return time.Duration(min(session.Workspace().Settings.Get().Tau.IdleExitMinutes, year) * float64(time.Minute))
	}}
	session.Subscribe(func(event harness.Event) {
		srv.follow(event)
		if _, settled := event.(*harness.Settled); settled {
			srv.idle.restart()
		} else if fault, ok := event.(*harness.ExtensionError); ok && fault.Event == "load" {
			s.unloaded.Store(fault)
		}
	})
	s.server.Store(srv)
	srv.idle.restart()
}

// Listen lists the session. Without a socket a session still works in its
// first terminal, and [Self.CanDetach] says why it cannot leave that.
func (s *Self) Listen(view View) error {
	s.view.Store(&view)
	srv := s.server.Load()
	if !s.InBackground() {
		s.aside.Go(func() { _, _ = srv.listen() })
	} else if _, err := srv.listen(); err != nil {
		s.tellStarter(report{Error: err.Error(), Unavailable: true})
		return err
	} else if s.opening != nil {
		s.reportListed(srv)
	}
	return nil
}

// SetQuestion says which question is open, or with "" that none is.
func (s *Self) SetQuestion(title string) {
	if srv := s.server.Load(); srv != nil {
		srv.change(func() { srv.question = title })
		if title != "" {
			s.reportListed(srv)
		}
	}
}

// Begin submits the first messages of a session in the background. Others call it with none, when they have sent their own.
func (s *Self) Begin(ctx context.Context, inputs ...harness.Input) error {
	srv := s.server.Load()
	if fault := s.unloaded.Load(); fault != nil && len(inputs) > 0 { // Nobody is there to notice a missing gate.
		return fmt.Errorf("extension %s did not load; mend it, or run with --no-extensions: %s", fault.Path, fault.Error)
	}
	// An extension's command can take any time, and the starter must return soon.
	defer time.AfterFunc(submitTime, func() { s.reportListed(srv) }).Stop()
	for i, input := range inputs {
		if i > 0 { // As in print mode, a message counts on the success of those before it.
			if s.reportListed(srv); srv.session.Wait(ctx) != nil || srv.outcome().failed() {
				for _, unsent := range inputs[i:] {
					srv.live.HandBack(command.Draft{Text: unsent.Text, Images: unsent.Images})
				}
				break
			}
		}
		input.Delivery = harness.FollowUp
		if _, err := srv.session.Submit(ctx, input); err != nil {
			srv.change(func() { srv.failure = err.Error() }) // The starter may have gone.
			return err
		}
	}
	srv.change(func() { srv.started = true })
	s.reportListed(srv)
	return nil
}

// submitTime is how long the sender of a message waits to hear that it was refused.
const submitTime = 2 * time.Second

func (s *Self) reportListed(srv *server) {
	if s.InBackground() {
		socket, err := srv.listen()
		s.tellStarter(report{Socket: socket, Error: fmt.Sprint(err)})
	}
}

// stop ends the process as a signal does. It is not passed twice, since the second signal ends it out of order.
func (s *Self) stop(signal syscall.Signal) bool {
	if s.life.Err() == nil {
		signalSelf(signal)
	}
	return true
}

func (s *Self) exitIfUnused() {
	if srv := s.server.Load(); srv.unused() {
		s.stop(syscall.SIGTERM)
	} else {
		_, _ = srv.listen() // If the cache was emptied, nobody could find the session. The next time tries again.
	}
}

// Closing says that the interface has ended and the session is about to be closed.
func (s *Self) Closing() {
	s.view.Store(nil)
	srv := s.server.Load()
	srv.cutShort.Store(!srv.session.Idle())
	s.host.Release()
	srv.pool.Close()
}

// Exit takes the session off the list and lets its client go with a status. The session must be closed.
func (s *Self) Exit(code int, failure error) {
	s.aside.Wait()
	if srv := s.server.Load(); srv != nil {
		if s.left.Load() {
			writeRecord(srv.session.Store(), srv.cutShort.Load(), srv.lastFailure())
		}
		srv.unlist()
	}
	if path, err := crashLogPath(os.Getpid()); err == nil {
		os.Remove(path)
	}
	if s.InBackground() {
		s.tellStarter(report{Socket: s.next, Error: cmp.Or(failure, errors.New("the session ended at once")).Error()})
	}
	s.host.Close(relay.End{Code: code, Next: s.next})
}
