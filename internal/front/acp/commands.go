package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app/command"
)

// maxShellOutput is how much of a running command's latest output shows, in bytes.
const maxShellOutput = 16 << 10

// unfit says why a command of the table cannot run in an editor, or returns "".
func unfit(c command.Command) string {
	switch {
	case c.Leaves || c.Name == "resume" || c.Name == "tree":
		return "an editor has its own way to start, continue and fork sessions"
	case c.Name == "login":
		return "it asks for secrets. " + howToSignIn
	case c.Name == "help":
		return "it is a tour of the terminal. Type / for the commands, or ask the model, which can read Tau's manual"
	case c.Run == nil || c.Name == "scoped-models":
		return "it belongs to the terminal"
	}
	return ""
}

func (t *thread) availableCommands() sdk.SessionUpdate {
	var list []sdk.AvailableCommand
	offer := func(name, description, hint string) {
		if slices.ContainsFunc(list, func(c sdk.AvailableCommand) bool { return c.Name == name }) {
			return
		}
		c := sdk.AvailableCommand{Name: name, Description: description}
		if hint != "" {
			c.Input = &sdk.AvailableCommandInput{Unstructured: &sdk.UnstructuredCommandInput{Hint: hint}}
		}
		list = append(list, c)
	}
	added := t.session.Commands()
	for _, c := range command.All(added...) {
		if unfit(c) == "" {
			offer(c.Name, c.Description, c.ArgumentHint)
		}
	}
	for _, c := range added {
		offer(c.Name, c.Description, cmp.Or(c.ArgumentHint, "[arguments]")) // Without a hint, editors send a command as soon as it is chosen.
	}
	return sdk.SessionUpdate{AvailableCommandsUpdate: &sdk.SessionAvailableCommandsUpdate{AvailableCommands: list}}
}

// action returns what carries out a /command of the table or a !command, or nil for input that is the session's.
func (t *thread) action(input harness.Input) func(context.Context) error {
	if input.Literal {
		return nil
	}
	if script, hidden, ok := command.ParseShell(input.Text); ok {
		return func(ctx context.Context) error { return t.runShell(ctx, script, hidden) }
	}
	name, argument, ok := command.Parse(input.Text)
	added := t.session.Commands()
	c, found := command.Find(name, added...)
	switch {
	case !ok || !found || argument != "" && c.ArgumentHint == "":
		return nil
	case unfit(c) == "":
		return func(ctx context.Context) error { return t.runCommand(ctx, c, argument) }
	case slices.ContainsFunc(added, func(c harness.Command) bool { return c.Name == name }):
		return nil
	}
	return func(context.Context) error {
		t.say("warning", fmt.Sprintf("/%s does not work here, because %s", name, strings.TrimSuffix(unfit(c), ".")+"."))
		return nil
	}
}

func (t *thread) runCommand(ctx context.Context, c command.Command, argument string) error {
	result, err := c.Run(command.Env{Session: t.session, UI: commandUI{t}}, ctx, argument)
	t.offer(result.Editor)
	if errors.Is(err, harness.ErrCancelled) {
		return nil // The user closed a question, and did not cancel the turn.
	} else if err != nil {
		return err
	}
	t.say("info", result.Message)
	for _, section := range result.Report {
		lines := []string{section.Title}
		for _, row := range section.Rows {
			lines = append(lines, "  "+row[0]+": "+row[1])
		}
		t.say("info", strings.Join(lines, "\n"))
	}
	return nil
}

func (t *thread) runShell(ctx context.Context, script string, hidden bool) error {
	t.send(t.calls.begin(shellCall(script), shellID))
	var output string
	record, err := t.session.Bash(ctx, script, hidden, func(more string) {
		output += more
		output = output[max(0, len(output)-maxShellOutput):]
		t.send(t.calls.progress(shellID, ai.TextContents(output))...)
	})
	t.send(t.calls.endShell(cmp.Or(record, new(ai.BashMessage)))...)
	return err
}
