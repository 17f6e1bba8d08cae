package terminal

import (
	"context"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/front/terminal/chrome"
)

// runShell runs the user's command, and shows its output as it comes.
func (u *ui) runShell(script string, hidden bool) {
	bash := u.session.Bash
	if shared := u.attachment.process.Live(); shared != nil {
		bash = shared.Bash // Pages show it too.
	}
	ctx, cancel := context.WithCancel(u.life)
	view := u.transcript.AddCommand(script, hidden)
	end := u.status.Begin(chrome.Task{Label: "Running your command", Cancel: cancel})
	u.background(func(context.Context) error {
		defer cancel()
		// Waiting for each chunk to be shown keeps a flood of output from piling up in the screen's queue.
		shown := make(chan struct{}, 1)
		record, err := bash(ctx, script, hidden, func(output string) {
			u.screen.Post(func() { view.Write(output); shown <- struct{}{} })
			select {
			case <-shown:
			case <-u.life.Done():
			}
		})
		if record == nil {
			record = &ai.BashMessage{Command: script, Cancelled: ctx.Err() != nil}
		}
		u.screen.Post(func() { view.Finish(record); end() })
		return err
	})
}
