package web

import (
	"context"
	"errors"
	"mime"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/export"
	"github.com/tau/tau/internal/web/live"
	"github.com/tau/tau/session"
)

func (s *Server) newSession(c call, p place) error {
	options, err := s.storeOptions(p)
	if err != nil {
		return err
	}
	store, err := session.New(options)
	if err != nil {
		return err
	}
	return s.host(c, store, "")
}

func (s *Server) storeOptions(p place) (session.Options, error) {
	space, err := s.workspace(string(p))
	if err != nil {
		return session.Options{}, err
	}
	return session.Options{CWD: space.Dir, Dir: space.SessionDir(s.options.SessionDir)}, nil
}

// host opens a room for a new session and sends the page there.
func (s *Server) host(c call, store *session.Session, editor string) error {
	room, err := s.hub.Host(store)
	if err != nil {
		return err
	}
	return c.reply(outcome{Go: sessionURL(room.Path()), Editor: editor})
}

// rename does not wake the room, which would start extensions and ask about trust.
func rename(c call, room *live.Room, name string) error {
	if !room.State().Awake {
		return session.Rename(room.Path(), name)
	}
	return room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) error {
		s.SetName(ctx, name)
		return nil
	})
}

func release(_ call, room *live.Room) error {
	if err := room.Sleep(); err != nil {
		return err
	}
	return room.Read(func(store *session.Session) error {
		room.Tell(live.Notice{Level: "info", Text: "To continue in a terminal, run: tau --session " + store.Header().ID})
		return nil
	})
}

func (s *Server) delete(c call, room *live.Room) error {
	switch state := room.State(); {
	case state.Elsewhere:
		return errors.New("this session is open in a terminal; close it there first")
	case state.Activity != "":
		return harness.ErrBusy
	}
	saved := room.Saved()
	if s.hub.Evict(room); saved {
		if err := session.Delete(room.Path()); err != nil {
			return err
		}
	}
	return c.reply(outcome{Go: s.library.admit(room.Dir()).URL()})
}

// download sends an export. It reads through a view of its own, so a slow download holds up nothing.
func download(c call, room *live.Room) error {
	if !room.Saved() {
		return errors.New("there is nothing to export yet")
	}
	view, err := session.View(room.Path())
	if err != nil {
		return err
	}
	defer view.Close()
	attach := func(extension string) {
		c.w.Header().Set("Content-Type", "application/octet-stream")
		c.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": export.FileName(view, extension)}))
	}
	if c.field("format") == "jsonl" {
		attach(".jsonl")
		return view.WriteBranch(c.w)
	}
	attach(".html")
	return export.HTML(c.w, view)
}
