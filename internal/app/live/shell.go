package live

import (
	"cmp"
	"context"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/session"
)

// maxShellOutput is how much of a running command's latest output shows, in bytes.
const maxShellOutput = 16 << 10

// Shell is a command of the user's that is not stored yet. Either it still runs,
// or it has ended during a run, which stores it when the turn is over.
type Shell struct {
	*ai.BashMessage
	Done bool

	owner *string // tells it from other runs of the same command
	after int     // how many entries there were when it began
}

// Shells returns the user's commands that are not among the entries.
func (s State) Shells(entries []*session.Entry) []Shell {
	return slices.DeleteFunc(slices.Clone(s.shells), func(shell Shell) bool {
		return shell.Done && slices.ContainsFunc(entries[min(shell.after, len(entries)):], shell.isStoredAs)
	})
}

func (shell Shell) isStoredAs(e *session.Entry) bool {
	if e.Role() != shell.Role() {
		return false
	}
	stored, ok := e.Message().(*ai.BashMessage)
	return ok && stored.Timestamp == shell.Timestamp && stored.Command == shell.Command
}

// setShell adds or replaces a command or, if it has no message, removes it.
func (s *State) setShell(shell Shell) {
	s.shells = slices.Clone(s.shells)
	switch i := slices.IndexFunc(s.shells, func(other Shell) bool { return other.owner == shell.owner }); {
	case i < 0:
		s.shells = append(s.shells, shell)
	case shell.BashMessage == nil:
		s.shells = slices.Delete(s.shells, i, i+1)
	default:
		s.shells[i] = shell
	}
}

// Shell starts a command of the user's, whose output shows as it comes.
func (l *Session) Shell(script string, hidden bool) error {
	return l.Go(func(ctx context.Context, s *app.Session) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var view ShellView = noShellView{}
		if l.terminal != nil {
			view = cmp.Or(l.terminal.ShowShell(script, hidden, cancel), view)
		}
		record, err := l.showBash(ctx, s, script, hidden, view.Write)
		view.Finish(record, ctx.Err() != nil)
		return err
	})
}

type noShellView struct{}

func (noShellView) Write(string)                 {}
func (noShellView) Finish(*ai.BashMessage, bool) {}

// Bash is [harness.Session.Bash] for a terminal. The watchers see the command too, and can stop it.
func (l *Session) Bash(ctx context.Context, script string, hidden bool, onOutput func(string)) (record *ai.BashMessage, err error) {
	err = l.register(func(task context.Context, s *app.Session) (err error) {
		task, cancel := context.WithCancel(task)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		record, err = l.showBash(task, s, script, hidden, onOutput)
		return err
	})()
	return record, err
}

func (l *Session) showBash(ctx context.Context, s *app.Session, script string, hidden bool, onOutput func(string)) (*ai.BashMessage, error) {
	var output string
	shell := Shell{owner: &output, after: len(s.Store().Entries())}
	show := func(more string) {
		l.update(func(state *State) {
			output += more
			output = output[max(0, len(output)-maxShellOutput):]
			shell.BashMessage = &ai.BashMessage{Command: script, Output: output, ExcludeFromContext: hidden}
			state.setShell(shell)
		})
	}
	show("")
	record, err := s.Bash(ctx, script, hidden, func(more string) { show(more); onOutput(more) })
	l.update(func(state *State) {
		if shell.BashMessage, shell.Done = record, true; !s.Running() {
			shell.BashMessage = nil
		}
		state.setShell(shell)
	})
	return record, err
}
