package web

import (
	"context"
	"fmt"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/web/live"
	"github.com/tau/tau/session"
)

// branch moves to an entry of this session. For a prompt it moves to before it, and offers it to edit.
func branch(c call, room *live.Room) error {
	return room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) error {
		text, err := s.Navigate(ctx, c.field("entry"), hook.TreeOptions{Summarize: c.field("summarize") != ""})
		if err != nil {
			return err
		}
		return c.reply(outcome{Go: sessionURL(room.Path()), Editor: text})
	})
}

// fork is like branch, but goes on in a new session. Without an entry it takes the whole branch.
func (s *Server) fork(c call, room *live.Room) error {
	if state := room.State(); state.Awake && state.Activity == "" {
		return forkInPlace(c, room)
	}
	// A copy disturbs neither a run nor the terminal that has the session.
	var store *session.Session
	var editor string
	err := room.Read(func(source *session.Session) error {
		leaf := source.Leaf()
		if id := c.field("entry"); id != "" {
			if leaf = source.Entry(id); leaf == nil {
				return fmt.Errorf("that entry was %w", session.ErrNotFound)
			} else if leaf.Role() == "user" {
				leaf, editor = leaf.Parent(), textOf(leaf.Message())
			}
		}
		options, err := s.storeOptions(place(room.Dir()))
		if err == nil {
			store, err = source.Fork(leaf.ID(), options)
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.host(c, store, editor)
}

// forkInPlace moves the room to the fork, so that its extensions hear of it and can object.
func forkInPlace(c call, room *live.Room) error {
	return room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) (err error) {
		var editor string
		if e := s.Store().Entry(c.field("entry")); e != nil && e.Role() == "user" {
			editor, err = s.Fork(ctx, e.ID())
		} else {
			err = s.Clone(ctx, c.field("entry"))
		}
		if err != nil {
			return err
		}
		return c.reply(outcome{Go: sessionURL(room.Path()), Editor: editor})
	})
}
