// Package interactive is Tau's terminal interface: a transcript above an editor.
//
// One goroutine, the screen's, owns every view. The session's events are posted
// to it in order, and whatever may wait, from a command to reading the git
// branch, runs on a goroutine of its own and posts its result.
package interactive

import (
	"cmp"
	"context"
	"errors"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/crash"
	"github.com/tau/tau/internal/interactive/command"
	"github.com/tau/tau/internal/term"
	"github.com/tau/tau/internal/tui/screen"
)

// Terminal is the part of [term.Terminal] that the interface uses.
type Terminal interface {
	screen.Terminal
	SetTitle(title string)
	SetProgress(active bool)
	SetStatus(status term.Status)
	CellAspect() float64
}

// Options are what the command line says about the interface. Only Terminal is required.
type Options struct {
	Terminal Terminal
	// Mode and Theme override the settings of the same meaning.
	Mode, Theme string
	// Verbose shows the header whatever the settings say.
	Verbose bool
	// Inputs returns the first messages to send. It is called once the session has started.
	Inputs func() ([]harness.Input, error)
}

// Run starts the session and serves its user until they quit or ctx ends. The caller closes the session.
func Run(ctx context.Context, s *harness.Session, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	a := newApp(ctx, s, options)
	follower := newFollower(a)
	defer s.Subscribe(follower.receive)()

	var failure error
	backstage.Of(s).ExpectStart()
	crash.Go(func() {
		if err := a.start(options.Inputs); err != nil && ctx.Err() == nil {
			a.screen.Post(func() { failure = err; a.screen.Quit() })
		}
	})
	err := a.screen.Run(ctx)
	return cmp.Or(failure, err)
}

func (a *app) start(inputs func() ([]harness.Input, error)) error {
	err := a.session.Start(a.life, harness.Frontend{
		Mode: "tui", Ask: a.ask, AskTrust: a.commands.AskTrust, Surface: &Surface{a},
		Shutdown: func() { crash.Go(a.quitWhenIdle) },
	})
	close(a.started)
	if err != nil {
		return err
	}
	var first []harness.Input
	if inputs != nil {
		if first, err = inputs(); err != nil {
			return err
		}
	}
	if a.session.Model() == nil {
		a.report(a.commands.Welcome(a.life, ""))
	}
	a.screen.Post(func() {
		for _, input := range first {
			input.Delivery = harness.FollowUp
			a.outbox.send(input)
		}
	})
	return nil
}

func (a *app) quitWhenIdle() {
	if a.session.Wait(a.life) == nil {
		a.screen.Post(a.screen.Quit)
	}
}

// PickSession shows only the list of stored sessions, and returns the file of
// the one chosen, or "" if none was. It uses s for its settings and does not start it.
func PickSession(ctx context.Context, s *harness.Session, options Options) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	options.Mode = string(screen.Regular)
	a := newApp(ctx, s, options)
	a.screen.SetTranscript(screen.Blocks{})
	a.screen.SetDock(a.dialogs)
	a.screen.SetFocus(a.dialogs)

	var path string
	var failure error
	a.runner.run(func(e *command.Env, ctx context.Context, _ string) error {
		picked, err := e.PickSession(ctx)
		a.screen.Post(func() { path, failure = picked, err; a.screen.Quit() })
		return nil
	}, "")
	if err := a.screen.Run(ctx); err != nil || errors.Is(failure, harness.ErrCancelled) {
		return "", err
	}
	return path, failure
}
