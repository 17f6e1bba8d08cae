package live

import (
	"context"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/auth"
	"github.com/tau/tau/session"
)

// Run carries out a command of the table, and returns the session in which the
// user goes on. It returns early, with no result, once the command begins to wait
// for the user or a model; what comes of it then goes to every watcher.
func (l *Session) Run(ctx context.Context, c command.Command, argument string) (*Session, command.Result, error) {
	var result command.Result
	with := func(ui command.UI) Task {
		return func(ctx context.Context, s *app.Session) (err error) {
			result, err = c.Run(command.Env{Session: s, UI: ui}, ctx, argument)
			return err
		}
	}
	switch state := l.State(); {
	case c.ReadOnly:
		err := l.use(func(b *backing) error {
			s, err := b.session()
			if err != nil {
				return err
			}
			return with(&l.Dialogs)(ctx, s)
		})
		return l, result, err
	case c.Leaves && (!state.Held || state.Activity != ""):
		next, err := l.inCopy(ctx, with(&l.Dialogs))
		return next, result, err
	}
	listening, stopListening := context.WithCancel(ctx)
	defer stopListening()
	run, done := l.register(with(waitingUI{&l.Dialogs, stopListening})), make(chan error)
	go func() {
		err := run()
		select { // The channel has no buffer, so either the caller or the watchers get the outcome, never both.
		case done <- err:
		case <-listening.Done():
			if l.report(err); err == nil {
				l.Announce(result)
			}
			if result.Editor != "" {
				l.update(func(state *State) { state.editor = &result.Editor })
			}
		}
	}()
	select {
	case err := <-done:
		return l, result, err
	case <-listening.Done():
		return l, command.Result{}, nil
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
	lines := []string{result.Message}
	for _, section := range result.Report {
		for _, row := range section.Rows {
			lines = append(lines, row[0]+": "+row[1])
		}
	}
	l.Tell("info", strings.TrimSpace(strings.Join(lines, "\n")))
}

// inCopy runs a task that moves to a new session, and disturbs neither a run nor
// another process that has the file. The task gets a copy with extensions of its
// own, which hear of the move and can object. Until it has moved, the copy has no
// address at which it could be watched, so it asks its questions here.
func (l *Session) inCopy(ctx context.Context, move Task) (*Session, error) {
	s, err := l.copy()
	if err != nil {
		return nil, err
	}
	next := l.pool.open(&backing{running: s}, &l.Dialogs)
	defer context.AfterFunc(ctx, next.Abort)()
	if err := next.Do(ctx, move); err != nil {
		next.close()
		return nil, err
	}
	next.askAt.Store(&next.Dialogs)
	return l.pool.keep(next), nil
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
