package terminal

import (
	"context"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/tui/text"
)

// awaitUser says that the session waits for its user, until the returned function is called. Any goroutine may call both.
func (u *ui) awaitUser(kind, message string) (end func()) {
	var unblock func()
	u.screen.Post(func() { unblock = u.tabStatus.block(kind, message) })
	return func() { u.screen.Post(func() { unblock() }) }
}

// askForExtension shows an extension's dialog.
func (u *ui) askForExtension(ctx context.Context, d harness.Dialog) (string, bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(u.life, cancel)()
	kind := "question"
	if d.Kind == harness.DialogConfirm {
		kind = "permission"
	}
	defer u.awaitUser(kind, d.Title)()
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
