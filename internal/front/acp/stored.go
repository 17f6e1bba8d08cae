package acp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/internal/app/sessionproc"
	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/session"
)

const (
	sessionsPerPage = 100
	maxTitle        = 200 // characters
)

// A folder is a working directory under both of its names. The terminal files
// sessions under the real one, and an editor knows its buffers by the one that it gave.
type folder struct{ given, real string }

func newFolder(cwd string) (folder, error) {
	if !filepath.IsAbs(cwd) {
		return folder{}, invalid(fmt.Sprintf("cwd must be an absolute path, not %q", cwd))
	}
	if !fspath.IsDir(cwd) {
		return folder{}, invalid("there is no folder " + cwd)
	}
	return folder{filepath.Clean(cwd), fspath.Real(cwd)}, nil
}

// forEditor returns an absolute path as the editor would write it, and whether it lies in the folder.
func (f folder) forEditor(path string) (_ string, inside bool) {
	for _, root := range []string{f.real, f.given} {
		if relative, ok := fspath.Below(root, path); ok {
			return filepath.Join(f.given, relative), true
		}
	}
	return path, false
}

// holds reports whether a session belongs in the folder. The oldest ones name none.
func (f folder) holds(header session.Header) bool {
	return header.CWD == "" || fspath.Real(header.CWD) == f.real
}

// sessionDirs returns where a folder's sessions are stored, and where all are.
func (s *server) sessionDirs(f folder) (own, all string, err error) {
	space, err := s.workspace(f.real)
	if err != nil {
		return "", "", err
	}
	defer space.Auth.Close()
	all, _ = space.SessionsRoot(s.Session.SessionDir)
	return space.SessionDir(s.Session.SessionDir), all, nil
}

// locate returns the file of a session. Unlike the command line, it takes no part of an id for the whole.
func (s *server) locate(id sdk.SessionId, f folder) (path string, header session.Header, err error) {
	own, all, err := s.sessionDirs(f)
	if err != nil {
		return "", header, err
	}
	for _, dir := range []string{own, all} {
		if path, err = session.Find(dir, string(id)); err != nil {
			continue
		}
		if header, err = session.ReadHeader(path); err != nil || header.ID == string(id) {
			return path, header, err
		}
	}
	return "", header, sdk.NewRequestError(codeNotFound, fmt.Sprintf("there is no stored session with the id %q", id), nil)
}

// storeOptions describes a new session in a folder.
func (s *server) storeOptions(f folder) (options session.Options, err error) {
	if options.CWD = f.real; !s.Session.Ephemeral {
		options.Dir, _, err = s.sessionDirs(f)
	}
	return options, err
}

// continuing opens a stored session. One that is open here is closed first,
// since the request may bring other MCP servers.
func (s *server) continuing(id sdk.SessionId) func(folder) (*session.Session, error) {
	return func(f folder) (*session.Session, error) {
		path, header, missing := s.locate(id, f)
		if missing == nil && !f.holds(header) {
			return nil, invalid("the session belongs to " + header.CWD + "; open it there, or fork it to continue here")
		}
		if t, err := s.thread(id); err == nil {
			if missing != nil {
				return s.unsaved(t, f, missing)
			}
			if err := s.drop(t); err != nil {
				return nil, err
			}
		}
		switch {
		case missing != nil:
			return nil, missing
		case s.Session.Ephemeral:
			return session.View(path)
		}
		if owner, live := sessionproc.Owner(s.life, path); live {
			owner.EndIfUnused(s.life) // It outlives its terminal, and the user would find no Tau to close.
		}
		if session.InUse(path) {
			return nil, fmt.Errorf("the session %s is open in another Tau; close it there, or fork it to continue here", id)
		}
		return session.Open(path)
	}
}

// unsaved continues a session that is open and has no file, because nothing has been said in it yet.
func (s *server) unsaved(t *thread, f folder, missing error) (*session.Session, error) {
	options, err := s.storeOptions(f)
	if options.ID = string(t.id); err != nil || f.real != t.folder.real {
		return nil, cmp.Or(err, missing)
	}
	store, err := t.session.Store().Copy(options)
	if err == nil {
		_ = s.drop(t) // It has no file that could fail to close.
	}
	return store, err
}

// copying makes a copy of a session, which may be open here or elsewhere, or belong to another folder.
func (s *server) copying(id sdk.SessionId) func(folder) (*session.Session, error) {
	return func(f folder) (*session.Session, error) {
		options, err := s.storeOptions(f)
		if err != nil {
			return nil, err
		}
		if t, err := s.thread(id); err == nil {
			return t.session.Store().Copy(options)
		}
		if options.ParentSession, _, err = s.locate(id, f); err != nil {
			return nil, err
		}
		original, err := session.View(options.ParentSession)
		if err != nil {
			return nil, err
		}
		defer original.Close()
		return original.Copy(options)
	}
}

// ListSessions lists the latest first. Its cursor is the number of sessions on the earlier pages.
func (s *server) ListSessions(ctx context.Context, r sdk.ListSessionsRequest) (page sdk.ListSessionsResponse, _ error) {
	start, err := strconv.ParseUint(*cmp.Or(r.Cursor, new("0")), 10, 31)
	if err != nil {
		return page, invalid("the cursor is none that Tau gave")
	}
	all, err := s.list(ctx, r.Cwd)
	page.Sessions = all[min(int(start), len(all)):]
	if len(page.Sessions) > sessionsPerPage {
		page.Sessions, page.NextCursor = page.Sessions[:sessionsPerPage], new(strconv.Itoa(int(start)+sessionsPerPage))
	}
	return page, failure(err)
}

func (s *server) list(ctx context.Context, cwd *string) (list []sdk.SessionInfo, err error) {
	var f folder
	if cwd != nil {
		if f, err = newFolder(*cwd); err != nil {
			return nil, err
		}
	}
	dir, all, err := s.sessionDirs(f)
	if err != nil {
		return nil, err
	} else if cwd == nil {
		dir = all
	}
	s.mu.Lock()
	known := s.listed
	s.mu.Unlock()
	infos, err := session.List(ctx, dir, known...)
	s.mu.Lock()
	s.listed = infos
	s.mu.Unlock()
	for _, info := range infos {
		if where := cmp.Or(f.given, info.Header.CWD); where != "" && !info.Subagent && (cwd == nil || f.holds(info.Header)) {
			list = append(list, sdk.SessionInfo{
				SessionId: sdk.SessionId(info.Header.ID), Cwd: where,
				Title: new(title(cmp.Or(info.Name, info.FirstMessage))), UpdatedAt: new(info.Modified.UTC().Format(time.RFC3339)),
			})
		}
	}
	return list, err
}

func title(words string) string { return text.Truncate(text.OneLine(words), maxTitle, "…") }
