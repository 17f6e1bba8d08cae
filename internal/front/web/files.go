package web

import (
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tau/tau/internal/export/markup"
	"github.com/tau/tau/internal/front/web/project"
)

// maxHighlighted is more than a page of a file can hold, in bytes.
const maxHighlighted = 512 << 10

// FileURL returns the address of a file or folder, whose name may come in parts.
func (p place) FileURL(names ...string) string { return p.URL() + "files/" + escapePath(names...) }

// RawURL returns the address of a file's bytes.
func (p place) RawURL(name string) string { return p.URL() + "raw/" + escapePath(name) }

func escapePath(names ...string) string { return (&url.URL{Path: path.Join(names...)}).EscapedPath() }

func (s *Server) project(p place) project.Project {
	return project.Project{Dir: string(p), Private: s.agentDir}
}

type filesPage struct {
	frame
	*project.File
	Path       string
	Crumbs     []crumb
	IsMarkdown bool
	Prose      template.HTML // in place of Lines
	Lines      []sourceLine
}

type crumb struct{ Name, Path string }

type sourceLine struct {
	Number int
	Code   template.HTML
}

func (p filesPage) PreviousPage() int { return p.Number - 1 }
func (p filesPage) NextPage() int     { return p.Number + 1 }
func (p filesPage) LastLine() int     { return p.FirstLine + len(p.Lines) - 1 }

func (s *Server) files(c call, p place) (err error) {
	page, number := filesPage{Path: strings.Trim(c.r.PathValue("name"), "/")}, c.number("page")
	if c.field("page") == "last" {
		number = project.LastPage
	}
	if page.File, err = s.project(p).Read(c.ctx(), page.Path, number); err != nil {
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
	highlighter := markup.NewHighlighter(maxHighlighted)
	page.IsMarkdown = page.Number == 1 && !page.More && slices.Contains([]string{".md", ".markdown"}, strings.ToLower(path.Ext(page.Path)))
	if page.IsMarkdown && c.field("source") == "" {
		page.Prose = markup.Markdown(page.Text, highlighter)
		return c.page("files", page)
	}
	for line := range strings.Lines(string(highlighter.Code(page.Text, page.Path))) {
		page.Lines = append(page.Lines, sourceLine{page.FirstLine + len(page.Lines), template.HTML(line)})
	}
	return c.page("files", page)
}

// raw sends a file as a download, whose type lets no browser run it.
func (s *Server) raw(c call, p place) error {
	name := c.r.PathValue("name")
	file, info, err := s.project(p).Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if info.IsDir() {
		return fmt.Errorf("%s is a folder: %w", name, fs.ErrInvalid)
	}
	c.attach(path.Base(name))
	http.ServeContent(c.w, c.r, "", info.ModTime(), file)
	return nil
}
