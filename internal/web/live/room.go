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
	"github.com/tau/tau/session"
)

// ErrElsewhere is the result of acting on a session that another process has open.
var ErrElsewhere = errors.New("this session is open in a terminal; fork it to continue here")

// Room is one session and the pages that show it. Asleep, it only reads the
// session's file, so a terminal can use it meanwhile. The first action wakes
// it: then it holds the file and runs the extensions.
type Room struct {
	Board
	hub    *Hub
	opened atomic.Pointer[opened]

	// swapping is held to replace the session, and shared to read its entries.
	swapping sync.RWMutex
	closed   bool
	// stopStart ends the session's start, which may be waiting for an answer.
	stopStart context.CancelFunc

	mu      sync.Mutex
	state   State
	started chan struct{} // closed once the session that is awake has loaded its extensions
	tasks   map[*context.CancelFunc]bool

	// The hub's lock guards these.
	visitors int
	left     time.Time // when the last visitor did
}

// Path returns the session's file. It changes when the session moves to another.
func (r *Room) Path() string {
	store := r.opened.Load().store()
	return cmp.Or(store.Path(), store.Source())
}

// Dir returns the session's working directory.
func (r *Room) Dir() string { return r.opened.Load().dir() }

// State returns what the room shows besides the stored entries.
func (r *Room) State() State {
	r.mu.Lock()
	defer r.mu.Unlock()
	state := r.state
	if s := r.opened.Load().running; state.Activity == "" && (len(r.tasks) > 0 || (s != nil && s.Running())) {
		state.Activity = "Working"
	}
	return state
}

func (r *Room) update(change func(*State)) {
	r.mu.Lock()
	change(&r.state)
	r.mu.Unlock()
	r.fire()
}

// Read calls look with the stored session, which stays open meanwhile.
func (r *Room) Read(look func(*session.Session) error) error {
	return r.hold(func(o *opened) error { return look(o.store()) })
}

// Consult is like [Room.Read] for the whole session, which may not have started.
// The first call in a room that is asleep takes as long as decoding the context.
func (r *Room) Consult(look func(*harness.Session)) error {
	return r.hold(func(o *opened) error {
		s, err := o.session()
		if err == nil {
			look(s)
		}
		return err
	})
}

func (r *Room) hold(use func(*opened) error) error {
	r.swapping.RLock()
	defer r.swapping.RUnlock()
	if r.closed {
		return harness.ErrClosed
	}
	return use(r.opened.Load())
}

// Wake takes the session's file and starts its extensions, without waiting for them.
func (r *Room) Wake() error {
	_, err := r.wake()
	return err
}

func (r *Room) wake() (*harness.Session, error) {
	if s := r.opened.Load().running; s != nil && r.State().Awake {
		return s, nil // without waiting for pages that are reading
	}
	r.swapping.Lock()
	defer r.swapping.Unlock()
	switch {
	case r.closed:
		return nil, harness.ErrClosed
	case r.State().Awake:
		return r.opened.Load().running, nil
	case session.InUse(r.Path()):
		return nil, ErrElsewhere
	}
	store, err := session.Open(r.Path())
	if err != nil {
		return nil, err
	}
	s, err := r.hub.newSession(store)
	if err != nil {
		return nil, err
	}
	r.replace(&opened{running: s})
	return s, nil
}

// replace closes the session and goes on with another, which it starts if that is to run.
func (r *Room) replace(o *opened) {
	if old := r.opened.Swap(o); old != nil {
		r.letGo(old)
	}
	s, awake := o.running, o.running != nil
	ctx, stop := context.WithCancel(r.hub.life)
	r.stopStart = stop
	started, elsewhere := make(chan struct{}), !awake && session.InUse(r.Path())
	r.update(func(state *State) {
		*state, r.started = State{Epoch: state.Epoch + 1, Awake: awake, Elsewhere: elsewhere}, started
	})
	if !awake {
		for _, notice := range o.view.Notices() {
			r.Tell(Notice{Level: "warning", Text: notice})
		}
		return
	}
	s.Subscribe(func(event harness.Event) { r.observe(s, event) })
	go func() { // it may have to wait for an answer from the page
		defer close(started)
		if err := s.Start(ctx, r.frontend(s)); err != nil && ctx.Err() == nil {
			r.Tell(Notice{Level: "error", Text: err.Error()})
		}
	}()
}

func (r *Room) observe(s *harness.Session, event harness.Event) {
	if notice := noticeOf(event); notice.Text != "" {
		r.Tell(notice)
	}
	r.update(func(state *State) {
		if !state.stream(event) {
			state.apply(event, s.Store())
		}
	})
}

func (r *Room) letGo(o *opened) {
	if r.stopStart(); o.running != nil {
		r.closeSession(o.running)
	} else {
		_ = o.view.Close() // a view has nothing to write
	}
}

func (r *Room) closeSession(s *harness.Session) {
	ctx, cancel := context.WithTimeout(context.Background(), closeTime)
	defer cancel()
	if err := s.Close(ctx); err != nil {
		r.hub.Warn(err.Error())
	}
}

// Sleep lets go of the session's file and stops its extensions.
func (r *Room) Sleep() error {
	r.swapping.Lock()
	defer r.swapping.Unlock()
	if r.closed {
		return harness.ErrClosed
	}
	if r.State().Activity != "" {
		return harness.ErrBusy
	}
	if !r.Saved() {
		return errors.New("nothing has been said in this session yet")
	}
	if err := r.save(); err != nil {
		return err
	}
	o, err := r.hub.view(r.Path())
	if err == nil {
		r.replace(o)
	}
	return err
}

// save leaves the file such that it opens at the entry where the room is.
func (r *Room) save() error {
	return r.opened.Load().store().SaveLeaf()
}

// Poll reads what another process has added to the file of a room that is asleep.
func (r *Room) Poll() {
	var stale bool
	_ = r.Read(func(store *session.Session) error { // a room that has closed has nothing to read
		state := r.State()
		if state.Awake {
			return nil
		}
		added, err := store.Refresh()
		if elsewhere := session.InUse(r.Path()); len(added) > 0 || elsewhere != state.Elsewhere {
			r.update(func(state *State) { state.Elsewhere = elsewhere; state.Epoch++ })
		}
		stale = errors.Is(err, session.ErrReplaced) || slices.ContainsFunc(added, isChoice)
		return nil
	})
	if stale {
		_ = r.Sleep() // a file that is gone stays on the page as it was
	}
}

// isChoice reports whether an entry sets what a session reads only when it opens.
func isChoice(e *session.Entry) bool {
	return e.Type() == session.TypeModelChange || e.Type() == session.TypeThinkingLevel
}

// TakeEditorText returns, once, the text that an extension put in the editor.
// So it waits for a page that is hidden or still loading.
func (r *Room) TakeEditorText() *string {
	r.mu.Lock()
	defer r.mu.Unlock()
	text := r.state.editor
	r.state.editor = nil
	return text
}

// Saved reports whether the session has a file yet.
func (r *Room) Saved() bool {
	_, err := os.Stat(r.Path())
	return err == nil
}

func (r *Room) close() {
	r.Abort()
	r.swapping.Lock()
	defer r.swapping.Unlock()
	if !r.closed {
		r.closed = true
		_ = r.save() // closing the session reports what cannot be written
		r.letGo(r.opened.Load())
		r.fire()
	}
}
