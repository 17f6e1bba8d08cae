package web

import (
	"cmp"
	"context"
	"errors"
	"mime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/export"
	"github.com/tau/tau/internal/web/live"
	"github.com/tau/tau/session"
)

// How many sessions of one project a list shows.
const (
	inSidebar  = 20
	inOverview = 8
	inPage     = 200
)

// frame is what surrounds every page.
type frame struct {
	Title   string
	Section string // the link in the sidebar that is current
	Project place
	Recent  []listed
}

// listed is a session in a list.
type listed struct {
	URL, Title, Name string
	Modified         time.Time
	Messages         int
	Running, Current bool
}

// group is the sessions of one project.
type group struct {
	Project  place
	Sessions []listed
	Total    int
}

func (s *Server) frame(ctx context.Context, p place, title, section string) (frame, error) {
	infos, err := s.library.list(ctx)
	recent := s.groups(infos, p, 0, inSidebar)[0].Sessions
	for i := range recent {
		recent[i].Current = recent[i].URL == section
	}
	return frame{Title: title, Section: section, Project: p, Recent: recent}, err
}

// groups sorts sessions by project, with first in front, and keeps limit of each after skipping some.
func (s *Server) groups(infos []session.Info, first place, skip, limit int) []*group {
	running := map[string]bool{}
	for _, room := range s.hub.Rooms() {
		running[room.Path()] = room.State().Activity != ""
	}
	groups := []*group{{Project: first}}
	byProject := map[place]*group{first: groups[0]}
	for _, info := range infos {
		p := cmp.Or(place(info.Header.CWD), s.library.home)
		if byProject[p] == nil {
			byProject[p] = &group{Project: p}
			groups = append(groups, byProject[p])
		}
		g := byProject[p]
		if g.Total++; g.Total > skip && len(g.Sessions) < limit {
			g.Sessions = append(g.Sessions, listed{
				URL: sessionURL(info.Path), Title: cmp.Or(info.Name, info.FirstMessage, "Untitled"), Name: info.Name,
				Modified: info.Modified, Messages: info.Messages, Running: running[info.Path],
			})
		}
	}
	return groups
}

type sessionsPage struct {
	frame
	Query  string
	Groups []*group
	// Next is how many sessions the next page of one project skips, or 0 if there is none.
	Next int
}

func (s *Server) allSessions(c call, home place) error {
	page, infos, err := s.search(c, home, "All sessions", "all")
	if err != nil {
		return err
	}
	page.Groups = s.groups(infos, home, 0, inOverview)
	if page.Query != "" {
		page.Groups = slices.DeleteFunc(page.Groups, func(g *group) bool { return g.Total == 0 })
	}
	return c.page("sessions", page)
}

func (s *Server) projectSessions(c call, p place) error {
	page, infos, err := s.search(c, p, p.Name(), "sessions")
	if err != nil {
		return err
	}
	skip, _ := strconv.Atoi(c.field("skip"))
	if page.Groups = s.groups(infos, p, skip, inPage)[:1]; page.Groups[0].Total > skip+inPage {
		page.Next = skip + inPage
	}
	return c.page("sessions", page)
}

// search returns the sessions that have every word of the query.
func (s *Server) search(c call, p place, title, section string) (page sessionsPage, infos []session.Info, err error) {
	page.Query = strings.TrimSpace(c.field("q"))
	if page.frame, err = s.frame(c.ctx(), p, title, section); err != nil {
		return page, nil, err
	}
	infos, err = s.library.list(c.ctx())
	if words := strings.Fields(strings.ToLower(page.Query)); len(words) > 0 {
		infos = slices.DeleteFunc(slices.Clone(infos), func(info session.Info) bool { return !mentions(c.ctx(), info, words) })
	}
	return page, infos, err
}

func mentions(ctx context.Context, info session.Info, words []string) bool {
	missing := slices.Clone(words)
	lacks := func(text string) bool {
		text = strings.ToLower(text)
		missing = slices.DeleteFunc(missing, func(word string) bool { return strings.Contains(text, word) })
		return len(missing) > 0 && ctx.Err() == nil
	}
	if lacks(info.Name + "\n" + info.Header.ID + "\n" + info.Text) {
		_ = session.ReadText(info.Path, lacks) // a file that has gone mentions nothing
	}
	return len(missing) == 0
}

func (s *Server) newSession(c call, p place) error {
	options, err := s.storeOptions(p)
	if err != nil {
		return err
	}
	store, err := session.New(options)
	if err != nil {
		return err
	}
	return s.host(c, store, "")
}

func (s *Server) storeOptions(p place) (session.Options, error) {
	space, err := s.workspace(string(p))
	if err != nil {
		return session.Options{}, err
	}
	return session.Options{CWD: space.Dir, Dir: space.SessionDir(s.options.SessionDir)}, nil
}

// host opens a room for a new session and sends the page there.
func (s *Server) host(c call, store *session.Session, editor string) error {
	room, err := s.hub.Host(store)
	if err != nil {
		return err
	}
	return c.reply(outcome{Go: sessionURL(room.Path()), Editor: editor})
}

// rename does not wake the room, which would start extensions and ask about trust.
func rename(c call, room *live.Room, name string) error {
	var err error
	if room.State().Awake {
		err = room.Do(c.ctx(), func(ctx context.Context, s *harness.Session) error {
			s.SetName(ctx, name)
			return nil
		})
	} else {
		err = session.Rename(room.Path(), name)
	}
	if err != nil {
		return err
	}
	return c.reply(outcome{Reload: c.field("listed") != ""})
}

func (s *Server) delete(c call, room *live.Room) error {
	switch state := room.State(); {
	case state.Elsewhere:
		return errors.New("this session is open in a terminal; close it there first")
	case state.Activity != "":
		return harness.ErrBusy
	}
	saved := room.Saved()
	if s.hub.Evict(room); saved {
		if err := session.Delete(room.Path()); err != nil {
			return err
		}
	}
	if c.field("listed") != "" {
		return c.reply(outcome{Reload: true})
	}
	return c.reply(outcome{Go: "/"})
}

// download sends an export. It reads through a view of its own, so a slow download holds up nothing.
func download(c call, room *live.Room) error {
	if !room.Saved() {
		return errors.New("there is nothing to export yet")
	}
	view, err := session.View(room.Path())
	if err != nil {
		return err
	}
	defer view.Close()
	attach := func(extension string) {
		c.w.Header().Set("Content-Type", "application/octet-stream")
		c.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": export.FileName(view, extension)}))
	}
	if c.field("format") == "jsonl" {
		attach(".jsonl")
		return view.WriteBranch(c.w)
	}
	attach(".html")
	return export.HTML(c.w, view)
}
