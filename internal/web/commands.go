package web

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/debuglog"
	"github.com/tau/tau/internal/markup"
	"github.com/tau/tau/internal/web/live"
	"github.com/tau/tau/session"
)

// builtin is a slash command of the terminal's, which the page carries out in its own way.
type builtin struct {
	name        string
	hint        string // of the argument, in brackets if it may be left out
	description string // or "" to keep the command off the list
	run         action
}

func (s *Server) builtins() []builtin {
	project := func(room *live.Room) place { return s.library.admit(room.Dir()) }
	toTab := func(tab string) action {
		return func(c call, room *live.Room, _ string) error {
			return c.reply(outcome{Go: sessionURL(room.Path()) + tab})
		}
	}
	toProject := func(page string) action {
		return func(c call, room *live.Room, _ string) error { return c.reply(outcome{Go: project(room).URL() + page}) }
	}
	terminalOnly := func(call, *live.Room, string) error { return errors.New("that command works only in the terminal") }
	return []builtin{
		{"compact", "[focus]", "Summarise the older part of the conversation", compact},
		{"model", "name", "Switch the model", setModel},
		{"thinking", "level", "Set the thinking level", setThinking},
		{"name", "name", "Name this session", rename},
		{"session", "", "Show this session's file, id, tokens and cost", describeSession},
		{"new", "", "Start a new session", func(c call, room *live.Room, _ string) error { return s.newSession(c, project(room)) }},
		{"clone", "", "Continue in a copy of this branch", func(c call, room *live.Room, _ string) error { return s.fork(c, room) }},
		{"tree", "", "Move to another point of the conversation", toTab("tree")},
		{"context", "", "See what the next request holds", toTab("context")},
		{"resume", "", "List this project's sessions", toProject("")},
		{"export", "", "Download this session as a page", toTab("export")},
		{"reload", "", "Read settings, skills and extensions again", reload},
		{"trust", "", "Decide whether the project's .pi folder loads", func(_ call, room *live.Room, _ string) error { return room.ReviewTrust() }},
		{"settings", "", "Sign in, and choose models and packages", toProject("settings/")},
		{name: "debug", run: writeDebugLog},
		{name: "fork", run: toTab("tree")},
		{name: "login", run: toProject("settings/")},
		{name: "logout", run: toProject("settings/")},
		{name: "copy", run: terminalOnly},
		{name: "hotkeys", run: terminalOnly},
		{name: "import", run: terminalOnly},
		{name: "quit", run: terminalOnly},
		{name: "scoped-models", run: terminalOnly},
	}
}

// listedBuiltins returns the commands that the editor suggests in any session.
func (s *Server) listedBuiltins() (commands []harness.Command) {
	for _, b := range s.builtins() {
		if b.description != "" {
			commands = append(commands, harness.Command{Name: b.name, ArgumentHint: b.hint, Description: b.description})
		}
	}
	return commands
}

// commandIn returns what carries out text, or nil if it is no shell command, builtin or extension's command.
func (s *Server) commandIn(room *live.Room, text string) func(call) error {
	if command, ok := strings.CutPrefix(text, "!"); ok {
		command, hidden := strings.CutPrefix(command, "!")
		return func(call) error { return room.Shell(strings.TrimSpace(command), hidden) }
	}
	name, ok := strings.CutPrefix(text, "/")
	if !ok {
		return nil
	}
	var argument string
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name, argument = name[:end], strings.TrimSpace(name[end:])
	}
	for _, b := range s.builtins() {
		if b.name == name && (name != "debug" || !hasName(room, name)) {
			return func(c call) error { return b.invoke(c, room, argument) }
		}
	}
	if !hasCommand(room, name) {
		return nil
	}
	return func(call) error { // it may ask questions for as long as it likes
		return room.Go(func(ctx context.Context, s *harness.Session) error {
			_, err := s.Submit(ctx, harness.Input{Text: text, Delivery: harness.Steer})
			return err
		})
	}
}

func (b builtin) invoke(c call, room *live.Room, argument string) error {
	if argument == "" && b.hint != "" && !strings.HasPrefix(b.hint, "[") {
		return fmt.Errorf("/%s needs a %s after it", b.name, b.hint)
	}
	return b.run(c, room, argument)
}

// hasCommand reports whether one of the extensions that have loaded so far runs a command.
func hasCommand(room *live.Room, name string) (has bool) {
	_ = room.Consult(func(s *harness.Session) { // one that has closed has none
		has = slices.ContainsFunc(s.Commands(), func(c harness.Command) bool { return c.Name == name && c.Run != nil })
	})
	return has
}

// hasName reports whether an extension, a template or a skill has a command's name.
func hasName(room *live.Room, name string) (has bool) {
	_ = room.Consult(func(s *harness.Session) { // one that has closed has none
		has = slices.ContainsFunc(s.Commands(), func(c harness.Command) bool { return c.Name == name })
	})
	return has
}

func writeDebugLog(_ call, room *live.Room, _ string) error {
	var message string
	var failure error
	if err := room.Consult(func(s *harness.Session) { message, failure = debuglog.Write(s) }); err != nil || failure != nil {
		return errors.Join(err, failure)
	}
	room.Tell(live.Notice{Level: "info", Text: message})
	return nil
}

func reload(c call, room *live.Room, _ string) error {
	return room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) error { return s.Reload(ctx) })
}

func describeSession(_ call, room *live.Room, _ string) error {
	return room.Read(func(store *session.Session) error {
		stats := store.Stats()
		usage := stats.Usage
		room.Tell(live.Notice{Level: "info", Text: fmt.Sprintf(
			"File: %s\nId: %s\nMessages: %d, with %d tool calls\nTokens: %s in, %s out, %s from the cache\nCost: %s",
			room.Path(), store.Header().ID, stats.UserMessages+stats.AssistantMessages, stats.ToolCalls,
			markup.Count(usage.Input+usage.CacheWrite), markup.Count(usage.Output), markup.Count(usage.CacheRead), usage.Cost.Text(3))})
		return nil
	})
}
