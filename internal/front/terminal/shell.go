package terminal

import (
	"context"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/front/terminal/chrome"
)

// runShell runs the user's command, and shows its output as it comes.
func (s *common) runShell(script string, hidden bool) {
	ctx, cancel := context.WithCancel(s.life)
	view := s.transcript.AddCommand(script, hidden)
	end := s.status.Begin(chrome.Task{Label: "Running your command", Cancel: cancel})
	s.background(func(context.Context) error {
		defer cancel()
		// Waiting for each chunk to be shown keeps a flood of output from piling up in the screen's queue.
		shown := make(chan struct{}, 1)
		record, err := s.session.Bash(ctx, script, hidden, func(output string) {
			s.screen.Post(func() { view.Write(output); shown <- struct{}{} })
			select {
			case <-shown:
			case <-s.life.Done():
			}
		})
		if record == nil {
			record = &ai.BashMessage{Command: script, Cancelled: ctx.Err() != nil}
		}
		s.screen.Post(func() { view.Finish(record); end() })
		return err
	})
}
