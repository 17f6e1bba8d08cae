package terminal

import (
	"context"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/app/sessionproc"
	"github.com/tau/tau/internal/base/crash"
)

// hideTime bounds the wait for the screen's goroutine, which is held up for as long as an external editor is open.
const hideTime = 250 * time.Millisecond

// attachment follows terminals as they come to a session's own process and leave it.
// While there is none, everything goes on as usual but that the screen draws no frame.
type attachment struct {
	*ui
	// process is nil for a session that runs directly in its terminal.
	process *sessionproc.Self
}

func (a attachment) begin() error {
	if !a.process.InBackground() {
		a.composer.restoreDraft(a.look.Dir)
	}
	if a.process == nil {
		return nil
	}
	// In this order, a terminal that comes between the two is not missed.
	err := a.process.Listen(a)
	if !a.process.Attached() {
		a.screen.SetAway(true)
	}
	return err
}

// isAway reports whether no terminal shows the session.
func (a attachment) isAway() bool { return a.process != nil && !a.process.Attached() }

// frontend shares the session's questions with the pages that watch it. Extensions
// take a session that a page began for the mode rpc, since a page shows none of their components.
func (a attachment) frontend() harness.Frontend {
	frontend := harness.Frontend{Mode: "tui", Ask: a.askForExtension, AskTrust: a.startEnv().AskTrust, Shutdown: func() { crash.Go(a.quitWhenIdle) }}
	if shared := a.process.Live(); shared != nil {
		frontend.Ask = func(ctx context.Context, d harness.Dialog) (string, bool) {
			return shared.AskEverywhere(ctx, d, a.askForExtension)
		}
	}
	if a.process.Opening() != nil {
		frontend.Mode = "rpc"
	}
	return frontend
}

// startEnv is for the questions that a session asks by itself as it loads. Its user may be away, or on a page.
func (a attachment) startEnv() command.Env {
	env := a.env
	if env.UI = (callingUI{a.ui}); a.process.Live() != nil {
		env.UI = a.process.Live().Everywhere(env.UI)
	}
	return env
}

// callingUI says that the session waits while one of its questions is open.
type callingUI struct{ *ui }

func (c callingUI) Ask(ctx context.Context, q command.Question) (command.Answer, bool) {
	defer c.awaitUser("permission", q.Title)()
	return c.ui.Ask(ctx, q)
}

// Hide implements [sessionproc.View].
func (a attachment) Hide() {
	hidden := make(chan struct{})
	a.screen.Post(func() {
		a.screen.SetAway(true)
		a.screen.Reprint()
		close(hidden)
	})
	select {
	case <-hidden:
	case <-time.After(hideTime):
	}
}

// Show implements [sessionproc.View]. The terminal may be of another kind than the last.
func (a attachment) Show() {
	a.screen.Post(func() {
		if !a.process.Attached() {
			return
		}
		a.display.apply()
		a.screen.SetAway(false)
		a.tabStatus.showAgain()
		a.restoreDrafts()
	})
}

// sendFirst sends the messages of the command line.
func (a attachment) sendFirst(inputs []harness.Input) error {
	if a.process.InBackground() {
		return a.process.Begin(a.life, inputs...)
	}
	a.screen.Post(func() {
		for _, input := range inputs {
			input.Delivery = harness.FollowUp
			a.sender.send(input)
		}
		if a.process != nil {
			a.sender.inTurn(func(ctx context.Context) error { return a.process.Begin(ctx) })
		}
	})
	return nil
}

func (a attachment) detach(context.Context, string) error {
	if err := a.process.CanDetach(); err != nil {
		return err
	}
	a.screen.Post(func() {
		a.screen.Leave()
		a.process.Detach()
	})
	return nil
}

// suspend is Ctrl+Z. In a process of its own, the session goes on meanwhile.
func (a attachment) suspend() {
	if a.process == nil {
		a.report(a.screen.Suspend())
		return
	}
	a.screen.SetAway(true)
	a.process.Suspend()
}

// JoinIfLive sends the terminal to the process that has a session file live, and reports whether there is one.
func (u *ui) JoinIfLive(ctx context.Context, path string) bool {
	a := u.attachment
	other, live := sessionproc.Owner(ctx, path)
	if !live || a.process == nil {
		return false
	}
	a.screen.Post(func() {
		a.screen.Leave()
		a.process.SwitchTo(other)
	})
	return true
}
