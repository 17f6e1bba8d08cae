package web

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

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
	Activity         string // see [Server.activities]
	Current          bool
	IsFork           bool
	Original         string // the title of the session that it is a fork of, if that is still there
}

// group is the sessions of one project.
type group struct {
	Project  place
	Sessions []listed
	Total    int
}

func (s *Server) frame(ctx context.Context, p place, title, section string) (frame, error) {
	if recent, ok := sidebarIn(ctx); ok {
		return frame{Title: title, Section: section, Project: p, Recent: recent}, nil
	}
	infos, err := s.library.list(ctx)
	return s.frameOf(infos, p, title, section), err
}

func (s *Server) frameOf(infos []session.Info, p place, title, section string) frame {
	recent := s.groups(infos, p, 0, inSidebar)[0].Sessions
	for i := range recent {
		recent[i].Current = recent[i].URL == section
	}
	return frame{Title: title, Section: section, Project: p, Recent: recent}
}

// activities says, by file, which sessions are "running", and which are "asking" the user something.
func (s *Server) activities() map[string]string {
	activities := map[string]string{}
	s.live.addActivities(activities)
	for _, sess := range s.pool.Sessions() {
		if len(sess.Questions()) > 0 {
			activities[sess.Path()] = "asking"
		} else if sess.State().Activity != "" {
			activities[sess.Path()] = "running"
		}
	}
	return activities
}

// groups sorts sessions by project, with first in front, and keeps limit of each after skipping some.
func (s *Server) groups(infos []session.Info, first place, skip, limit int) []*group {
	activities := s.activities()
	groups := []*group{{Project: first}}
	byProject := map[place]*group{first: groups[0]}
	for _, info := range infos {
		p := s.library.placeOf(info)
		if byProject[p] == nil {
			byProject[p] = &group{Project: p}
			groups = append(groups, byProject[p])
		}
		g := byProject[p]
		if g.Total++; g.Total > skip && len(g.Sessions) < limit {
			g.Sessions = append(g.Sessions, listed{
				URL: sessionURL(info.Path), Title: listedTitle(info), Name: info.Name,
				IsFork: info.Header.ParentSession != "", Original: s.library.titleOf(info.Header.ParentSession),
				Modified: info.Modified, Messages: info.Messages, Activity: activities[info.Path],
			})
		}
	}
	return groups
}

// listedTitle names a fork by what was first said in it, since all that came before is the original's too.
func listedTitle(info session.Info) string {
	return cmp.Or(info.Name, excerpt(info.FirstAfterFork), excerpt(info.FirstMessage), "Untitled")
}

type sessionsPage struct {
	frame
	Query   string
	Matches map[string]match // by the session's address
	Groups  []*group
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
		return c.page("sessions", page)
	}
	for _, p := range s.library.opened() {
		if !slices.ContainsFunc(page.Groups, func(g *group) bool { return g.Project == p }) {
			page.Groups = append(page.Groups, &group{Project: p})
		}
	}
	return c.page("sessions", page)
}

func (s *Server) projectSessions(c call, p place) error {
	page, infos, err := s.search(c, p, p.Name(), "sessions")
	if err != nil {
		return err
	}
	skip := c.number("skip")
	if page.Groups = s.groups(infos, p, skip, inPage)[:1]; page.Groups[0].Total > skip+inPage {
		page.Next = skip + inPage
	}
	return c.page("sessions", page)
}

// search returns the sessions that have every term of the query: those of all projects, or else of p.
// Those that have the terms in a row come first.
func (s *Server) search(c call, p place, title, section string) (page sessionsPage, found []session.Info, err error) {
	page.Query, page.Matches = strings.TrimSpace(c.field("q")), map[string]match{}
	infos, err := s.library.list(c.ctx())
	if err != nil {
		return page, nil, err
	}
	page.frame = s.frameOf(infos, p, title, section)
	if page.Query == "" {
		return page, infos, nil
	}
	var scattered []session.Info
	q := parseQuery(page.Query)
	for _, info := range infos {
		if section != "all" && s.library.placeOf(info) != p {
			continue
		}
		m, ok := q.find(c.ctx(), info)
		if page.Matches[sessionURL(info.Path)] = m; m.whole {
			found = append(found, info)
		} else if ok {
			scattered = append(scattered, info)
		}
	}
	return page, append(found, scattered...), c.ctx().Err()
}
