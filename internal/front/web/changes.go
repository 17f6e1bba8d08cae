package web

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tau/tau/internal/front/web/project"
	"github.com/tau/tau/session"
)

const (
	changesInPage = 500
	// A diff is folded if it has more than maxUnfolded lines, or if those above it have more than maxOpenLines.
	maxUnfolded  = 300
	maxOpenLines = 3000
	// linesPerLoad is how much of a folded diff comes at a time.
	linesPerLoad = 2000
)

// changeList is the one view of changed files, on their own page and in a question.
type changeList struct {
	Files                 []shownChange
	Total, Added, Removed int
	openLines             int
}

type shownChange struct {
	project.Change
	Open bool
	View string // the address of the file
	Rest string // the address of the lines after Patch, if there are any
	Left int    // how many those are
}

// Folder and Name make up the path. That of an inner repository ends in a slash, which stays with the name.
func (c shownChange) Folder() string {
	folder, _ := path.Split(strings.TrimSuffix(c.Path, "/"))
	return folder
}

func (c shownChange) Name() string { return strings.TrimPrefix(c.Path, c.Folder()) }

// OldName is set for a file that was renamed within its folder, and Before for one that left it.
func (c shownChange) OldName() string {
	if folder, name := path.Split(c.OldPath); folder == c.Folder() {
		return name
	}
	return ""
}

func (c shownChange) Before() string {
	if c.OldName() != "" {
		return ""
	}
	return c.OldPath
}

func segments(path string) []string { return strings.SplitAfter(path, "/") }

func (l *changeList) count(change project.Change) {
	l.Total, l.Added, l.Removed = l.Total+1, l.Added+change.Added, l.Removed+change.Removed
}

// unfolds reports whether the next file's diff shows without a click.
func (l *changeList) unfolds(change project.Change) bool {
	open := change.Lines <= maxUnfolded && l.openLines < maxOpenLines
	if open {
		l.openLines += change.Lines
	}
	return open
}

// withRest adds the link to the lines of a diff after the first so many.
func withRest(shown shownChange, sent int) shownChange {
	if shown.Left = shown.Lines - sent; shown.Left > 0 {
		names := slices.DeleteFunc([]string{shown.Path, shown.OldPath}, func(name string) bool { return name == "" })
		shown.Rest = "diff?" + url.Values{"file": names, "skip": {strconv.Itoa(sent)}}.Encode()
	}
	return shown
}

type changesPage struct {
	frame
	Changes      changeList
	Next         int // how many files the next page skips, or 0 if there is none
	NoRepository bool
	Worktrees    []worktree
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
	list, skip := &page.Changes, c.number("skip")
	err = s.project(p).Changes(c.ctx(), project.Window{Count: maxUnfolded}, nil, func(change project.Change) {
		if list.count(change); list.Total <= skip || len(list.Files) == changesInPage {
			return
		}
		shown := shownChange{Change: change, Open: list.unfolds(change)}
		if change.State != "deleted" {
			shown.View = p.FileURL(change.Path)
		}
		if !shown.Open {
			shown.Patch = ""
			shown = withRest(shown, 0)
		}
		list.Files = append(list.Files, shown)
	})
	if page.NoRepository = errors.Is(err, project.ErrNoRepository); err != nil && !page.NoRepository {
		return err
	}
	if list.Total > skip+changesInPage {
		page.Next = skip + changesInPage
	}
	for _, tree := range s.project(p).Worktrees(c.ctx()) {
		page.Worktrees = append(page.Worktrees, worktree{tree, s.library.admit(tree.Dir)})
	}
	return c.page("changes", page)
}

// diff sends further lines of one file's diff.
func (s *Server) diff(c call, p place) error {
	var found *shownChange
	window := project.Window{Skip: c.number("skip"), Count: linesPerLoad}
	err := s.project(p).Changes(c.ctx(), window, c.r.Form["file"], func(change project.Change) {
		if change.Path == c.r.FormValue("file") {
			found = new(withRest(shownChange{Change: change}, window.Skip+window.Count))
		}
	})
	if err != nil {
		return err
	} else if found == nil {
		return fmt.Errorf("that change was %w; reload the page", session.ErrNotFound)
	}
	return c.page("hunks", found)
}

// titleWithDiff is the title of a question, with the diff at its end if it has one.
type titleWithDiff struct {
	Title   string
	Summary string // what stood between the two, if it names files that the diff was cut before
	Changes changeList
}

func splitDiff(title string) (t titleWithDiff) {
	start := strings.Index(title, "\ndiff --git ")
	if start < 0 {
		return titleWithDiff{Title: title}
	}
	t.Title, t.Summary, _ = strings.Cut(title[:start], "\n\n")
	for change := range project.ReadPatch(strings.NewReader(title[start:]), project.Window{Count: len(title)}) {
		t.Changes.count(change)
		t.Changes.Files = append(t.Changes.Files, shownChange{Change: change, Open: t.Changes.unfolds(change)})
	}
	if files := strings.Count(t.Summary, " | "); files > 0 && files <= t.Changes.Total {
		t.Summary = "" // It is git's table of the same files.
	}
	return t
}
