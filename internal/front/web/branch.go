package web

import (
	"context"
	"fmt"

	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/session"
)

// branch moves to an entry of this session. For a prompt it moves to before it, and offers it to edit.
func branch(c call, sess *live.Session) error {
	result, err := sess.Finish(c.ctx(), func(ctx context.Context, env command.Env) (command.Result, error) {
		return env.Navigate(ctx, c.field("entry"), hook.TreeOptions{Summarize: c.field("summarize") != ""})
	})
	if err != nil {
		return err
	}
	return c.reply(outcome{Go: sessionURL(sess.Path()), Draft: result.Draft()})
}

// fork is like branch, but goes on in a new session. Without an entry it takes the whole branch.
func fork(c call, sess *live.Session, id string) error {
	name := "clone"
	err := sess.Read(func(store *session.Session) error {
		switch entry := store.Entry(id); {
		case entry == nil && id != "":
			return fmt.Errorf("that entry was %w", session.ErrNotFound)
		case entry != nil && entry.Role() == "user":
			name = "fork"
		}
		return nil
	})
	if err != nil {
		return err
	}
	return run(name)(c, sess, id)
}
