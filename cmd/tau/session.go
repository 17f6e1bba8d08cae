package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/charmbracelet/x/term"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/ext/bundled/until"
	"github.com/tau/tau/internal/front/headless"
	"github.com/tau/tau/internal/front/rpc"
)

// closeTime is how long tools and extensions have to finish when Tau exits.
const closeTime = 10 * time.Second

// runSession is tau without a subcommand.
func runSession(ctx context.Context, argv []string) error {
	a, err := parseArguments(argv)
	switch {
	case err != nil:
		return err
	case a.version:
		fmt.Println(versionLine())
		return nil
	case a.export != "":
		return exportSession(a)
	case a.help:
		return a.withoutStoring(ctx, printHelp)
	case a.listModels != nil:
		return a.withoutStoring(ctx, listModels)
	case self != nil:
		return runInteractive(ctx, a)
	case a.background:
		return startInBackground(ctx, a, argv)
	case a.mode != "json" && a.mode != "rpc" && !a.print && isTerminal(os.Stdin) && isTerminal(os.Stdout):
		return startInTerminal(ctx, a)
	case a.session.pick:
		return errors.New("--resume needs the terminal interface; name the session with --session, or use --continue")
	}
	return a.withSession(ctx, func(s *app.Session) error {
		if a.mode == "rpc" {
			return serveRPC(ctx, a, s)
		}
		return headless.Run(ctx, s.Session, headless.Options{
			JSON: a.mode == "json", Out: os.Stdout, Errors: os.Stderr, Terminal: isTerminal(os.Stdout),
			NeedsRun: a.options.Flags[until.Name] != "",
			Inputs:   func() ([]harness.Input, error) { return a.inputs(ctx, s.Session) },
		})
	})
}

func serveRPC(ctx context.Context, a *arguments, s *app.Session) error {
	return rpc.Serve(ctx, s, rpc.Options{In: os.Stdin, Out: os.Stdout, Errors: os.Stderr, Started: func() error {
		messages, err := a.messages(s.Flags())
		if len(messages) > 0 {
			return errors.New("--mode rpc takes no message; send it in a prompt command")
		}
		return err
	}})
}

func isTerminal(file *os.File) bool { return term.IsTerminal(file.Fd()) }

// prepareProcess does what holds for every session of this process.
func (a *arguments) prepareProcess() {
	applyNetwork()
	a.takeInheritedKey()
}

// newSession makes the session that the arguments describe. It is not started yet.
func (a *arguments) newSession(ctx context.Context) (s *app.Session, err error) {
	a.prepareProcess()
	if err := a.enterWorktree(ctx); err != nil {
		return nil, err
	}
	options := a.options
	if options.Store, err = a.session.openStore(options.Options, a.askToFork(ctx), a.makeWay(ctx)); err != nil {
		return nil, err
	}
	if s, err = app.New(options); err == nil && a.name != nil {
		s.SetName(ctx, *a.name)
	}
	return s, err
}

// takeInheritedKey takes the key that a parent agent passed, and keeps it from the programs that this one starts.
func (a *arguments) takeInheritedKey() {
	const variable = "TAU_API_KEY"
	if a.options.APIKey == "" && a.options.Model != "" {
		a.options.APIKey = os.Getenv(variable)
	}
	os.Unsetenv(variable)
}

// withSession makes the session, lets use have it, and closes it.
func (a *arguments) withSession(ctx context.Context, use func(*app.Session) error) error {
	s, err := a.newSession(ctx)
	if err != nil {
		return err
	}
	if err = use(s); errors.Is(err, harness.ErrNoModel) {
		for _, reason := range s.Workspace().Auth.Unready() {
			headless.Warn(os.Stderr, reason)
		}
	}
	err = errors.Join(err, closeSession(ctx, s))
	if a.options.Purpose == app.ToRun {
		adviseOnWorktree(ctx, s.Dir())
	}
	return err
}

func closeSession(ctx context.Context, s *app.Session) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTime)
	defer cancel()
	return s.Close(ctx)
}

// withoutStoring gives use a session that has its extensions loaded and leaves no file.
func (a *arguments) withoutStoring(ctx context.Context, use func(*arguments, *harness.Session) error) error {
	a.options.Purpose, a.options.Ephemeral, a.options.NoMCP, a.session = app.ToList, true, true, sessionChoice{}
	return a.withSession(ctx, func(s *app.Session) error {
		if err := headless.Start(ctx, s.Session, harness.Frontend{}, os.Stderr); err != nil {
			headless.Warn(os.Stderr, err.Error()) // what can be shown is still of use
		}
		return use(a, s.Session)
	})
}
