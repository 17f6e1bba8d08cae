package command

import (
	"context"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/inspect"
	"github.com/tau/tau/internal/interactive/dialog"
	"github.com/tau/tau/internal/interactive/picker"
)

// context shows the next request, as it would be with the message that was typed after the command.
func (e *Env) context(ctx context.Context, message string) error {
	for selected := -1; ; { // after a drop, it shows what is left
		report, err := inspect.Next(ctx, e.Session, harness.Input{Text: message})
		if err != nil {
			return err
		}
		dropped, ok := dialog.Ask(ctx, e.Dialogs, func(done dialog.Done[int]) dialog.Dialog {
			return picker.Context(e.Look, report, selected, done)
		})
		if !ok {
			return nil
		}
		if err := inspect.Drop(e.Session, report.Parts[dropped]); err != nil {
			return err
		}
		e.say("Dropped a message from the context.")
		selected = dropped
	}
}
