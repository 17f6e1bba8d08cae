package live

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/session"
)

const (
	// linger is how long a room stays without a visitor or work. It spans a
	// reload, and is short so that a terminal soon finds the session free.
	linger = 20 * time.Second
	// lingerUnsaved is for a session that has no file to come back from.
	lingerUnsaved = time.Hour
	closeTime     = 10 * time.Second
)

// Config is what a hub needs to make sessions.
type Config struct {
	// Options returns the options for one session, with extensions of its own.
	Options func() (harness.Options, error)
	// Viewing are the options for a session that is only looked at. Their
	// Dir stands in for a session's folder that is gone.
	Viewing harness.Options
	// Warn reports what goes wrong when there is no page to tell.
	Warn func(message string)
}

// Hub holds the rooms that are in use.
type Hub struct {
	Config
	life context.Context
	end  context.CancelFunc

	mu    sync.Mutex
	rooms []*Room
}

// NewHub returns a hub without rooms.
func NewHub(config Config) *Hub {
	h := &Hub{Config: config}
	h.life, h.end = context.WithCancel(context.Background())
	return h
}

// Rooms returns the rooms that are open.
func (h *Hub) Rooms() []*Room {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.rooms)
}

// Visit returns the room for a session file, which stays open until leave is called.
func (h *Hub) Visit(path string) (room *Room, leave func(), err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if room = h.find(path); room == nil {
		o, err := h.view(path)
		if err != nil {
			return nil, nil, err
		}
		room = h.add(o)
	}
	room.visitors++
	return room, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if room.visitors--; room.visitors == 0 {
			h.vacate(room)
		}
	}, nil
}

// find returns the room of a file. An extension can move its room to a file
// that another room looks at, and then the one that is awake counts.
func (h *Hub) find(path string) (found *Room) {
	for _, room := range h.rooms {
		if room.Path() == path && (found == nil || room.State().Awake) {
			found = room
		}
	}
	return found
}

// Host opens a room that is awake for a new session, which the room then owns.
func (h *Hub) Host(store *session.Session) (*Room, error) {
	s, err := h.newSession(store)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	room := h.add(&opened{running: s})
	h.vacate(room)
	return room, nil
}

func (h *Hub) add(o *opened) *Room {
	room := &Room{hub: h, tasks: map[*context.CancelFunc]bool{}}
	room.replace(o)
	h.rooms = append(h.rooms, room)
	return room
}

// vacate notes that a room has no visitor, and closes it later if it is still unused.
func (h *Hub) vacate(room *Room) {
	left := time.Now()
	room.left = left
	var check func()
	check = func() {
		h.mu.Lock()
		superseded := room.visitors > 0 || room.left != left || !slices.Contains(h.rooms, room)
		expired := !superseded && room.expired()
		if expired {
			h.remove(room)
		}
		h.mu.Unlock()
		if expired {
			room.close()
		} else if !superseded {
			time.AfterFunc(linger, check)
		}
	}
	time.AfterFunc(linger, check)
}

// expired reports whether closing a room without visitors would lose nothing.
func (r *Room) expired() bool {
	s := r.opened.Load().running
	switch {
	case r.State().Activity != "":
		return false
	case s == nil:
		return true
	case !r.Saved() && time.Since(r.left) < lingerUnsaved:
		return false
	}
	queued := s.Queued()
	return len(queued.Steering)+len(queued.FollowUp) == 0 && s.Store().Flush() == nil
}

func (h *Hub) remove(room *Room) {
	h.rooms = slices.DeleteFunc(h.rooms, func(r *Room) bool { return r == room })
}

// Evict closes a room at once, aborting its work.
func (h *Hub) Evict(room *Room) {
	h.mu.Lock()
	h.remove(room)
	h.mu.Unlock()
	room.close()
}

// Close closes every room.
func (h *Hub) Close() {
	h.end()
	var closing sync.WaitGroup
	for _, room := range h.Rooms() {
		closing.Go(func() { h.Evict(room) })
	}
	closing.Wait()
}
