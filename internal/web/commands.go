package web

import (
	"context"
	"errors"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/web/live"
)

// builtinCommands lists the slash commands that the page carries out itself.
func builtinCommands() []harness.Command {
	return []harness.Command{
		{Name: "compact", ArgumentHint: "[focus]", Description: "Summarise the older part of the conversation"},
		{Name: "model", ArgumentHint: "name", Description: "Switch the model"},
		{Name: "name", ArgumentHint: "name", Description: "Name this session"},
		{Name: "new", Description: "Start a new session"},
		{Name: "clone", Description: "Continue in a copy of this branch"},
		{Name: "tree", Description: "Move to another point of the conversation"},
		{Name: "context", Description: "See what the next request holds"},
		{Name: "resume", Description: "List this project's sessions"},
		{Name: "export", Description: "Download this session as a page"},
		{Name: "reload", Description: "Read settings, skills and extensions again"},
		{Name: "settings", Description: "Sign in, and choose models and packages"},
	}
}

// runBuiltin carries out text if it is one of builtinCommands, or a name that the terminal has for one.
func (s *Server) runBuiltin(c call, room *live.Room, text string) (handled bool, err error) {
	name, argument, _ := strings.Cut(text, " ")
	argument = strings.TrimSpace(argument)
	here, project := sessionURL(room.Path()), s.library.admit(room.Dir())
	switch name {
	case "/compact":
		return true, compact(c, room, argument)
	case "/model", "/name":
		if argument == "" {
			return true, errors.New(name + " needs a name after it")
		} else if name == "/model" {
			return true, setModel(c, room, argument)
		}
		return true, rename(c, room, argument)
	case "/new":
		return true, s.newSession(c, project)
	case "/clone":
		return true, s.fork(c, room)
	case "/tree", "/context", "/export":
		return true, c.reply(outcome{Go: here + name[1:]})
	case "/fork":
		return true, c.reply(outcome{Go: here + "tree"})
	case "/resume":
		return true, c.reply(outcome{Go: project.URL()})
	case "/settings", "/login", "/logout":
		return true, c.reply(outcome{Go: project.URL() + "settings"})
	case "/reload":
		return true, room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) error { return s.Reload(ctx) })
	}
	return false, nil
}
