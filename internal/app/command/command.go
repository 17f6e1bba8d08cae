// Package command is the one table of what a user can do to a session.
//
// An action takes an argument, asks through a [UI] for whatever else it needs,
// and returns a [Result]. It knows nothing of the front end, which decides only
// how the questions and the result look. An action may wait for the user or for
// a model, so a front end runs it on a goroutine that is free to wait.
package command

import (
	"context"
	"fmt"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/app"
)

// A Command is a row of the table.
type Command struct {
	// A command without an ArgumentHint takes no typed argument. A button or a
	// protocol may still pass one, in place of the answer to its first question.
	Name, ArgumentHint, Description string
	// Run is nil for a command that only opens a view, which each front end draws in its own way.
	Run func(e Env, ctx context.Context, argument string) (Result, error)
	// Complete, if set, lists what can follow the name.
	Complete func(*app.Session) []harness.Completion

	// ReadOnly commands work on a session that has not started.
	ReadOnly bool
	// Leaves says that the command goes on in a new session, and leaves this one as it is.
	Leaves bool
	// yields marks a command that Pi or an earlier Tau lacks. It gives way to an extension's or a
	// template's of the same name, so that a set-up made for Pi works as it did.
	yields bool
}

// table lists the most used commands first.
func table() []Command {
	return []Command{
		{Name: "model", ArgumentHint: "[provider/model]", Description: "Pick a model", Run: Env.model, Complete: modelNames},
		{Name: "thinking", ArgumentHint: "[level]", Description: "Set how much the model reasons", Run: Env.thinking, Complete: thinkingLevels},
		{Name: "new", Description: "Begin a new session", Run: Env.newSession, Leaves: true},
		{Name: "resume", Description: "Continue another session", Run: Env.resume},
		{Name: "tree", Description: "Go back to an earlier point, or to another branch", Run: Env.tree},
		{Name: "compact", ArgumentHint: "[focus]", Description: "Summarize old messages to free the context", Run: Env.compact},
		{Name: "context", ArgumentHint: "[message]", Description: "See every part of the next request", yields: true},
		{Name: "settings", Description: "Change settings"},
		{Name: "scoped-models", Description: "Choose the models to cycle through", Run: Env.scopedModels},
		{Name: "fork", Description: "Begin a new session from an earlier prompt", Run: Env.fork, Leaves: true},
		{Name: "clone", Description: "Continue in a copy of this branch", Run: Env.clone, Leaves: true},
		{Name: "name", ArgumentHint: "[name]", Description: "Name the session", Run: Env.name},
		{Name: "session", Description: "Show the session's file, tokens and cost", Run: Env.describe, ReadOnly: true},
		{Name: "jobs", ArgumentHint: "[log|kill|send N]", Description: "See and stop the commands that run on", Run: Env.jobs, yields: true},
		{Name: "undrop", Description: "Bring a dropped message back into the context", Run: Env.undrop, yields: true},
		{Name: "copy", Description: "Copy the last answer"},
		{Name: "export", ArgumentHint: "[file]", Description: "Save the session as a web page, or as .jsonl", Run: Env.export, ReadOnly: true},
		{Name: "share", Description: "Upload this branch as a secret gist, after a look at it", Run: Env.share, yields: true},
		{Name: "import", ArgumentHint: "<file>", Description: "Continue a session from a .jsonl file", Run: Env.importSession, Leaves: true},
		{Name: "login", ArgumentHint: "[provider]", Description: "Add a key, an account or a local server", Run: Env.login, Complete: providerNames},
		{Name: "logout", ArgumentHint: "[provider]", Description: "Remove a saved key or account", Run: Env.logout},
		{Name: "trust", Description: "Decide whether this project's .pi folder loads", Run: Env.trust},
		{Name: "reload", Description: "Read settings, keys, extensions and resources again", Run: Env.reload},
		{Name: "help", Description: "Take a short tour", Run: Env.help, ReadOnly: true, yields: true},
		{Name: "hotkeys", Description: "List the keys"},
		{Name: "debug", Description: "Write a log to attach to a bug report", Run: Env.debug, ReadOnly: true, yields: true},
		{Name: "detach", Description: "Return to the shell and let the session go on", yields: true},
		{Name: "quit", Description: "Leave Tau"},
	}
}

// All returns the commands of a session to which extensions, templates and skills have added their own.
func All(added ...harness.Command) []Command {
	return slices.DeleteFunc(table(), func(c Command) bool {
		return c.yields && has(added, c.Name)
	})
}

// Find returns the command of [All] that has a name. For the name of another agent's command,
// or of a bundled extension's that is off, it returns one that points to Tau's or offers to turn it on.
func Find(name string, added ...harness.Command) (Command, bool) {
	commands := All(added...)
	if i := slices.IndexFunc(commands, func(c Command) bool { return c.Name == name }); i >= 0 {
		return commands[i], true
	}
	if has(added, name) {
		return Command{}, false
	}
	return standIn(name)
}

// Env is what an action works with. Without a UI, one that has to ask fails.
type Env struct {
	Session *app.Session
	UI      UI
}

// Result is what an action did. Beside an error, only its [Draft] counts. The error
// is [harness.ErrCancelled] if the user or an extension called the action off.
type Result struct {
	// Message confirms it in a sentence, and Report gives facts to lay out.
	Message string
	Report  []Section
	// Editor and Images go back to the user, to change and send again.
	Editor     string
	Images     []ai.Image
	Compaction *hook.Compaction
}

func say(format string, args ...any) Result { return Result{Message: fmt.Sprintf(format, args...)} }
