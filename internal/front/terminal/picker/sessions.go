package picker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
	"github.com/tau/tau/session"
)

// SessionSource is where the picker of /resume gets sessions.
type SessionSource struct {
	// List reports the sessions of this folder or of all, a page at a time. It is called off the screen's goroutine.
	List func(ctx context.Context, everywhere bool, page func([]session.Info)) error
	// Current is the file of the open session, which only RenameCurrent may touch.
	Current       string
	RenameCurrent func(name string) error
}

// A sessionRow is a session, and how many forks deep it is listed.
type sessionRow struct {
	*stored
	depth int
}

type sessions struct {
	*dialog.Picker[sessionRow]
	look   *look.Look
	source SessionSource
	load   func()
	all    []*stored
	// search is nil when the files have to be searched anew. searchFiles makes it read more of them.
	search                  *sessionSearch
	searchFiles             func([]*stored)
	stopSearch, stopListing context.CancelFunc

	listing, everywhere, namedOnly bool
	order                          sessionOrder
}

// Sessions returns the picker of /resume, which reports a file. It lists in the background until ctx ends.
func Sessions(ctx context.Context, l *look.Look, source SessionSource, done dialog.Done[string]) dialog.Dialog {
	s := &sessions{look: l, source: source, stopSearch: func() {}, stopListing: func() {}}
	s.Picker = dialog.NewPicker(l, nil, dialog.Spec[sessionRow]{
		Heading: dialog.Heading{Title: "Resume a session"},
		Row:     s.row,
		Search:  func(rows []sessionRow, query string) []sessionRow { return s.find(ctx, query).arrange(rows, s.order) },
		Note:    s.note,
		Verb:    "resume",
		Hints: []string{
			l.Hint("tui.input.tab", "folder/all"), l.Hint("app.session.toggleSort", "order"), l.Hint("app.session.toggleNamedFilter", "named"),
			l.Hint("app.session.togglePath", "path"), l.Hint("app.session.rename", "rename"), l.Hint("app.session.delete", "delete"),
		},
		Rows:  12,
		OnKey: s.key,
		Done: func(row sessionRow, ok bool) {
			if ok {
				done(row.Path, true)
			} else {
				done.Cancel()
			}
		},
	})
	s.load = func() {
		s.stopListing()
		listing, stop := context.WithCancel(ctx)
		s.stopListing, s.listing, s.search = stop, true, nil
		s.show(nil, "Looking for sessions…")
		everywhere := s.everywhere
		crash.Go(func() { s.list(listing, everywhere) })
	}
	s.load()
	return s
}

func (s *sessions) list(ctx context.Context, everywhere bool) {
	post := func(change func()) {
		s.look.Host.Post(func() {
			if ctx.Err() == nil {
				change()
			}
		})
	}
	count := 0
	err := s.source.List(ctx, everywhere, func(infos []session.Info) {
		page := make([]*stored, len(infos))
		for i := range infos {
			page[i] = newStored(&infos[i], count+i < sessionsWithText)
		}
		count += len(page)
		post(func() { s.add(page) })
	})
	post(func() {
		s.listing, s.Empty = false, "No sessions here."
		s.Report(err)
	})
}

// add lists more sessions. Unless the user has moved, the selection stays at the top.
func (s *sessions) add(page []*stored) {
	s.all = append(s.all, page...)
	slices.SortStableFunc(s.all, func(a, b *stored) int { return b.Modified.Compare(a.Modified) })
	s.searchFiles(page)
	if s.Cursor() == 0 {
		s.show(s.all, s.Empty)
	} else {
		s.relist()
	}
}

func (s *sessions) show(all []*stored, empty string) {
	s.all, s.Empty = all, empty
	var rows []sessionRow
	for _, one := range all {
		if !s.namedOnly || one.name != "" {
			rows = append(rows, sessionRow{stored: one})
		}
	}
	s.SetItems(rows)
}

