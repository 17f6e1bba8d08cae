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
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/builtin/permissiongate"
	"github.com/tau/tau/internal/builtin/until"
	"github.com/tau/tau/internal/headless"
	"github.com/tau/tau/internal/jsonx"
	"github.com/tau/tau/internal/lockfile"
	"github.com/tau/tau/internal/rpc"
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
	case a.mode != "json" && a.mode != "rpc" && !a.print && isTerminal(os.Stdin) && isTerminal(os.Stdout):
		return runInteractive(ctx, a)
	case a.session.pick:
		return errors.New("--resume needs the terminal interface; name the session with --session, or use --continue")
	}
	return a.withSession(ctx, func(s *harness.Session) error {
		if a.mode == "rpc" {
			return serveRPC(ctx, a, s)
		}
		return headless.Run(ctx, s, headless.Options{
			JSON: a.mode == "json", Out: os.Stdout, Errors: os.Stderr, Terminal: isTerminal(os.Stdout),
			NeedsRun: a.options.Flags[until.Name] != "",
			Inputs:   func() ([]harness.Input, error) { return a.inputs(ctx, s) },
		})
	})
}

func serveRPC(ctx context.Context, a *arguments, s *harness.Session) error {
	return rpc.Serve(ctx, app.Wrap(s), rpc.Options{In: os.Stdin, Out: os.Stdout, Errors: os.Stderr, Started: func() error {
		messages, err := a.messages(s.Flags())
		if len(messages) > 0 {
			return errors.New("--mode rpc takes no message; send it in a prompt command")
		}
		return err
	}})
}

func isTerminal(file *os.File) bool { return term.IsTerminal(file.Fd()) }

// newSession makes the session that the arguments describe, with every
// extension that the program links. It is not started yet.
func (a *arguments) newSession(ctx context.Context) (*harness.Session, error) {
	options, err := a.sessionOptions()
	if err != nil {
		return nil, err
	}
	if options.Store, err = a.session.openStore(options, a.askToFork(ctx)); err != nil {
		return nil, err
	}
	s, err := harness.New(options)
	if err == nil && a.name != nil {
		s.SetName(ctx, *a.name)
	}
	return s, err
}

// sessionOptions returns the options for one session, without a store. Each call gives new extensions.
func (a *arguments) sessionOptions() (harness.Options, error) {
	// Other programs look for Pi's markers to know that an agent started them.
	os.Setenv("AI_AGENT", "pi")
	os.Setenv("PI_CODING_AGENT", "true")
	if a.offline {
		os.Setenv("PI_OFFLINE", "1")
	}
	os.Setenv("TAU_INHERITED_ARGS", string(jsonx.Must(a.inherited())))
	applyNetwork()
	a.takeInheritedKey()
	options := a.options
	// Packages come first, since they hold extensions. The sandbox comes before
	// any code that may build variants of the built-in tools.
	for _, linked := range []func(*arguments) ([]harness.Extension, error){debugExtensions, packageExtensions, sandboxExtensions, scriptExtensions, mcpExtensions} {
		extensions, err := linked(a)
		if err != nil {
			return options, err
		}
		options.Extensions = append(options.Extensions, extensions...)
	}
	// The gate comes after every extension that may rewrite a command.
	options.Extensions = append(options.Extensions, harness.ExtensionFunc(permissiongate.Load))
	options.Extensions = append(options.Extensions, until.New(options.Flags[until.Name]))
	if !a.looking {
		options.Extensions = append(options.Extensions, lockfile.Watch())
	}
	return options, nil
}

// takeInheritedKey takes the key that a parent agent passed, and keeps it from the programs that this one starts.
func (a *arguments) takeInheritedKey() {
	const variable = "TAU_API_KEY"
	if a.options.APIKey == "" && a.options.Model != "" {
		a.options.APIKey = os.Getenv(variable)
	}
	os.Unsetenv(variable)
}

// inherited returns the options that an agent which this one starts needs in
// order to have the same gates, and to run its tools in the same place.
func (a *arguments) inherited() []string {
	var args []string
	for _, source := range absoluteSources(a.options.Resources.Extensions) {
		args = append(args, "--extension="+source)
	}
	if a.options.Resources.NoExtensions {
		args = append(args, "--no-extensions")
	}
	if a.noMCP {
		args = append(args, "--no-mcp")
	}
	for _, name := range []string{"ssh", "docker"} {
		if value, given := a.options.Flags[name]; given {
			args = append(args, "--"+name+"="+value)
		}
	}
	return args
}

// withSession makes the session, lets use have it, and closes it.
func (a *arguments) withSession(ctx context.Context, use func(*harness.Session) error) error {
	s, err := a.newSession(ctx)
	if err != nil {
		return err
	}
	if err = use(s); errors.Is(err, harness.ErrNoModel) {
		for _, reason := range backstage.Workspace(s).Auth.Unready() {
			headless.Warn(os.Stderr, reason)
		}
	}
	return errors.Join(err, closeSession(ctx, s))
}

func closeSession(ctx context.Context, s *harness.Session) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTime)
	defer cancel()
	return s.Close(ctx)
}

// withoutStoring gives use a session that has its extensions loaded and leaves no file.
func (a *arguments) withoutStoring(ctx context.Context, use func(*arguments, *harness.Session) error) error {
	a.options.Ephemeral, a.session, a.noMCP = true, sessionChoice{}, true
	return a.withSession(ctx, func(s *harness.Session) error {
		backstage.Of(s).SetVisit(backstage.VisitNone)
		if err := headless.Start(ctx, s, harness.Frontend{}, os.Stderr); err != nil {
			headless.Warn(os.Stderr, err.Error()) // what can be shown is still of use
		}
		return use(a, s)
	})
}
