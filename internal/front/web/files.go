package web

import (
	"encoding/base64"
	"html/template"
	"net/url"
	"path"
	"strings"

	"github.com/tau/tau/internal/app/markup"
	"github.com/tau/tau/internal/front/web/project"
)

// maxHighlightedFile is the size of the largest file that is coloured, in bytes.
const maxHighlightedFile = 256 << 10

// FileURL returns the address of a file or folder, whose name may come in parts.
func (p place) FileURL(names ...string) string {
	return p.URL() + "files/" + (&url.URL{Path: path.Join(names...)}).EscapedPath()
}

func (s *Server) project(p place) project.Project {
	return project.Project{Dir: string(p), Private: s.agentDir}
}

type filesPage struct {
	frame
	*project.File
	Path    string
	Crumbs  []crumb
	Lines   []template.HTML
	Picture template.URL
}

type crumb struct{ Name, Path string }

func (s *Server) files(c call, p place) (err error) {
	page := filesPage{Path: strings.Trim(c.r.PathValue("name"), "/")}
	if page.File, err = s.project(p).Open(page.Path); err != nil {
		return err
	}
	if page.frame, err = s.frame(c.ctx(), p, path.Join(p.Name(), page.Path), "files"); err != nil {
		return err
	}
	var above string
	for name := range strings.FieldsFuncSeq(page.Path, func(r rune) bool { return r == '/' }) {
		above = path.Join(above, name)
		page.Crumbs = append(page.Crumbs, crumb{name, above})
	}
	if page.Image != nil {
		page.Picture = template.URL("data:" + page.ImageType + ";base64," + base64.StdEncoding.EncodeToString(page.Image))
	}
	for line := range strings.Lines(string(markup.NewHighlighter(maxHighlightedFile).Code(page.Text, page.Path))) {
		page.Lines = append(page.Lines, template.HTML(line))
	}
	return c.page("files", page)
}

type changesPage struct {
	frame
	Changes   []project.Change
	Cut       bool
	Problem   error
	Worktrees []worktree
}

type worktree struct {
	project.Worktree
	Project place
}

func (s *Server) changes(c call, p place) (err error) {
	var page changesPage
	if page.frame, err = s.frame(c.ctx(), p, "Changes", "changes"); err != nil {
		return err
	}
	page.Changes, page.Cut, page.Problem = s.project(p).Changes(c.ctx())
	for _, tree := range s.project(p).Worktrees(c.ctx()) {
		page.Worktrees = append(page.Worktrees, worktree{tree, s.library.admit(tree.Dir)})
	}
	return c.page("changes", page)
}
