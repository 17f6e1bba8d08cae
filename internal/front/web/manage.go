package web

import (
	"context"
	"errors"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/export"
	"github.com/tau/tau/session"
)

func (s *Server) newSession(c call, p place) error {
	if done, err := s.newElsewhere(c, p); done {
		return err
	}
	space, err := s.workspace(string(p))
	if err != nil {
		return err
	}
	store, err := session.New(session.Options{CWD: space.Dir, Dir: space.SessionDir(s.options.SessionDir)})
	if err != nil {
		return err
	}
	sess, err := s.pool.Add(store)
	if err != nil {
		return err
	}
	return c.reply(outcome{Go: sessionURL(sess.Path())})
}

// rename does not make the server hold the session, which would start extensions and ask about trust.
func rename(c call, sess *live.Session, name string) error {
	if !sess.State().Held {
		return session.Rename(sess.Path(), name)
	}
	return sess.Do(c.ctx(), func(ctx context.Context, s *app.Session) error {
		s.SetName(ctx, name)
		return nil
	})
}

func release(_ call, sess *live.Session) error { return sess.Release() }

func (s *Server) delete(c call, sess *live.Session) error {
	switch state := sess.State(); {
	case state.Elsewhere:
		return errors.New("another program has this session open; close it there first")
	case state.Activity != "":
		return harness.ErrBusy
	}
	saved := sess.Saved()
	sess.Unqueue() // What was not sent goes with the session.
	sess.TakeDraft()
	if s.pool.Remove(sess); saved {
		if err := session.Delete(sess.Path()); err != nil {
			return err
		}
	}
	return c.reply(outcome{Go: s.library.admit(sess.Dir()).URL()})
}

// download sends an export. It reads through a view of its own, so a slow download holds up nothing.
func download(c call, sess *live.Session) error {
	if !sess.Saved() {
		return errors.New("there is nothing to export yet")
	}
	view, err := session.View(sess.Path())
	if err != nil {
		return err
	}
	defer view.Close()
	if c.field("format") == "jsonl" {
		c.attach(export.FileName(view, ".jsonl"))
		return view.WriteBranch(c.w)
	}
	c.attach(export.FileName(view, ".html"))
	return export.HTML(c.w, view)
}
