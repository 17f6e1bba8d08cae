package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/crash"
	"github.com/tau/tau/internal/interactive/dialog"
	"github.com/tau/tau/internal/interactive/look"
	"github.com/tau/tau/internal/interactive/picker"
	"github.com/tau/tau/session"
)

// PickSession asks for a stored session and returns its file. If the session's
// folder is gone, the user may take a copy that continues in this one.
func (e *Env) PickSession(ctx context.Context) (path string, err error) {
	ctx, stopListing := context.WithCancel(ctx)
	defer stopListing()
	source := picker.SessionSource{
		List:    e.listSessions,
		Current: e.Session.Store().Path(),
		RenameCurrent: func(name string) error {
			crash.Go(func() { e.Session.SetName(context.WithoutCancel(ctx), name) }) // it waits for extensions
			return nil
		},
	}
	path, ok := dialog.Ask(ctx, e.Dialogs, func(done dialog.Done[string]) dialog.Dialog {
		return picker.Sessions(ctx, e.Look, source, done)
	})
	if !ok {
		return "", harness.ErrCancelled
	}
	header, err := session.ReadHeader(path)
	if err != nil || hasFolder(header) {
		return path, err
	}
	return e.copyHere(ctx, path, header)
}

func (e *Env) listSessions(ctx context.Context, everywhere bool, page func([]session.Info)) error {
	dir := e.Session.SessionDir()
	root, _ := backstage.Workspace(e.Session).SessionsRoot("")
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

func hasFolder(header session.Header) bool {
	info, err := os.Stat(header.CWD)
	return header.CWD == "" || err == nil && info.IsDir()
}

func (e *Env) copyHere(ctx context.Context, path string, header session.Header) (string, error) {
	intro := fmt.Sprintf("It ran in %s, which no longer exists.", look.HomePath(header.CWD))
	agreed, _ := choose(ctx, e, "The session's folder is gone", intro,
		dialog.Option[bool]{Label: "Continue in a copy, in this folder", Value: true}, dialog.Option[bool]{Label: "Cancel"})
	if !agreed {
		return "", harness.ErrCancelled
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

func (e *Env) resume(ctx context.Context, _ string) error {
	path, err := e.PickSession(ctx)
	if err != nil {
		return err
	}
	if err = e.Session.Switch(ctx, path); err == nil {
		e.say("Resumed the session.")
	}
	return err
}

// importSession continues in a copy, so that the file that the user named never changes.
func (e *Env) importSession(ctx context.Context, argument string) error {
	if argument == "" {
		return errors.New("name the session's file, as in /import session.jsonl")
	}
	path := e.path(argument)
	header, err := session.ReadHeader(path)
	if err != nil {
		return err
	}
	var imported string
	if hasFolder(header) {
		options := session.Options{Dir: e.Session.SessionDir(), ID: header.ID}
		if _, err := session.Find(options.Dir, header.ID); err == nil {
			options.ID = "" // taken
		}
		imported, err = copySession(path, options)
	} else {
		imported, err = e.copyHere(ctx, path, header)
	}
	if err != nil {
		return err
	}
	if err = e.Session.Switch(ctx, imported); err == nil {
		e.say("Imported the session from %s", look.HomePath(path))
	}
	return err
}
