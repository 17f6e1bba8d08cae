// Package terminal is Tau's terminal interface: a transcript above an editor.
//
// One goroutine, the screen's, owns every view. The session's events are posted
// to it in order, and whatever may wait, from a command to reading the git
// branch, runs on a goroutine of its own and posts its result.
package terminal

import (
	"cmp"
	"context"
	"errors"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/sessionproc"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/tui/screen"
	"github.com/tau/tau/internal/tui/term"
)

// Terminal is the part of [term.Terminal] that the interface uses.
type Terminal interface {
	screen.Terminal
	SetTitle(title string)
	SetProgress(active bool)
	SetStatus(status term.Status)
	Notify(message string)
	CellAspect() float64
}

// Options are what the command line says about the interface. Only Terminal is required.
type Options struct {
	Terminal Terminal
	// Mode and Theme override the settings of the same meaning.
	Mode, Theme string
	// Verbose shows the header whatever the settings say.
	Verbose bool
	// Flags are the options that are meant for extensions.
	Flags map[string]string
	// Inputs returns the first messages to send. It is called once the session has started.
	Inputs func() ([]harness.Input, error)
	// OnSurface is given what extensions can draw on, before the session starts.
	OnSurface func(*Surface)
	// Process is nil unless the session has a process of its own, whose pseudo-terminal Terminal then is.
	Process *sessionproc.Self
}

// Run starts the session and serves its user until they quit or ctx ends. The caller closes the session.
func Run(ctx context.Context, s *app.Session, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	u := newUI(ctx, s, options)
	defer s.Subscribe(newEventView(u).receive)()

	if options.OnSurface != nil && options.Process.Opening() == nil {
		options.OnSurface(&Surface{u})
	}
	var failure error
	s.ExpectStart()
	if err := u.attachment.begin(); err != nil {
		return err
	}
	crash.Go(func() {
		if err := u.start(options); err != nil && ctx.Err() == nil {
			u.screen.Post(func() { failure = err; u.screen.Quit() })
		}
	})
	err := u.screen.Run(ctx)
	return errors.Join(cmp.Or(failure, err), u.keepDraft())
}

func (u *ui) start(options Options) error {
	err := u.session.Start(u.life, u.attachment.frontend())
	close(u.started)
	if shared := u.attachment.process.Live(); shared != nil {
		shared.Started()
		if u.attachment.process.Opening() != nil { // An exit would take the reason with it.
			if err != nil {
				u.session.Show(&harness.Notice{Level: "error", Message: err.Error()})
			}
			return u.attachment.sendFirst(nil)
		}
	}
	if err != nil {
		return err
	}
	if err := u.attachment.startEnv().OfferFlags(u.life, options.Flags); err != nil {
		return err
	}
	var first []harness.Input
	if options.Inputs != nil {
		if first, err = options.Inputs(); err != nil {
			return err
		}
	}
	if err := u.attachment.startEnv().OfferCommands(u.life, first); err != nil {
		return err
	}
	if u.session.Model() == nil && !u.attachment.process.InBackground() {
		u.report(u.show(u.env.Welcome(u.life)))
	}
	return u.attachment.sendFirst(first)
}

func (u *ui) quitWhenIdle() {
	if u.session.Wait(u.life) == nil {
		u.screen.Post(u.screen.Quit)
	}
}

// PickSession shows only the list of stored sessions, and returns the file of
// the one chosen, or "" if none was. It uses s for its settings and does not start it.
func PickSession(ctx context.Context, s *app.Session, options Options) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	options.Mode = string(screen.Regular)
	u := newUI(ctx, s, options)
	u.screen.SetTranscript(screen.Blocks{})
	u.screen.SetDock(u.dialogs)
	u.screen.SetFocus(u.dialogs)

	var path string
	var failure error
	u.commands.start(func(ctx context.Context) error {
		picked, err := u.env.PickSession(ctx)
		u.screen.Post(func() { path, failure = picked, err; u.screen.Quit() })
		return nil
	})
	if err := u.screen.Run(ctx); err != nil || errors.Is(failure, harness.ErrCancelled) {
		return "", err
	}
	return path, failure
}
