package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/workspace/auth"
	"github.com/tau/tau/session"
)

// Action is a command with its arguments.
type Action func(context.Context, command.Env) (command.Result, error)

// Run carries out a command of the table, and returns the session in which the user
// goes on. It returns early, with no result, once the command or an extension begins
// to wait for the user or a model; what comes of it then goes to every watcher.
func (l *Session) Run(ctx context.Context, c command.Command, argument string) (_ *Session, result command.Result, err error) {
	act := func(ctx context.Context, env command.Env) (command.Result, error) { return c.Run(env, ctx, argument) }
	switch state := l.State(); {
	case c.ReadOnly:
		err = l.use(func(b *backing) error {
			s, err := b.session()
			if err == nil {
				result, err = act(ctx, command.Env{Session: s, UI: &l.Dialogs})
			}
			return err
		})
		return l, result, err
	case c.Leaves && len(l.pool.ConfinedBy) > 0:
		return l, result, fmt.Errorf("the new session would run without %s; use /%s in a terminal, after tau attach", strings.Join(l.pool.ConfinedBy, " "), c.Name)
	case c.Leaves && (!state.Held || state.Activity != "" || l.hasQueue() || l.inTerminal()):
		return l.runInCopy(ctx, act)
	}
	result, err = l.runUntilItWaits(ctx, act)
	return l, result, err
}

func (l *Session) hasQueue() bool {
	s := l.backing.Load().running
	return s != nil && !command.DraftOf(s.Queued()).IsEmpty()
}

// Finish carries out an action to its end. If it fails, or the caller has gone by then, its draft goes to the watchers.
func (l *Session) Finish(ctx context.Context, act Action) (result command.Result, err error) {
	err = l.Do(ctx, func(ctx context.Context, s *app.Session) (err error) {
		result, err = act(ctx, command.Env{Session: s, UI: &l.Dialogs})
		return err
	})
	if err != nil || ctx.Err() != nil {
		l.HandBack(result.Draft())
	}
	return result, err
}

func (l *Session) runUntilItWaits(ctx context.Context, act Action) (command.Result, error) {
	listening, stopListening := context.WithCancel(ctx)
	defer stopListening()
	var result command.Result
	ui, asked := command.UI(waitingUI{&l.Dialogs, stopListening}), l.Questions()
	if from := l.origin.Load(); from != nil {
		ui = from.dialogs // The caller must stay until there is a new session to go to.
	}
	run, done := l.register(func(ctx context.Context, s *app.Session) (err error) {
		result, err = act(ctx, command.Env{Session: s, UI: ui})
		return err
	}), make(chan error)
	go func() {
		err := run()
		select { // The channel has no buffer, so either the caller or the watchers get the outcome, never both.
		case done <- err:
		case <-listening.Done():
			if l.report(err); err == nil {
				l.Announce(result)
			}
			if err == nil || l.origin.Load() == nil { // A copy that did not move has nothing of the user's.
				l.HandBack(result.Draft())
			}
		}
	}()
	for {
		changed := l.Changed()
		if slices.ContainsFunc(l.Questions(), func(q *Question) bool { return !slices.Contains(asked, q) }) {
			return command.Result{}, nil
		}
		select {
		case <-changed:
		case err := <-done:
			return result, err
		case <-listening.Done():
			return command.Result{}, nil
		}
	}
}

// waitingUI calls waits when a command begins to wait.
type waitingUI struct {
	command.UI
	waits func()
}

func (ui waitingUI) Ask(ctx context.Context, q command.Question) (command.Answer, bool) {
	ui.waits()
	return ui.UI.Ask(ctx, q)
}

func (ui waitingUI) Busy(ctx context.Context, label string) (context.Context, func()) {
	ui.waits()
	return ui.UI.Busy(ctx, label)
}

func (ui waitingUI) SignIn(ctx context.Context, name string) (context.Context, auth.UI, func()) {
	ui.waits()
	return ui.UI.SignIn(ctx, name)
}

// Announce shows what a command did as a notice.
func (l *Session) Announce(result command.Result) {
	l.show(Notice{Level: "info", Text: result.Message, Report: result.Report})
}

// origin is the session that a copy was made of.
type origin struct {
	path    string
	dialogs *Dialogs
}

// asker returns where the session's questions go. Until a copy has moved, it has
// no address at which it could be watched, so it asks at its origin.
func (l *Session) asker() *Dialogs {
	if from := l.origin.Load(); from != nil && from.path == l.Path() {
		return from.dialogs
	}
	return &l.Dialogs
}

// runInCopy runs an action that moves to a new session, and disturbs neither a run,
// a queue nor another process that has the file. The action gets a copy with
// extensions of its own, which hear of the move and can object.
func (l *Session) runInCopy(ctx context.Context, move Action) (*Session, command.Result, error) {
	s, err := l.copy()
	if err != nil {
		return nil, command.Result{}, err
	}
	from := &origin{l.Path(), &l.Dialogs}
	next := l.pool.open(&backing{running: s}, from)
	result, err := next.runUntilItWaits(ctx, move)
	if err != nil || next.Path() == from.path {
		next.close()
		return nil, command.Result{}, cmp.Or(err, harness.ErrCancelled)
	}
	next.origin.Store(nil)
	if l.pool.keep(next); l.pool.OwnProcesses {
		next.moveOutWhenIdle()
	}
	return next, result, nil
}

// copy returns a session that has not started, over a view of the file. What it stores stays in memory.
func (l *Session) copy() (*app.Session, error) {
	if l.State().Held && !l.Saved() {
		return nil, harness.ErrBusy
	}
	view, err := session.View(l.Path())
	if err != nil {
		return nil, err
	}
	return l.pool.newSession(view, l.Dir())
}
