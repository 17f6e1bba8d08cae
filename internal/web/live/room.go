package live

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/session"
)

// ErrElsewhere is the result of acting on a session that another process has open.
var ErrElsewhere = errors.New("this session is open in a terminal; fork it to continue here")

// maxShellOutput is how much of a running command's latest output shows, in bytes.
const maxShellOutput = 16 << 10

// Room is one session and the pages that show it. Asleep, it only reads the
// session's file, so a terminal can use it meanwhile. The first action wakes
// it: then it holds the file and runs the extensions.
type Room struct {
	Board
	hub     *Hub
	session atomic.Pointer[harness.Session]

	// swapping is held to replace the session, and shared to read its entries.
	swapping sync.RWMutex
	closed   bool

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
	store := r.session.Load().Store()
	return cmp.Or(store.Path(), store.Source())
}

// Dir returns the session's working directory.
func (r *Room) Dir() string { return r.session.Load().Dir() }

// State returns what the room shows besides the stored entries.
func (r *Room) State() State {
	r.mu.Lock()
	defer r.mu.Unlock()
	state := r.state
	if state.Activity == "" && (len(r.tasks) > 0 || r.session.Load().Running()) {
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

// Read calls look with the session, which stays open meanwhile. It may not have started.
func (r *Room) Read(look func(*harness.Session) error) error {
	r.swapping.RLock()
	defer r.swapping.RUnlock()
	if r.closed {
		return harness.ErrClosed
	}
	return look(r.session.Load())
}

// Do wakes the room and runs act. Only [Room.Abort] ends its context, so
// closing the page stops nothing. Its error becomes a notice if ctx has ended.
func (r *Room) Do(ctx context.Context, act func(context.Context, *harness.Session) error) error {
	taskCtx, cancel := context.WithCancel(r.hub.life)
	r.update(func(s *State) { r.tasks[&cancel] = true; s.Epoch++ })
	defer func() {
		cancel()
		r.update(func(s *State) { delete(r.tasks, &cancel); s.Epoch++ })
	}()
	s, err := r.wake()
	if err == nil {
		err = r.awaitStart(taskCtx)
	}
	if err == nil {
		err = act(taskCtx, s)
	}
	if err != nil && (errors.Is(err, harness.ErrCancelled) || taskCtx.Err() != nil) {
		return harness.ErrCancelled
	}
	if err != nil && ctx.Err() != nil {
		r.Tell(Notice{Level: "error", Text: err.Error()})
	}
	return err
}

func (r *Room) awaitStart(ctx context.Context) error {
	r.mu.Lock()
	started := r.started
	r.mu.Unlock()
	select {
	case <-started:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Shell runs a command of the user's, whose output shows as it comes.
func (r *Room) Shell(ctx context.Context, command string, hidden bool) error {
	return r.Do(ctx, func(ctx context.Context, s *harness.Session) error {
		var output string
		show := func(more string) {
			r.update(func(state *State) {
				output += more
				output = output[max(0, len(output)-maxShellOutput):]
				state.Shell = &ai.BashMessage{Command: command, Output: output, ExcludeFromContext: hidden}
			})
		}
		show("")
		defer r.update(func(state *State) { state.Shell = nil })
		_, err := s.Bash(ctx, command, hidden, show)
		return err
	})
}

// Abort stops all that the session is doing.
func (r *Room) Abort() {
	r.mu.Lock()
	for cancel := range r.tasks {
		(*cancel)()
	}
	r.mu.Unlock()
	r.session.Load().Abort()
}

func (r *Room) wake() (*harness.Session, error) {
	if r.State().Awake {
		return r.session.Load(), nil // without waiting for pages that are reading
	}
	r.swapping.Lock()
	defer r.swapping.Unlock()
	switch {
	case r.closed:
		return nil, harness.ErrClosed
	case r.State().Awake:
		return r.session.Load(), nil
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
	r.replace(s, true)
	return s, nil
}

// replace closes the session and goes on with s, which it starts if it is to be awake.
func (r *Room) replace(s *harness.Session, awake bool) {
	if old := r.session.Swap(s); old != nil {
		r.closeSession(old)
	}
	started := make(chan struct{})
	r.update(func(state *State) { *state, r.started = State{Epoch: state.Epoch + 1, Awake: awake}, started })
	if !awake {
		for _, notice := range s.Store().Notices() {
			r.Tell(Notice{Level: "warning", Text: notice})
		}
		return
	}
	s.Subscribe(func(event harness.Event) { r.observe(s, event) })
	go func() { // it may have to wait for an answer from the page
		defer close(started)
		if err := s.Start(r.hub.life, r.frontend(s)); err != nil {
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
	if err := r.session.Load().Store().Flush(); err != nil {
		return err
	}
	s, err := r.hub.view(r.Path())
	if err == nil {
		r.replace(s, false)
	}
	return err
}

// Poll reads what another process has added to the file of a room that is asleep.
func (r *Room) Poll() {
	err := r.Read(func(s *harness.Session) error {
		state := r.State()
		if state.Awake {
			return nil
		}
		added, err := s.Store().Refresh()
		if elsewhere := session.InUse(r.Path()); len(added) > 0 || elsewhere != state.Elsewhere {
			r.update(func(state *State) { state.Elsewhere = elsewhere; state.Epoch++ })
		}
		return err
	})
	if errors.Is(err, session.ErrReplaced) {
		_ = r.Sleep() // a file that is gone stays on the page as it was
	}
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
		r.closeSession(r.session.Load())
		r.fire()
	}
}
