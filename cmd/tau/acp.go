package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	actions "github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/front/acp"
	"github.com/tau/tau/internal/front/headless"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/workspace/auth"
)

const loginFlag = "--login"

var errEditorChooses = errors.New("tau acp takes no message and no choice of session or folder; the editor makes those")

func acpCommand() command {
	return command{name: "acp", summary: "Serve an editor, in the Agent Client Protocol", run: runACP, usage: `
Usage: tau acp [--login] [session options]

Speaks the Agent Client Protocol on standard input and output, with the same settings
and sessions as the terminal. An editor starts it; tau docs editors says how.

  --login  Sign in at this terminal and exit, as editors do when Tau has no credentials

Options for models, tools and resources apply to every session; tau --help lists them.`}
}

func runACP(ctx context.Context, argv []string) error {
	login := slices.Contains(argv, loginFlag)
	a, err := parseArguments(slices.DeleteFunc(argv, func(arg string) bool { return arg == loginFlag }))
	if err != nil {
		return err
	}
	if a.session != (sessionChoice{}) || a.name != nil || a.worktree != nil || a.background || len(a.files) > 0 || len(a.words) > len(a.options.Flags) {
		return errEditorChooses
	}
	if login {
		return a.signIn(ctx)
	}
	a.prepareProcess()
	return acp.Serve(ctx, acp.Options{
		In: os.Stdin, Out: os.Stdout, Errors: os.Stderr, Session: a.options, LoginArgs: []string{loginFlag},
		Started: func(s *app.Session) error {
			messages, err := a.messages(s.Flags())
			if len(messages) > 0 {
				return errEditorChooses
			}
			return err
		},
	})
}

// signIn is /login on a plain terminal. Extensions load first, since they may add providers.
func (a *arguments) signIn(ctx context.Context) error {
	return a.withoutStoring(ctx, func(_ *arguments, s *harness.Session) error {
		ui := lineUI{newTerminalUI(isTerminal(os.Stdin))}
		result, err := actions.Env{Session: app.Wrap(s), UI: ui}.Welcome(ctx)
		if err == nil {
			ui.Tell("info", result.Message)
		}
		return err
	})
}

// lineUI asks a command's questions as numbered lists.
type lineUI struct{ terminal *terminalUI }

func (ui lineUI) Ask(ctx context.Context, q actions.Question) (actions.Answer, bool) {
	ui.Tell("info", q.Text)
	prompt := auth.Prompt{Message: q.Title}
	if q.Choices != nil {
		prompt.Type, prompt.Message = auth.PromptSelect, "Number"
		for choice := range q.Choices {
			prompt.Options = append(prompt.Options, auth.Option{ID: choice.Value, Label: choice.Label + " (" + choice.Note + ")"})
		}
	}
	value, err := ui.terminal.Ask(ctx, prompt)
	if err != nil && ctx.Err() == nil {
		headless.Warn(os.Stderr, err.Error())
	}
	return actions.Answer{Value: value}, err == nil
}

func (lineUI) Tell(_, message string) { fmt.Fprintln(os.Stderr, text.Sanitize(message)) }

func (lineUI) Busy(ctx context.Context, _ string) (_ context.Context, end func()) {
	return ctx, func() {}
}

func (ui lineUI) SignIn(ctx context.Context, _ string) (_ context.Context, _ auth.UI, end func()) {
	return ctx, ui.terminal, func() {}
}
