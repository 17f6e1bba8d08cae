package command

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/session"
)

// A Joiner is a [UI] that can take its user to a session which is live in another process.
type Joiner interface {
	// JoinIfLive reports whether the session in a file is one.
	JoinIfLive(ctx context.Context, path string) bool
}

func (e Env) resume(ctx context.Context, path string) (_ Result, err error) {
	if path == "" {
		if path, err = e.PickSession(ctx); err != nil {
			return Result{}, err
		}
	}
	if joiner, ok := e.UI.(Joiner); ok && joiner.JoinIfLive(ctx, path) {
		return Result{}, nil
	}
	return say("Resumed the session."), e.Session.Switch(ctx, path)
}

// PickSession asks for a stored session and returns its file. If the session's
// folder is gone, the user may take a copy that continues in this one.
func (e Env) PickSession(ctx context.Context) (path string, err error) {
	chosen, err := e.ask(ctx, Question{Title: "Resume a session", Topic: TopicSession, Choices: func(yield func(Choice) bool) {
		var all []session.Info
		if err := e.ListSessions(ctx, false, func(page []session.Info) { all = append(all, page...) }); err != nil {
			e.UI.Tell("error", err.Error())
		}
		choices(all, func(info session.Info) Choice {
			return Choice{Value: info.Path, Label: cmp.Or(info.Name, info.FirstMessage)}
		})(yield)
	}})
	if err != nil {
		return "", err
	}
	header, err := session.ReadHeader(chosen.Value)
	if err != nil || hasFolder(header) {
		return chosen.Value, err
	}
	return e.copyHere(ctx, chosen.Value, header)
}

// ListSessions reports the sessions of this folder or of all, a page at a time.
func (e Env) ListSessions(ctx context.Context, everywhere bool, page func([]session.Info)) error {
	dir := e.Session.SessionDir()
	root, _ := e.Session.Workspace().SessionsRoot("")
	sharesFolder := dir != session.ProjectDir(root, e.Session.Dir())
	if everywhere && !sharesFolder {
		dir = root
	}
	for infos, err := range session.ListPages(ctx, dir) {
		if err != nil {
			return err
		}
		if sharesFolder && !everywhere {
			infos = slices.DeleteFunc(infos, func(info session.Info) bool { return info.Header.CWD != e.Session.Dir() })
		}
		page(infos)
	}
	return nil
}

func hasFolder(header session.Header) bool { return header.CWD == "" || fspath.IsDir(header.CWD) }

func (e Env) copyHere(ctx context.Context, path string, header session.Header) (string, error) {
	chosen, err := e.ask(ctx, Question{
		Title: "The session's folder is gone", Text: "It ran in " + shortPath(header.CWD) + ", which no longer exists.",
		Choices: slices.Values([]Choice{{"copy", "Continue in a copy, in this folder", ""}, {"cancel", "Cancel", ""}}),
	})
	if chosen.Value != "copy" {
		return "", cmp.Or(err, harness.ErrCancelled)
	}
	return copySession(path, session.Options{CWD: e.Session.Dir(), Dir: e.Session.SessionDir()})
}

// copySession stores a copy of a session, with all its branches, and returns the copy's file.
func copySession(path string, options session.Options) (string, error) {
	original, err := session.View(path)
	if err != nil {
		return "", err
	}
	defer original.Close()
	duplicate, err := original.Copy(options)
	if err != nil {
		return "", err
	}
	return duplicate.Path(), duplicate.Close()
}

// importSession continues in a copy, so that the file that the user named never changes.
func (e Env) importSession(ctx context.Context, argument string) (Result, error) {
	if argument == "" {
		return Result{}, errors.New("name the session's file, as in /import session.jsonl")
	}
	path := e.path(argument)
	header, err := session.ReadHeader(path)
	if err != nil {
		return Result{}, err
	}
	var imported string
	if hasFolder(header) {
		options := session.Options{Dir: e.Session.SessionDir(), ID: header.ID}
		if _, err := session.Find(options.Dir, header.ID); err == nil {
			options.ID = "" // The id is taken.
		}
		imported, err = copySession(path, options)
	} else {
		imported, err = e.copyHere(ctx, path, header)
	}
	if err != nil {
		return Result{}, err
	}
	return say("Imported the session from %s", shortPath(path)), e.Session.Switch(ctx, imported)
}
