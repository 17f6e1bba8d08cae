package interactive

import (
	"context"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/interactive/dialog"
	"github.com/tau/tau/internal/tui/text"
)

// ask shows an extension's dialog.
func (a *app) ask(ctx context.Context, d harness.Dialog) (string, bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.life, cancel)()
	heading := dialog.Heading{Title: d.Title}
	if d.Timeout > 0 {
		heading.Deadline, _ = ctx.Deadline()
	}
	a.screen.Post(func() { a.presence.block(d) })
	defer a.screen.Post(a.presence.unblock)
	return dialog.Ask(ctx, a.dialogs, func(done dialog.Done[string]) dialog.Dialog {
		question := dialog.Question{Heading: heading, Value: d.Prefill, Placeholder: d.Placeholder}
		switch d.Kind {
		case harness.DialogSelect:
			options := make([]dialog.Option[string], len(d.Options))
			for i, option := range d.Options {
				options[i] = dialog.Option[string]{Label: option, Value: option}
			}
			return dialog.Choice(a.look, heading, options, done)
		case harness.DialogConfirm:
			heading.Intro = text.Sanitize(d.Message)
			return dialog.Confirm(a.look, heading, func(yes, _ bool) { done("", yes) })
		case harness.DialogEditor:
			return dialog.Editor(a.look, question, a.editExternally, done)
		}
		return dialog.Input(a.look, question, done)
	})
}
