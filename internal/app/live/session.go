package live

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/session"
)

// ErrElsewhere is the result of acting on a session that another process has open.
var ErrElsewhere = errors.New("another program has this session open; wait for it to end, or fork the session")

// Session is one session and those who watch it. At first it only views the
// session's file, so another process can use that meanwhile. From the first action
// until [Session.Release] it holds the file and runs the extensions.
type Session struct {
	Dialogs
	pool     *Pool
	origin   atomic.Pointer[origin] // set while this is a copy; see [Session.runInCopy]
	unsent   unsent
	terminal Terminal // nil unless the session is shared; see [Pool.Share]
	taken    sync.Map // the events that [Session.Took] has yet to be asked about

	// Replacing the backing closes the old one's file, from which entries are read
	// on demand. So whoever reads entries shares backingMu, and whoever replaces the
	// backing holds it alone. Tasks do not take it, since they may last for ever:
	// Release refuses while there is one, and close aborts them first.
	backing   atomic.Pointer[backing]
	backingMu sync.RWMutex
	closed    bool
	// stopStart ends the session's start, which may be waiting for an answer.
	stopStart context.CancelFunc

	mu      sync.Mutex
	state   State
	started chan struct{} // closed once the session that is held has loaded its extensions
	tasks   map[*context.CancelFunc]bool

	// The pool's lock guards these.
	watchers int
	left     time.Time // when the last watcher did
}

// Path returns the session's file, or a name that is no file's for a shared session
// that stores nothing. It changes when the session moves to another.
func (l *Session) Path() string {
	store := l.backing.Load().store()
	if l.storesNothing() {
		return "unsaved:" + store.Header().ID
	}
	return cmp.Or(store.Path(), store.Source())
}

// Dir returns the session's working directory.
func (l *Session) Dir() string { return l.backing.Load().dir() }

// State returns what the session shows besides the stored entries.
func (l *Session) State() State {
	l.mu.Lock()
	defer l.mu.Unlock()
	state := l.state
	if s := l.backing.Load().running; state.Activity == "" && (len(l.tasks) > 0 || (s != nil && s.Running())) {
		state.Activity = "Working"
	}
	return state
}

func (l *Session) update(change func(*State)) {
	l.mu.Lock()
	change(&l.state)
	l.mu.Unlock()
	l.fire()
}

// Read calls look with the stored session, which stays open meanwhile.
func (l *Session) Read(look func(*session.Session) error) error {
	return l.use(func(b *backing) error { return look(b.store()) })
}

// Inspect is like [Session.Read] for the whole session, which may not have started.
// The first call in a session that is not held takes as long as decoding the context.
func (l *Session) Inspect(look func(*app.Session)) error {
	return l.use(func(b *backing) error {
		s, err := b.session()
		if err == nil {
			look(s)
		}
		return err
	})
}

func (l *Session) use(use func(*backing) error) error {
	l.backingMu.RLock()
	defer l.backingMu.RUnlock()
	if l.closed {
		return harness.ErrClosed
	}
	return use(l.backing.Load())
}

// Hold takes the session's file and starts its extensions, without waiting for them.
func (l *Session) Hold() error {
	_, err := l.hold()
	return err
}

func (l *Session) hold() (*app.Session, error) {
	if s := l.backing.Load().running; s != nil && l.State().Held {
		return s, nil // without waiting for watchers that are reading
	}
	l.backingMu.Lock()
	defer l.backingMu.Unlock()
	switch {
	case l.closed:
		return nil, harness.ErrClosed
	case l.State().Held:
		return l.backing.Load().running, nil
	case session.InUse(l.Path()):
		return nil, ErrElsewhere
	}
	store, err := session.Open(l.Path())
	if err != nil {
		return nil, err
	}
	s, err := l.pool.newSession(store, "")
	if err != nil {
		return nil, err
	}
	l.replace(&backing{running: s})
	return s, nil
}

