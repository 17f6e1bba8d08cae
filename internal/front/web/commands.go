package web

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/app/live"
)

// pageFor returns the page that stands for a command without an argument, or "" if none does.
func (s *Server) pageFor(name string, sess *live.Session) string {
	switch name {
	case "tree", "context", "export":
		return sessionURL(sess.Path()) + name
	case "fork":
		return sessionURL(sess.Path()) + "tree"
	case "resume":
		return s.library.admit(sess.Dir()).URL()
	case "settings", "login", "logout":
		return s.library.admit(sess.Dir()).URL() + "settings/"
	}
	return ""
}

// suggested returns the commands that the editor lists, given those that the session has added.
func suggested(added ...harness.Command) (commands []harness.Command) {
	for _, c := range command.All(added...) {
		if c.Run != nil || c.Name == "context" || c.Name == "settings" {
			commands = append(commands, harness.Command{Name: c.Name, ArgumentHint: c.ArgumentHint, Description: c.Description})
		}
	}
	return append(commands, added...)
}

// commandIn returns what carries out text, or nil if it is no shell command, built-in command or extension's command.
func (s *Server) commandIn(sess *live.Session, text string) func(call) error {
	if script, hidden, ok := command.ParseShell(text); ok {
		return func(call) error { return sess.Shell(script, hidden) }
	}
	name, argument, ok := command.Parse(text)
	if !ok {
		return nil
	}
	var added []harness.Command
	_ = sess.Inspect(func(s *app.Session) { added = s.Commands() }) // A session that has closed has none.
	if builtin, ok := command.Find(name, added...); ok {
		return func(c call) error { return s.runTyped(c, sess, builtin, argument) }
	}
	if !slices.ContainsFunc(added, func(c harness.Command) bool { return c.Name == name && c.Run != nil }) {
		return nil
	}
	return func(call) error { // It may ask questions for as long as it likes.
		return sess.Go(func(ctx context.Context, s *app.Session) error {
			_, err := s.Submit(ctx, harness.Input{Text: text, Delivery: harness.Steer})
			return err
		})
	}
}

func (s *Server) runTyped(c call, sess *live.Session, builtin command.Command, argument string) error {
	switch page := s.pageFor(builtin.Name, sess); {
	case argument != "" && builtin.ArgumentHint == "":
		return fmt.Errorf("/%s takes no arguments", builtin.Name)
	case page != "" && (argument == "" || builtin.Run == nil):
		return c.reply(outcome{Go: page, Download: builtin.Name == "export"})
	case builtin.Name == "new": // As with the button, other tabs stay on the old session.
		return s.newSession(c, s.library.admit(sess.Dir()))
	case builtin.Run == nil:
		return errors.New("that command works only in the terminal")
	}
	next, result, err := sess.Run(c.ctx(), builtin, argument)
	if err != nil {
		return err
	}
	next.Announce(result)
	return c.follow(builtin, next, result)
}

// run serves a form with a command of the table. The page shows the change, so there is no notice.
func run(name string) action {
	return func(c call, sess *live.Session, argument string) error {
		builtin, _ := command.Find(name)
		if argument == "" && builtin.Complete != nil {
			return fmt.Errorf("say which %s", name)
		}
		next, result, err := sess.Run(c.ctx(), builtin, argument)
		if err != nil {
			return err
		}
		return c.follow(builtin, next, result)
	}
}

// follow sends the page to the session that a command has moved to.
func (c call) follow(ran command.Command, next *live.Session, result command.Result) error {
	if !ran.Leaves {
		return nil
	}
	return c.reply(outcome{Go: sessionURL(next.Path()), Draft: result.Draft()})
}
