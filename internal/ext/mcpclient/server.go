package mcpclient

import (
	"context"
	"errors"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/base/environ"
)

// State is how a server is doing.
type State string

// The states.
const (
	Disabled     State = "disabled"
	Connecting   State = "connecting"
	Connected    State = "connected"
	Disconnected State = "disconnected" // the next call connects again
	NeedsSignIn  State = "needs-auth"
	Failed       State = "failed"
)

// Status is a server at one moment.
type Status struct {
	State State
	Err   error
	// The rest is from the latest connection.
	Tools        []*sdk.Tool
	Resources    bool
	Instructions string
}

// Options are what a server needs from its surroundings.
type Options struct {
	Dir, AgentDir string
	// Env, if set, is the environment of a server's process, and fills in the variables that an entry names.
	Env *environ.Env
	// Withheld, if set, names the variables of Env that a server's process gets only if its entry names them.
	Withheld func() []string
	// APIKey returns the credential of the provider that an entry's "auth" names.
	APIKey func(ctx context.Context, provider string) (string, error)
	// OnValue, if set, gets each of an entry's headers and variables, which may be secrets.
	OnValue func(name, value string)
	// OnChange, if set, is called after each change of the status, one call at a time.
	OnChange func(*Server)
}

// A Server is the connection to one MCP server. It is safe for concurrent use.
type Server struct {
	Entry   Entry
	options Options
	account *account

	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup
	announcing sync.Mutex
	listing    sync.Mutex // keeps an older list of tools from replacing a newer one
	progress   sync.Map   // by token, the func(string) of each running call

	mu     sync.Mutex
	status Status
	link   *link
}

// A link is one attempt to connect, and the connection if it succeeded.
type link struct {
	settled chan struct{} // closed when session or err is set
	session *sdk.ClientSession
	err     error
	drop    context.CancelFunc
}

// Open starts connecting to a server, unless it is disabled.
func Open(entry Entry, options Options) *Server {
	s := &Server{Entry: entry, options: options, status: Status{State: Disabled}}
	s.account = newAccount(&s.Entry, options.AgentDir, options.Env)
	s.life, s.end = context.WithCancel(context.Background())
	s.Reconnect()
	return s
}

// Close ends the connection and the server's process.
func (s *Server) Close() {
	s.announcing.Lock() // no OnChange runs after this
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.announcing.Unlock()
	s.background.Wait()
	s.account.close()
}

// Status returns how the server is doing now.
func (s *Server) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status
}

// Wait returns the status once the server is no longer connecting, or ctx has ended.
func (s *Server) Wait(ctx context.Context) Status {
	s.mu.Lock()
	l := s.link
	s.mu.Unlock()
	if l != nil {
		select {
		case <-l.settled:
		case <-ctx.Done():
		}
	}
	return s.Status()
}

// Reconnect drops the connection and starts another.
func (s *Server) Reconnect() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.relink()
}

// relink needs s.mu.
func (s *Server) relink() {
	if !s.Entry.On() || s.life.Err() != nil {
		return
	}
	if s.link != nil {
		s.link.drop()
	}
	ctx, drop := context.WithCancel(s.life)
	l := &link{settled: make(chan struct{}), drop: drop}
	s.link, s.status.State, s.status.Err = l, Connecting, nil
	s.background.Add(1)
	crash.Go(func() {
		defer s.background.Done()
		s.run(ctx, l)
	})
}

// run holds a link from the first byte until it is dropped or breaks.
func (s *Server) run(ctx context.Context, l *link) {
	c, err := s.connect(ctx, l)
	if err == nil {
		defer c.close()
		if err = s.listTools(ctx, l, c.session); err != nil {
			err = c.transport.explain(err)
		}
	}
	if l.err = err; err != nil {
		s.fail(l, Failed, err)
		close(l.settled)
		return
	}
	l.session = c.session
	close(l.settled)
	broken := make(chan error, 1)
	go func() { broken <- c.session.Wait() }()
	select {
	case <-ctx.Done():
	case <-broken:
		s.fail(l, Disconnected, c.transport.explain(errors.New("the connection ended")))
	}
}

func (s *Server) fail(l *link, state State, err error) {
	if errors.Is(err, errSignIn) {
		state = NeedsSignIn
	}
	s.update(l, func(status *Status) { status.State, status.Err = state, err })
}

// update changes the status, unless l has been replaced or the server closed.
func (s *Server) update(l *link, change func(*Status)) {
	s.announcing.Lock()
	defer s.announcing.Unlock()
	s.mu.Lock()
	current := s.link == l && s.life.Err() == nil
	if current {
		change(&s.status)
	}
	s.mu.Unlock()
	if current && s.options.OnChange != nil {
		s.options.OnChange(s)
	}
}

// connected returns a link with a session. It connects again if the last one is gone.
func (s *Server) connected(ctx context.Context) (*link, error) {
	s.mu.Lock()
	if state := s.status.State; state != Connected && state != Connecting {
		s.relink()
	}
	l := s.link
	s.mu.Unlock()
	if l == nil || s.life.Err() != nil {
		return nil, errors.New("the server is switched off")
	}
	select {
	case <-l.settled:
		return l, l.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
