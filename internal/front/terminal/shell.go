package terminal

import (
	"context"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/front/terminal/chrome"
	"github.com/tau/tau/internal/front/terminal/transcript"
)

// runShell runs the user's command, and shows its output as it comes.
func (u *ui) runShell(script string, hidden bool) {
	bash := u.session.Bash
	if shared := u.attachment.process.Live(); shared != nil {
		bash = shared.Bash // Pages show it too.
	}
	ctx, cancel := context.WithCancel(u.life)
	view := &shellView{common: u.common, script: script}
	view.begin(hidden, cancel)
	u.background(func(context.Context) error {
		defer cancel()
		record, err := bash(ctx, script, hidden, view.Write)
		view.Finish(record, ctx.Err() != nil)
		return err
	})
}

// ShowShell implements [sessionproc.View].
func (u *ui) ShowShell(script string, hidden bool, cancel func()) live.ShellView {
	view := &shellView{common: u.common, script: script}
	u.screen.Post(func() { view.begin(hidden, cancel) })
	return view
}

// shellView shows one command of the user's. Only begin must be called on the screen's goroutine.
type shellView struct {
	*common
	script    string
	shown     *transcript.Command
	endStatus func()
}

func (v *shellView) begin(hidden bool, cancel func()) {
	v.shown = v.transcript.AddCommand(v.script, hidden)
	v.endStatus = v.status.Begin(chrome.Task{Label: "Running your command", Cancel: cancel})
}

// Write waits for the output to be shown, which keeps a flood of it from piling up in the screen's queue.
func (v *shellView) Write(output string) {
	done := make(chan struct{})
	v.screen.Post(func() { v.shown.Write(output); close(done) })
	select {
	case <-done:
	case <-v.life.Done():
	}
}

func (v *shellView) Finish(record *ai.BashMessage, cancelled bool) {
	if record == nil {
		record = &ai.BashMessage{Command: v.script, Cancelled: cancelled}
	}
	v.screen.Post(func() { v.shown.Finish(record); v.endStatus() })
}