// replace closes the session and goes on with another, which it starts if that is to run.
func (l *Session) replace(b *backing) {
	if old := l.backing.Swap(b); old != nil {
		l.closeBacking(old)
	}
	s, held := b.running, b.running != nil
	ctx, stop := context.WithCancel(l.pool.life)
	l.stopStart = stop
	started, elsewhere := make(chan struct{}), !held && session.InUse(l.Path())
	l.update(func(state *State) {
		*state, l.started = State{Version: state.Version + 1, Held: held, Elsewhere: elsewhere}, started
	})
	if !held {
		for _, notice := range b.view.Notices() {
			l.Tell("warning", notice)
		}
		return
	}
	s.Subscribe(func(event harness.Event) { l.observe(s, event) })
	go func() { // it may have to wait for an answer from the watcher
		defer close(started)
		if err := s.Start(ctx, l.frontend(s)); err != nil && ctx.Err() == nil {
			l.Tell("error", err.Error())
		}
	}()
}

func (l *Session) observe(s *app.Session, event harness.Event) {
	l.show(noticeOf(event))
	switch e := event.(type) {
	case *harness.EditorText:
		if !l.inTerminal() || l.runsWatchersCommand() {
			l.HandBack(command.WithItsImages(s.Store(), e.Text))
			if l.terminal != nil {
				l.taken.Store(e, true)
			}
		}
	case *harness.QueueUpdate:
		l.changeUnsent(func(u *unsent) { u.queued = command.DraftOf(*e) })
	}
	l.update(func(state *State) {
		if !state.stream(event) {
			state.apply(event, s.Store())
		}
	})
}

func (l *Session) closeBacking(b *backing) {
	if l.stopStart(); b.running != nil {
		l.closeSession(b.running)
	} else {
		_ = b.view.Close() // a view has nothing to write
	}
}

func (l *Session) closeSession(s *app.Session) {
	ctx, cancel := context.WithTimeout(context.Background(), closeTime)
	defer cancel()
	if err := s.Close(ctx); err != nil {
		l.pool.Warn(err.Error())
	}
}

// Release lets go of the session's file and stops its extensions.
func (l *Session) Release() error {
	l.backingMu.Lock()
	defer l.backingMu.Unlock()
	if l.closed {
		return harness.ErrClosed
	}
	if l.State().Activity != "" {
		return harness.ErrBusy
	}
	if !l.Saved() {
		return errors.New("nothing has been said in this session yet")
	}
	if err := l.save(); err != nil {
		return err
	}
	b, err := l.pool.view(l.Path())
	if err == nil {
		l.HandBack(l.Unqueue())
		l.replace(b)
	}
	return err
}

// save leaves the file such that it opens at the entry where the session is.
func (l *Session) save() error {
	return l.backing.Load().store().SaveLeaf()
}

// Poll reads what another process has added to the file of a session that is not held.
func (l *Session) Poll() {
	var stale bool
	_ = l.Read(func(store *session.Session) error { // a session that has closed has nothing to read
		state := l.State()
		if state.Held {
			return nil
		}
		added, err := store.Refresh()
		if elsewhere := session.InUse(l.Path()); len(added) > 0 || elsewhere != state.Elsewhere {
			l.update(func(state *State) { state.Elsewhere = elsewhere; state.Version++ })
		}
		stale = errors.Is(err, session.ErrReplaced) || slices.ContainsFunc(added, isChoice)
		return nil
	})
	if stale {
		_ = l.Release() // a file that is gone stays on the watcher as it was
	}
}

// isChoice reports whether an entry sets what a session reads only when it opens.
func isChoice(e *session.Entry) bool {
	return e.Type() == session.TypeModelChange || e.Type() == session.TypeThinkingLevel
}

// Saved reports whether the session has a file yet.
func (l *Session) Saved() bool {
	_, err := os.Stat(l.Path())
	return err == nil
}

func (l *Session) close() {
	l.Abort()
	l.backingMu.Lock()
	defer l.backingMu.Unlock()
	if !l.closed {
		l.closed = true
		_ = l.save() // closing the session reports what cannot be written
		if l.terminal == nil {
			l.closeBacking(l.backing.Load())
		}
		l.fire()
	}
}