// find returns the search for a query. A new one starts reading the files, and lists matches as they turn up.
func (s *sessions) find(ctx context.Context, query string) *sessionSearch {
	if s.search != nil && s.search.typed == query {
		return s.search
	}
	s.stopSearch()
	ctx, s.stopSearch = context.WithCancel(ctx)
	search := newSessionSearch(query)
	found := func(paths []string) {
		s.look.Host.Post(func() {
			for _, path := range paths {
				search.inFile[path] = true
			}
			if search == s.search {
				s.relist()
			}
		})
	}
	s.search, s.searchFiles = search, func(some []*stored) {
		if !search.isEmpty() {
			crash.Go(func() { search.readFiles(ctx, some, found) })
		}
	}
	s.searchFiles(slices.Clone(s.all))
	return search
}

// relist arranges the sessions again, and keeps the same one selected.
func (s *sessions) relist() {
	selected, ok := s.Selected()
	s.show(s.all, s.Empty)
	s.Select(func(row sessionRow) bool { return ok && row.Path == selected.Path })
}

func (s *sessions) note() string {
	parts := []string{"this folder", s.order.String()}
	if s.everywhere {
		parts[0] = "all folders"
	}
	if s.namedOnly {
		parts = append(parts, "named")
	}
	if s.listing {
		parts = append(parts, "reading…")
	}
	return s.look.Muted(strings.Join(parts, " · "))
}

func (s *sessions) row(row sessionRow, selected bool, width int) string {
	l := s.look
	title := dialog.Name(l, row.title(), selected)
	if row.name != "" {
		title = theme.Bold(title)
	}
	if row.depth > 0 {
		title = text.Spaces(2*min(row.depth-1, 4)) + l.Dim("└ ") + title
	}
	facts := fmt.Sprintf("%4d msg %4s", row.Messages, look.Age(time.Since(row.Modified)))
	if row.Path == s.source.Current {
		facts = "open " + facts
	}
	if room := width/2 - len(facts) - 3; s.everywhere && room > 4 {
		facts = look.Ending(look.HomePath(row.Header.CWD), room) + " " + facts
	}
	return look.Aside(title, l.Muted(facts), width)
}

func (s *sessions) key(data string) bool {
	row, ok := s.Selected()
	switch bound := func(action string) bool { return s.look.Keys.Matches(data, "app.session."+action) }; {
	case s.look.Keys.Matches(data, "tui.input.tab"):
		s.everywhere = !s.everywhere
		s.load()
		return true
	case bound("toggleSort"):
		s.order = (s.order + 1) % sessionOrders
	case bound("toggleNamedFilter"):
		s.namedOnly = !s.namedOnly
	case bound("togglePath"):
		s.togglePaths()
	case ok && bound("rename"):
		s.rename(row.stored)
	case ok && (bound("delete") || bound("deleteNoninvasive") && s.Query() == ""):
		s.delete(row.stored)
	default:
		return false
	}
	s.relist()
	return true
}

func (s *sessions) togglePaths() {
	if s.Detail != nil {
		s.Detail = nil
		return
	}
	s.Detail = func(row sessionRow) string { return look.HomePath(row.Path) }
}

func (s *sessions) rename(info *stored) {
	question := dialog.Question{Heading: dialog.Heading{Title: "Name the session"}, Value: info.name}
	s.Open(dialog.Input(s.look, question, func(name string, ok bool) {
		s.Open(nil)
		if !ok {
			return
		}
		rename := s.source.RenameCurrent
		if info.Path != s.source.Current {
			rename = func(name string) error { return session.Rename(info.Path, name) }
		}
		err := rename(strings.TrimSpace(name))
		if s.Report(err); err == nil {
			info.name = strings.TrimSpace(name)
			s.relist()
		}
	}))
}

func (s *sessions) delete(info *stored) {
	path := info.Path
	if path == s.source.Current {
		s.Report(errors.New("the open session cannot be deleted"))
		return
	}
	heading := dialog.Heading{Title: "Move this session to the trash?", Intro: text.Truncate(text.OneLine(info.title()), 200, "…")}
	s.Open(dialog.Confirm(s.look, heading, func(yes, _ bool) {
		s.Open(nil)
		if !yes {
			return
		}
		err := session.Delete(path)
		if s.Report(err); err == nil {
			s.show(slices.DeleteFunc(s.all, func(other *stored) bool { return other == info }), s.Empty)
		}
	}))
}
