// Package command has the slash commands that are built into the interactive mode.
//
// A command runs on a goroutine of its own, so it reads as a plain sequence of
// questions and calls, and the screen never waits for it.
package command

import (
	"context"
	"fmt"
	"slices"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/interactive/chrome"
	"github.com/tau/tau/internal/interactive/dialog"
	"github.com/tau/tau/internal/interactive/look"
	"github.com/tau/tau/internal/interactive/transcript"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

// Env is what commands act on. All but Session belongs to the screen's goroutine.
type Env struct {
	Session    *harness.Session
	Look       *look.Look
	Transcript *transcript.Transcript
	Dialogs    *dialog.Stack
	Status     *chrome.Status
	Themes     Themes
	// Offer puts text into the editor, ahead of any that is there.
	Offer func(text string)
	// Copy puts text on the clipboard, and says how that went.
	Copy func(text string)
	// ApplySettings puts changed settings into effect.
	ApplySettings func()
	Quit          func()
	// Open shows a web address in the user's browser, if there is one.
	Open func(url string)
}

// Themes is the themes that /settings offers.
type Themes interface {
	List() []theme.Info
	// Preview shows a theme, or with "" the chosen one again.
	Preview(setting string)
	// Unpin lets the theme setting count again, after a flag or an extension overrode it.
	Unpin()
}

// Command is a built-in command.
type Command struct {
	// A command without an ArgumentHint takes no arguments.
	Name, ArgumentHint, Description string
	Run                             func(e *Env, ctx context.Context, arguments string) error
	// Arguments, if set, lists what can follow the name.
	Arguments func(s *harness.Session) []harness.Completion
}

// all returns the commands, the most used first.
func all() []Command {
	return []Command{
		{"model", "[provider/model]", "Pick a model", (*Env).model, modelNames},
		{"thinking", "[level]", "Set how much the model reasons", (*Env).thinking, thinkingLevels},
		{"new", "", "Begin a new session", (*Env).newSession, nil},
		{"resume", "", "Continue another session", (*Env).resume, nil},
		{"tree", "", "Go back to an earlier point, or to another branch", (*Env).tree, nil},
		{"compact", "[focus]", "Summarize old messages to free the context", (*Env).compact, nil},
		{"context", "[message]", "See every part of the next request", (*Env).context, nil},
		{"settings", "", "Change settings", (*Env).settings, nil},
		{"scoped-models", "", "Choose the models to cycle through", (*Env).scopedModels, nil},
		{"fork", "", "Begin a new session from an earlier prompt", (*Env).fork, nil},
		{"clone", "", "Continue in a copy of this branch", (*Env).clone, nil},
		{"name", "[name]", "Name the session", (*Env).name, nil},
		{"session", "", "Show the session's file, tokens and cost", (*Env).sessionInfo, nil},
		{"jobs", "[log|kill|send N]", "See and stop the commands that run on", (*Env).jobs, nil},
		{"copy", "", "Copy the last answer", (*Env).copyAnswer, nil},
		{"export", "[file]", "Save the session as a web page, or as .jsonl", (*Env).export, nil},
		{"import", "<file>", "Continue a session from a .jsonl file", (*Env).importSession, nil},
		{"login", "[provider]", "Add a key, an account or a local server", (*Env).login, providerNames},
		{"logout", "[provider]", "Remove a saved key or account", (*Env).logout, nil},
		{"trust", "", "Decide whether this project's .pi folder loads", (*Env).trust, nil},
		{"reload", "", "Read settings, keys, extensions and resources again", (*Env).reload, nil},
		{"hotkeys", "", "List the keys", (*Env).hotkeys, nil},
		{"debug", "", "Write a log to attach to a bug report", (*Env).debug, nil},
		{"quit", "", "Leave Tau", (*Env).quit, nil},
	}
}

// For returns the commands of a session. /context, /jobs and /debug give way to
// an extension's or a template's of that name, so that a set-up made for Pi works as it did.
func For(s *harness.Session) []Command {
	added := s.Commands()
	return slices.DeleteFunc(all(), func(c Command) bool {
		return slices.Contains([]string{"context", "jobs", "debug"}, c.Name) && slices.ContainsFunc(added, func(a harness.Command) bool { return a.Name == c.Name })
	})
}

// Find returns the session's built-in command with a name.
func Find(s *harness.Session, name string) (Command, bool) {
	commands := For(s)
	if i := slices.IndexFunc(commands, func(c Command) bool { return c.Name == name }); i >= 0 {
		return commands[i], true
	}
	return Command{}, false
}

func (e *Env) post(f func()) { e.Look.Host.Post(f) }

// say confirms what a command did.
func (e *Env) say(format string, args ...any) {
	e.post(func() { e.Transcript.Status(fmt.Sprintf(format, args...)) })
}

// busy shows a task in the status until end is called. The context ends if the user interrupts it.
func (e *Env) busy(ctx context.Context, label string) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancel(ctx)
	var hide func()
	e.post(func() { hide = e.Status.Begin(chrome.Task{Label: label, Cancel: cancel}) })
	return ctx, func() {
		cancel()
		e.post(func() { hide() })
	}
}

// choose asks for one of a few options.
func choose[T any](ctx context.Context, e *Env, title, intro string, options ...dialog.Option[T]) (T, bool) {
	return dialog.Ask(ctx, e.Dialogs, func(done dialog.Done[T]) dialog.Dialog {
		return dialog.Choice(e.Look, dialog.Heading{Title: title, Intro: e.Look.Muted(text.Sanitize(intro))}, options, done)
	})
}

func (e *Env) quit(context.Context, string) error {
	e.post(e.Quit)
	return nil
}
