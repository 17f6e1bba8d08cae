package command

import (
	"context"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/auth"
	"github.com/tau/tau/internal/interactive/dialog"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

// signInUI is the [auth.UI] of one sign-in. A dialog shows its notices while it
// waits, and its questions repeat them. Its fields belong to the screen's goroutine.
type signInUI struct {
	env     *Env
	waiting *dialog.Message
	remove  func()
	url     string
}

func (e *Env) openSignIn(name string, cancel func()) *signInUI {
	ui := &signInUI{env: e}
	e.post(func() {
		ui.waiting = &dialog.Message{Heading: dialog.Heading{Title: name}, Look: e.Look, Hints: []string{e.Look.Hint("tui.select.cancel", "cancel")}}
		ui.waiting.OnKey = func(data string) {
			if !ui.copyURL(data) && e.Look.Keys.Matches(data, "tui.select.cancel") {
				cancel()
			}
		}
		ui.remove = e.Dialogs.Push(ui.waiting)
	})
	return ui
}

func (ui *signInUI) close() { ui.remove() }

// copyURL serves the key that copies the address, which is often too long to select by hand.
func (ui *signInUI) copyURL(data string) bool {
	used := ui.url != "" && ui.env.Look.Keys.Matches(data, "app.message.copy")
	if used {
		ui.env.Copy(ui.url)
	}
	return used
}

func (ui *signInUI) Show(notice auth.Notice) {
	ui.env.post(func() {
		l := ui.env.Look
		lines := []string{ui.waiting.Intro, l.Muted(text.Sanitize(notice.Message + notice.Instructions))}
		if url := text.OneLine(notice.URL + notice.VerificationURI); url != "" {
			if ui.url == "" {
				ui.waiting.Hints = append(ui.waiting.Hints, l.Hint("app.message.copy", "copy the address"))
			}
			ui.url = url
			ui.env.Open(url)
			lines = append(lines, text.Link(l.Fg(theme.MdLink, url), url))
		}
		if notice.UserCode != "" {
			lines = append(lines, l.Muted("Enter this code there: ")+theme.Bold(text.OneLine(notice.UserCode)))
		}
		ui.waiting.Intro = strings.Trim(strings.Join(lines, "\n"), "\n")
	})
}

func (ui *signInUI) Ask(ctx context.Context, prompt auth.Prompt) (string, error) {
	l := ui.env.Look
	answer, ok := dialog.Ask(ctx, ui.env.Dialogs, func(done dialog.Done[string]) dialog.Dialog {
		heading := dialog.Heading{Title: prompt.Message, Intro: ui.waiting.Intro}
		if prompt.Type != auth.PromptSelect {
			return dialog.Input(l, dialog.Question{
				Heading: heading, Placeholder: prompt.Placeholder, Secret: prompt.Type == auth.PromptSecret,
				Hints: ui.waiting.Hints[1:], OnKey: ui.copyURL,
			}, done)
		}
		var options []dialog.Option[string]
		for _, option := range prompt.Options {
			options = append(options, dialog.Option[string]{Label: option.Label, Value: option.ID})
		}
		return dialog.Choice(l, heading, options, done)
	})
	switch {
	case ok:
		return answer, nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	}
	return "", harness.ErrCancelled
}
