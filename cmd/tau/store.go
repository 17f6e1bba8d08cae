package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/export"
	"github.com/tau/tau/internal/front/headless"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/internal/workspace/auth"
	"github.com/tau/tau/session"
)

// sessionChoice is what the flags say about the stored session to use.
type sessionChoice struct {
	latest, pick   bool
	open, id, fork string
}

func (c sessionChoice) check(ephemeral bool) error {
	existing := c.latest || c.pick || c.open != ""
	switch {
	case c.fork != "" && (existing || ephemeral):
		return errors.New("--fork does not go with --session, --continue, --resume or --no-session")
	case c.id != "" && existing:
		return errors.New("--session-id does not go with --session, --continue or --resume")
	}
	return nil
}

// openStore returns the chosen session, or nil for an ordinary new one. One
// of another folder is copied into this one if mayFork agrees. One that
// is to be written to is first shown to mayOpen.
func (c sessionChoice) openStore(options harness.Options, mayFork func(path, why string) error, mayOpen func(path string) error) (*session.Session, error) {
	if !c.latest && c.open == "" && c.id == "" && c.fork == "" {
		return nil, nil
	}
	space, err := workspace.Open(workspace.Options{Dir: options.Dir, Trust: options.Trust})
	if err != nil {
		return nil, err
	}
	fresh := session.Options{CWD: space.Dir, ID: c.id}
	if !options.Ephemeral {
		fresh.Dir = space.SessionDir(options.SessionDir)
	}
	path, err := c.find(space, options.SessionDir)
	if err != nil {
		return nil, err
	}
	if c.fork != "" {
		return copySession(path, fresh)
	}
	if path == "" {
		return session.New(fresh)
	}
	if options.Ephemeral {
		return session.View(path)
	}
	why := c.foreign(path, space.Dir)
	if why == "" || self != nil { // A live session can be joined from any folder.
		if err := mayOpen(path); err != nil {
			return nil, err
		}
	}
	if why != "" {
		if err := mayFork(path, why); err != nil {
			return nil, err
		}
		return copySession(path, fresh)
	}
	store, err := session.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		fresh.File = path
		return session.New(fresh)
	}
	return store, err
}

// foreign says why a session is not simply continued, if it is not. An id does
// not show its folder, so the tools would work where the user does not expect.
func (c sessionChoice) foreign(path, dir string) string {
	header, err := session.ReadHeader(path)
	if c.open == "" || err != nil || header.CWD == "" || header.CWD == dir {
		return ""
	}
	there, err := os.Stat(header.CWD)
	here, _ := os.Stat(dir) // SameFile takes nil
	switch {
	case err != nil:
		return "the session's folder " + header.CWD + " is gone"
	case isPath(c.open) || os.SameFile(here, there):
		return ""
	}
	return "the session belongs to " + header.CWD + ", where --session " + proc.Quote(path) + " continues it"
}

// askToFork returns a function that fails unless the user wants a copy of a foreign session.
func (a *arguments) askToFork(ctx context.Context) func(path, why string) error {
	return func(path, why string) error {
		advice := "to continue in a copy, in this folder, use --fork " + proc.Quote(path)
		if a.background { // Nobody is there to answer, and only the error reaches whoever started it.
			return errors.New(why + "; " + advice)
		}
		headless.Warn(os.Stderr, why)
		// A piped answer counts only for an id, as in Pi: with a path, it is the message.
		if a.mode != "rpc" && (isTerminal(os.Stdin) || !isPath(a.session.open)) {
			answer, _ := newTerminalUI(false).Ask(ctx, auth.Prompt{Message: "Continue in a copy, in this folder? [y/N]"}) // no answer is no
			if strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes") {
				return nil
			}
		}
		return errors.New(advice)
	}
}

func isPath(name string) bool {
	return strings.ContainsAny(name, `/\`) || strings.HasSuffix(name, ".jsonl")
}

// find returns the file that the choice starts from, or "" if there is none yet.
func (c sessionChoice) find(space *workspace.Workspace, dirFlag string) (string, error) {
	dir := space.SessionDir(dirFlag)
	name := cmp.Or(c.fork, c.open)
	switch {
	case c.latest:
		return session.Latest(dir, space.Dir)
	case name == "":
		return findExact(dir, c.id), nil
	case c.id != "" && findExact(dir, c.id) != "":
		return "", fmt.Errorf("there already is a session with the id %s", c.id)
	case isPath(name):
		return space.Path(name), nil
	}
	path, err := session.Find(dir, name)
	if errors.Is(err, session.ErrNotFound) {
		root, _ := space.SessionsRoot(dirFlag)
		return session.Find(root, name)
	}
	return path, err
}

func findExact(dir, id string) string {
	path, err := session.Find(dir, id)
	if err != nil {
		return ""
	}
	if header, err := session.ReadHeader(path); err != nil || header.ID != id {
		return ""
	}
	return path
}

func copySession(path string, options session.Options) (*session.Session, error) {
	source, err := viewSession(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	options.ParentSession = path
	return source.Copy(options)
}

// viewSession opens a session to read it, and tells the user of any damage.
func viewSession(path string) (*session.Session, error) {
	view, err := session.View(path)
	if err != nil {
		return nil, err
	}
	for _, notice := range view.Notices() {
		headless.Warn(os.Stderr, notice)
	}
	return view, nil
}

// viewNamed opens the session that a path or an id names.
func (a *arguments) viewNamed(name string) (*session.Session, error) {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return viewSession(name)
	}
	space, err := workspace.Open(workspace.Options{Trust: a.options.Trust})
	if err != nil {
		return nil, err
	}
	path, err := sessionChoice{open: name}.find(space, a.options.SessionDir)
	if err != nil {
		return nil, err
	}
	return viewSession(path)
}

func exportSession(a *arguments) error {
	source, err := a.viewNamed(a.export)
	if err != nil {
		return err
	}
	defer source.Close()
	var target string
	if len(a.words) > 0 {
		target = a.words[0].text
	}
	written, err := export.HTMLFile(source, target)
	if err == nil {
		fmt.Println("Exported to", written)
	}
	return err
}
