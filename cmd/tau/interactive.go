package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/front/headless"
	"github.com/tau/tau/internal/front/terminal"
	"github.com/tau/tau/internal/front/terminal/extui"
	"github.com/tau/tau/internal/tui/term"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/workspace"
)

func runInteractive(ctx context.Context, a *arguments) error {
	lending := lendingTerminal{term.New(os.Stdin, os.Stdout)}
	options := terminal.Options{Terminal: lending, Mode: a.tuiMode, Theme: a.theme, Verbose: a.verbose, Flags: a.options.Flags, Process: self}
	if opening := self.Opening(); opening != nil {
		a.openForBrowser(opening)
	}
	if a.session.pick {
		if err := a.enterWorktree(ctx); err != nil {
			return err
		}
		path, err := pickSession(ctx, a.options.Options, options)
		if path == "" {
			return err
		}
		a.session = sessionChoice{open: path}
	}
	err := a.withSession(ctx, func(s *app.Session) error {
		if self != nil {
			self.Prepare(s, a.service())
			defer self.Closing()
		}
		options.Inputs = func() ([]harness.Input, error) { return a.inputs(ctx, s.Session) }
		options.OnSurface = func(surface *terminal.Surface) {
			s.ServeExtensions(func(conn *protocol.Conn) { extui.Attach(conn, s.Session, surface) })
		}
		err := terminal.Run(ctx, s, options)
		terminalLoan.until.Store(0) // the terminal is the shell's again, not lent
		s.Subscribe(warnAtExit)
		if _, missing := os.Stat(s.Store().Path()); missing == nil {
			fmt.Printf("\nContinue this session with: %s\n", text.OneLine(resumeCommand(s.Session, a.options.SessionDir)))
		}
		return err
	})
	if live, ok := errors.AsType[liveElsewhere](err); ok {
		return a.joinLive(ctx, live)
	}
	return err
}

// warnAtExit shows what a session says while it closes, when the screen is gone.
func warnAtExit(event harness.Event) {
	if warning, ok := event.(*harness.Warning); ok {
		headless.Warn(os.Stderr, warning.Message)
	}
}

// pickSession runs before the real session exists, since the choice decides its folder, and so its extensions.
func pickSession(ctx context.Context, sessionOptions harness.Options, options terminal.Options) (string, error) {
	s, err := harness.New(sessionOptions)
	if err != nil {
		return "", err
	}
	defer s.Close(ctx)
	return terminal.PickSession(ctx, app.Wrap(s), options)
}

func resumeCommand(s *harness.Session, dirFlag string) string {
	if here, _ := workspace.Abs("."); here == s.Dir() && dirFlag == "" && filepath.Dir(s.Store().Path()) == s.SessionDir() {
		return "tau --session " + s.Store().Header().ID
	}
	return "tau --session " + proc.Quote(s.Store().Path())
}
