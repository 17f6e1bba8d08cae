package live

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/session"
)

const (
	// keepUnused is how long a session stays without a watcher or work. It spans a
	// reload, and is short so that a terminal soon finds the session free.
	keepUnused = 20 * time.Second
	// keepUnsaved is for a session that has no file to come back from.
	keepUnsaved = time.Hour
	closeTime   = 10 * time.Second
)

// Config is what a pool needs to make sessions.
type Config struct {
	// Options are those of every session that runs.
	Options app.Options
	// Viewing are the options for a session that is only looked at. Their
	// Dir stands in for a session's folder that is gone, and their AgentDir must be set.
	Viewing harness.Options
	// OwnProcesses says that sessions are meant to run in processes of their own, so the pool keeps no fork.
	OwnProcesses bool
	// ConfinedBy names the options, such as --sandbox, that a fork would lose on its way to such a process.
	ConfinedBy []string
	// ReloadElsewhere, if set, passes [Pool.ReloadProviders] on to those processes.
	ReloadElsewhere func(fallback *ai.Model)
	// Warn reports what goes wrong when there is no watcher to tell.
	Warn func(message string)
}

// Pool holds the sessions that are in use, and closes those that no longer are.
type Pool struct {
	Config
	life context.Context
	end  context.CancelFunc

	mu       sync.Mutex
	sessions []*Session
}

// NewPool returns a pool without sessions.
func NewPool(config Config) *Pool {
	p := &Pool{Config: config}
	p.life, p.end = context.WithCancel(context.Background())
	return p
}

// Sessions returns the sessions that are open.
func (p *Pool) Sessions() []*Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.sessions)
}

// Watch returns the session in a file, which stays open until leave is called.
func (p *Pool) Watch(path string) (l *Session, leave func(), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if l = p.find(path); l == nil {
		b, err := p.view(path)
		if err != nil {
			return nil, nil, err
		}
		l = p.open(b, nil)
		p.sessions = append(p.sessions, l)
	}
	l.watchers++
	return l, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if l.watchers--; l.watchers == 0 {
			p.closeWhenUnused(l)
		}
	}, nil
}

// find returns the session of a file. An extension can move its session to a file
// that another one views, and then the one that is held counts.
func (p *Pool) find(path string) (found *Session) {
	for _, l := range p.sessions {
		if l.Path() == path && (found == nil || l.State().Held) {
			found = l
		}
	}
	return found
}

// Add starts a new session, whose store the pool then owns.
func (p *Pool) Add(store *session.Session) (*Session, error) {
	s, err := p.newSession(store, "")
	if err != nil {
		return nil, err
	}
	return p.keep(p.open(&backing{running: s}, nil)), nil
}

// open returns a session that is not in the pool yet. Its origin is nil unless it is a copy.
func (p *Pool) open(b *backing, from *origin) *Session {
	l := &Session{pool: p, tasks: map[*context.CancelFunc]bool{}}
	l.origin.Store(from)
	if l.replace(b); from == nil && !l.State().Elsewhere {
		l.recoverUnsent()
	}
	return l
}

// keep adds a session that has no watcher yet.
func (p *Pool) keep(l *Session) *Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sessions = append(p.sessions, l)
	p.closeWhenUnused(l)
	return l
}

// closeWhenUnused notes that a session has no watcher, and closes it later if it is still unused.
// The caller holds p.mu. Each call supersedes the timers of earlier ones. The last check and the
// removal happen under that lock, so Watch either finds a session that stays or opens a new one.
func (p *Pool) closeWhenUnused(l *Session) {
	left := time.Now()
	l.left = left
	var check func()
	check = func() {
		p.mu.Lock()
		superseded := l.watchers > 0 || l.left != left || !slices.Contains(p.sessions, l)
		expired := !superseded && l.expired()
		if expired {
			p.remove(l)
		}
		p.mu.Unlock()
		if expired {
			l.close()
		} else if !superseded {
			time.AfterFunc(keepUnused, check)
		}
	}
	time.AfterFunc(keepUnused, check)
}

// expired reports whether closing a session without watchers would lose nothing.
func (l *Session) expired() bool {
	s := l.backing.Load().running
	switch {
	case l.State().Activity != "":
		return false
	case s == nil:
		return true
	case !l.Saved() && time.Since(l.left) < keepUnsaved:
		return false
	}
	return command.DraftOf(s.Queued()).IsEmpty() && s.Store().Flush() == nil
}

func (p *Pool) remove(l *Session) {
	p.sessions = slices.DeleteFunc(p.sessions, func(other *Session) bool { return other == l })
}

// ReloadProviders makes every session see credentials that were changed outside it.
// One that is held and has no working model goes on with fallback, if that is not nil.
func (p *Pool) ReloadProviders(fallback *ai.Model) {
	if p.ReloadElsewhere != nil {
		p.ReloadElsewhere(fallback)
	}
	for _, l := range p.Sessions() {
		var needsModel bool
		_ = l.Inspect(func(s *app.Session) { // A session that has closed needs no new keys.
			s.Workspace().ReloadProviders()
			needsModel = s.Model() == nil || !s.Workspace().Auth.Has(s.Model().Provider)
		})
		if needsModel && fallback != nil && l.State().Held {
			l.report(l.Go(func(ctx context.Context, s *app.Session) error { return s.SetModel(ctx, fallback) }))
		}
	}
}

// Remove closes a session at once, aborting its work.
func (p *Pool) Remove(l *Session) {
	p.mu.Lock()
	p.remove(l)
	p.mu.Unlock()
	l.close()
}

// Close closes every session.
func (p *Pool) Close() {
	p.end()
	var closing sync.WaitGroup
	for _, l := range p.Sessions() {
		closing.Go(func() { p.Remove(l) })
	}
	closing.Wait()
}
