package interactive

import (
	"context"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/interactive/dialog"
	"github.com/tau/tau/internal/tui/text"
)

// askForExtension shows an extension's dialog.
func (u *ui) askForExtension(ctx context.Context, d harness.Dialog) (string, bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(u.life, cancel)()
	u.screen.Post(func() { u.tabStatus.block(d) })
	defer u.screen.Post(u.tabStatus.unblock)
	return dialog.Ask(ctx, u.dialogs, func(done dialog.Done[string]) dialog.Dialog {
		heading := dialog.HeadingOf(u.look, d.Title)
		if d.Timeout > 0 {
			heading.Deadline, _ = ctx.Deadline()
		}
		question := dialog.Question{Heading: heading, Value: d.Prefill, Placeholder: d.Placeholder}
		switch d.Kind {
		case harness.DialogSelect:
			options := make([]dialog.Option[string], len(d.Options))
			for i, option := range d.Options {
				options[i] = dialog.Option[string]{Label: option, Value: option}
			}
			return dialog.Choice(u.look, heading, options, done)
		case harness.DialogConfirm:
			heading.Intro = text.Sanitize(d.Message)
			return dialog.Confirm(u.look, heading, func(yes, _ bool) { done("", yes) })
		case harness.DialogEditor:
			return dialog.Editor(u.look, question, u.editExternally, done)
		}
		return dialog.Input(u.look, question, done)
	})
}
