package web

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/inspect"
	"github.com/tau/tau/internal/web/live"
	"github.com/tau/tau/session"
)

// context shows the tab. Its content takes a second request, a POST, since it runs extensions.
func (s *Server) context(c call, room *live.Room) error {
	return s.showRoom(c, room, "context", func(*roomPage, *session.Session) error { return nil })
}

type report struct {
	*inspect.Report
	Largest int // of the parts, in tokens
	Body    string
}

func inspectContext(c call, room *live.Room) error {
	var page report
	err := room.Rehearse(c.ctx(), func(ctx context.Context, s *harness.Session) (err error) {
		page.Report, err = inspect.Next(ctx, s, harness.Input{})
		return err
	})
	if err != nil {
		return err
	}
	page.Largest, page.Body = 1, string(page.Payload)
	for i, part := range page.Parts {
		page.Largest = max(page.Largest, part.Tokens)
		page.Parts[i].Source = strings.TrimPrefix(part.Source, room.Dir()+string(filepath.Separator))
	}
	return c.page("report", page)
}

func dropFromContext(c call, room *live.Room, entry string) error {
	return room.Do(c.ctx(), func(_ context.Context, s *harness.Session) error {
		return inspect.Drop(s, inspect.Part{Kind: inspect.Message, EntryID: entry})
	})
}
