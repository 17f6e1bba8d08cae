package live

import (
	"cmp"
	"context"
	"slices"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/workspace/auth"
)

// frontend puts a session's questions to the watchers. To extensions it is the
// "rpc" mode, which has dialogs and notices but no terminal to draw on.
func (l *Session) frontend(s *app.Session) harness.Frontend {
	return harness.Frontend{
		Mode: "rpc",
		Ask: func(ctx context.Context, dialog harness.Dialog) (string, bool) {
			answer, ok := l.asker().await(ctx, questionOf(dialog))
			if dialog.Kind == harness.DialogConfirm {
				return "", answer == "yes"
			}
			return answer, ok
		},
		AskTrust: func(ctx context.Context, dir string, files []string) bool {
			return command.Env{Session: s, UI: l.asker()}.AskTrust(ctx, dir, files)
		},
	}
}

func questionOf(dialog harness.Dialog) Question {
	q := Question{Title: text.Strip(dialog.Title), Text: text.Strip(dialog.Message), Placeholder: dialog.Placeholder, Prefill: dialog.Prefill}
	switch dialog.Kind {
	case harness.DialogSelect:
		for _, option := range dialog.Options {
			q.Choices = append(q.Choices, command.Choice{Value: option, Label: text.Strip(option)})
		}
	case harness.DialogConfirm:
		q.Choices = []command.Choice{{Value: "yes", Label: "Yes"}, {Value: "no", Label: "No"}}
	case harness.DialogInput:
		q.Field = "text"
	case harness.DialogEditor:
		q.Field = "lines"
	}
	return q
}

// Ask puts a command's question.
func (d *Dialogs) Ask(ctx context.Context, q command.Question) (command.Answer, bool) {
	open := Question{Title: q.Title, Text: q.Text, Field: "text", Prefill: q.Start}
	if q.Choices != nil {
		open.Field, open.Choices = "", slices.Collect(q.Choices)
	}
	value, ok := d.await(ctx, open)
	return command.Answer{Value: value}, ok
}

// Busy has nothing to add, since a command counts as its session's activity until it ends.
func (d *Dialogs) Busy(ctx context.Context, _ string) (_ context.Context, end func()) {
	return ctx, func() {}
}

// SignIn takes a sign-in's links and codes away again at its end.
func (d *Dialogs) SignIn(ctx context.Context, _ string) (_ context.Context, _ auth.UI, end func()) {
	return ctx, signInUI{d}, d.ClearNotices
}

type signInUI struct{ dialogs *Dialogs }

func (ui signInUI) Ask(ctx context.Context, prompt auth.Prompt) (string, error) {
	q := Question{Title: prompt.Message, Placeholder: prompt.Placeholder, Field: "text"}
	switch prompt.Type {
	case auth.PromptSecret:
		q.Field = "password"
	case auth.PromptSelect:
		q.Field = ""
		for _, option := range prompt.Options {
			q.Choices = append(q.Choices, command.Choice{Value: option.ID, Label: option.Label})
		}
	}
	answer, ok := ui.dialogs.await(ctx, q)
	if !ok {
		return "", cmp.Or(ctx.Err(), harness.ErrCancelled)
	}
	return answer, nil
}

func (ui signInUI) Show(notice auth.Notice) {
	message := cmp.Or(notice.Message, notice.Instructions, "Sign in here:")
	if notice.UserCode != "" {
		message = "Enter the code " + notice.UserCode + " here:"
	}
	ui.dialogs.show(Notice{Level: "info", Text: message, Link: cmp.Or(notice.URL, notice.VerificationURI)})
}
