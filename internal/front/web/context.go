package web

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/audit/inspect"
	"github.com/tau/tau/session"
)

// context shows the tab. Its content takes a second request, a POST, since it runs extensions.
func (s *Server) context(c call, sess *live.Session) error {
	return s.showSession(c, sess, "context", func(*sessionPage, *session.Session) error { return nil })
}

type report struct {
	*inspect.Report
	Largest int // of the parts, in tokens
	Body    string
	Dropped []command.Choice
}

func inspectContext(c call, sess *live.Session) error {
	var page report
	err := sess.DryRun(c.ctx(), func(ctx context.Context, s *app.Session) (err error) {
		for _, entry := range command.Dropped(s.Store()) {
			page.Dropped = append(page.Dropped, command.DroppedChoice(entry))
		}
		page.Report, err = inspect.Next(ctx, s.Session, s.Workspace().Resources(), harness.Input{})
		return err
	})
	if err != nil {
		return err
	}
	page.Largest, page.Body = 1, string(page.Payload)
	for i, part := range page.Parts {
		page.Largest = max(page.Largest, part.Tokens)
		page.Parts[i].Source = strings.TrimPrefix(part.Source, sess.Dir()+string(filepath.Separator))
	}
	return c.page("report", page)
}

func dropFromContext(c call, sess *live.Session, entry string) error {
	return sess.Do(c.ctx(), func(ctx context.Context, s *app.Session) error {
		return inspect.Drop(ctx, s.Session, inspect.Part{Kind: inspect.Message, EntryID: entry})
	})
}
