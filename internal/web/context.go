package web

import (
	"context"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/inspect"
	"github.com/tau/tau/internal/web/live"
	"github.com/tau/tau/session"
)

// context shows the tab. Its content takes a second request, a POST, since it runs extensions.
func (s *Server) context(c call, room *live.Room) error {
	return s.showRoom(c, room, "context", func(*roomPage, *session.Session) error { return nil })
}

func inspectContext(c call, room *live.Room) error {
	return room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) error {
		report, err := inspect.Next(ctx, s, harness.Input{})
		if err != nil {
			return err
		}
		largest := 1
		for _, part := range report.Parts {
			largest = max(largest, part.Tokens)
		}
		return c.page("report", struct {
			*inspect.Report
			Largest int
			Body    string
		}{report, largest, string(report.Payload)})
	})
}

func dropFromContext(c call, room *live.Room) error {
	return room.Do(c.ctx(), func(_ context.Context, s *harness.Session) error {
		if err := inspect.Drop(s, inspect.Part{Kind: inspect.Message, EntryID: c.field("entry")}); err != nil {
			return err
		}
		return c.reply(outcome{Reload: true})
	})
}
