package live

// This file is about a session in a process of its own. The terminal front end starts and
// closes that session, and shares it with the pages that tau web passes on.

import (
	"bytes"
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/base/atomicfile"
)

// A Terminal is the front end that a shared session belongs to. Any goroutine may call its methods.
type Terminal interface {
	// Attached reports whether anyone can see it.
	Attached() bool
	// ShowShell begins to show a watcher's command, which cancel stops. It returns nil once the terminal has ended.
	ShowShell(script string, hidden bool, cancel func()) ShellView
}

// A ShellView shows a command in a terminal.
type ShellView interface {
	Write(output string)
	// Finish gets no record for a command that did not run.
	Finish(record *ai.BashMessage, cancelled bool)
}

// Share adds a session that has not started. The terminal must start it, say
// so with [Session.Started], and close it. It stays in the pool until then.
func (p *Pool) Share(s *app.Session, terminal Terminal) *Session {
	l := &Session{
		pool: p, terminal: terminal, state: State{Held: true}, started: make(chan struct{}),
		tasks: map[*context.CancelFunc]bool{}, watchers: 1,
	}
	l.backing.Store(&backing{running: s})
	s.Subscribe(func(event harness.Event) {
		if reset, ok := event.(*harness.Reset); ok && reset.Reason == "resume" {
			l.recoverUnsent()
		}
		l.observe(s, event)
	})
	l.recoverUnsent()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sessions = append(p.sessions, l)
	return l
}

// Started lets the watchers' tasks go ahead in a shared session.
func (l *Session) Started() { close(l.started) }

// HasTasks reports whether a command of the user's is under way, in the shell or from a watcher.
func (l *Session) HasTasks() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.tasks) > 0
}

// runsWatchersCommand reports whether a task other than a shell command is under way. Only watchers start those.
func (l *Session) runsWatchersCommand() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	others := len(l.tasks)
	for _, shell := range l.state.shells {
		if !shell.Done {
			others--
		}
	}
	return others > 0
}

// Took reports whether text for the editor has become a draft, and so is not the terminal's
// to show. It has if no terminal was there, or a page's command such as /undo gave it.
func (l *Session) Took(e *harness.EditorText) bool {
	_, taken := l.taken.LoadAndDelete(e)
	return taken
}

// inTerminal reports whether a terminal shows the session.
func (l *Session) inTerminal() bool { return l.terminal != nil && l.terminal.Attached() }

// storesNothing reports whether the session was started with --no-session.
func (l *Session) storesNothing() bool {
	return l.terminal != nil && l.backing.Load().store().Path() == ""
}

// AskEverywhere puts an extension's question to the watchers and, through ask, to the terminal.
func (l *Session) AskEverywhere(ctx context.Context, dialog harness.Dialog, ask func(context.Context, harness.Dialog) (string, bool)) (string, bool) {
	return firstAnswer(ctx, dialog, ask, l.frontend(l.backing.Load().running).Ask)
}

// Everywhere returns the terminal's UI, but with its questions also put to the watchers.
func (l *Session) Everywhere(terminal command.UI) command.UI { return everywhere{terminal, &l.Dialogs} }

type everywhere struct {
	command.UI
	watchers *Dialogs
}

func (ui everywhere) Ask(ctx context.Context, q command.Question) (command.Answer, bool) {
	return firstAnswer(ctx, q, ui.UI.Ask, ui.watchers.Ask)
}

// firstAnswer asks in several places, and withdraws the question from the others when one has
// an answer. A dismissal is an answer too. It returns only when the question is gone from all.
func firstAnswer[Q, A any](ctx context.Context, question Q, places ...func(context.Context, Q) (A, bool)) (A, bool) {
	type reply struct {
		answer A
		ok     bool
	}
	ctx, withdraw := context.WithCancel(ctx)
	replies := make(chan reply)
	for _, ask := range places {
		go func() {
			answer, ok := ask(ctx, question)
			replies <- reply{answer, ok}
		}()
	}
	first := <-replies
	withdraw()
	for range len(places) - 1 {
		<-replies
	}
	return first.answer, first.ok
}

// TellUntil shows a notice until the returned function is called.
func (d *Dialogs) TellUntil(level, text string) (end func()) {
	n := Notice{ID: rand.Text(), Level: level, Text: text}
	d.change(func() { d.notices = append(d.notices, n) })
	return func() { d.Dismiss(n.ID) }
}

// Guests returns the files of the sessions that run here beside a shared one; see [Session.moveOutWhenIdle].
func (p *Pool) Guests() (files []string) {
	for _, l := range p.Sessions() {
		if l.terminal == nil && l.State().Held {
			files = append(files, l.Path())
		}
	}
	return files
}

// guestPause is how often a fork that had to stay is looked at again.
const guestPause = 200 * time.Millisecond

// moveOutWhenIdle closes a fork that was made in a copy, so that it can go on in a process of its
// own. That is at once, unless an extension has a question about the fork. It stays for the answer.
func (l *Session) moveOutWhenIdle() {
	switch {
	case !slices.Contains(l.pool.Sessions(), l):
	case l.State().Activity != "" || len(l.Questions()) > 0:
		time.AfterFunc(guestPause, l.moveOutWhenIdle)
	case l.Saved() || l.saveUnspoken() == nil: // Without a file it could not be opened again.
		l.pool.Remove(l)
	}
}

// saveUnspoken writes the file of a session that has none, since nothing has been said in it.
func (l *Session) saveUnspoken() error {
	var lines bytes.Buffer
	if err := l.backing.Load().store().WriteBranch(&lines); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(l.Path()), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(l.Path(), lines.Bytes(), 0o600)
}
