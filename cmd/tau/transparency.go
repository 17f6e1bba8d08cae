package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/audit/inspect"
	"github.com/tau/tau/internal/audit/pin"
	"github.com/tau/tau/internal/audit/replay"
	"github.com/tau/tau/internal/front/headless"
	"github.com/tau/tau/internal/tui/text"
)

func transparencyCommands() []command {
	return []command{
		{name: "context", summary: "Show the next request, part by part, without sending it", run: runContext, usage: `
Usage: tau context [--request] [session options] [@FILE...] [MESSAGE]

Shows the request that the same options and message would send: each part, where
it came from, which extension changed it, and its estimated tokens. Nothing is
sent or stored.

  --request  Print the body of the request, as the provider would get it`},
		{name: "lock", summary: "Pin the prompt, tools, extensions and model in .pi/tau.lock", run: runLock, usage: `
Usage: tau lock [--check] [session options]

Writes hashes of everything that shapes the agent to .pi/tau.lock, for a team to commit.

  --check  Write nothing; name what differs from the lock, and exit with 1 if anything does`},
		{name: "replay", summary: "Check a stored session against today's set-up", run: runReplay, usage: `
Usage: tau replay [--ignore-prompt] [session options] FILE|ID

Takes a session's recorded replies and tool results through today's prompt, tools
and extensions, with no request sent and no tool run. Exits with 0 if the model
would be sent the same and gates decide the same, or else with 1 and a diff of
the first difference.

  --ignore-prompt  Compare neither the system prompt nor the tools, as for a session written by Pi`},
	}
}

// parseInspecting parses the arguments of a command that looks at a session, and has one switch of its own.
func parseInspecting(argv []string, option string) (a *arguments, given bool, err error) {
	if i := slices.Index(beforeDashes(argv), option); i >= 0 {
		argv, given = slices.Delete(slices.Clone(argv), i, i+1), true
	}
	if a, err = parseArguments(argv); err != nil {
		return nil, false, err
	}
	if a.session.pick {
		return nil, false, errors.New("--resume does not work here; name the session with --session, or use --continue")
	}
	a.options.Purpose, a.options.Ephemeral = app.ToInspect, true
	return a, given, nil
}

// withStarted gives use a started session that leaves no file.
func (a *arguments) withStarted(ctx context.Context, frontend harness.Frontend, use func(*app.Session) error) error {
	return a.withSession(ctx, func(s *app.Session) error {
		if err := headless.Start(ctx, s.Session, frontend, os.Stderr); err != nil {
			return err
		}
		if _, err := a.messages(s.Flags()); err != nil {
			return err
		}
		return use(s)
	})
}

func runContext(ctx context.Context, argv []string) error {
	a, request, err := parseInspecting(argv, "--request")
	if err != nil {
		return err
	}
	return a.withStarted(ctx, harness.Frontend{}, func(s *app.Session) error {
		inputs, err := a.inputs(ctx, s.Session)
		if err != nil {
			return err
		} else if len(inputs) > 1 {
			return errors.New("give one message: what follows it depends on the reply")
		}
		report, err := inspect.Next(ctx, s.Session, s.Workspace().Resources(), append(inputs, harness.Input{})[0])
		switch {
		case err != nil:
			return err
		case !request:
			return report.Print(os.Stdout, shortener(s.Dir()).Replace)
		case report.Payload == nil:
			return fmt.Errorf("the body of a request to %s cannot be had without sending it", report.Model.Provider)
		}
		_, err = fmt.Println(string(report.Payload))
		return err
	})
}

func shortener(dir string) *strings.Replacer {
	separator := string(os.PathSeparator)
	pairs := []string{dir + separator, ""}
	if home, err := os.UserHomeDir(); err == nil {
		pairs = append(pairs, home+separator, "~"+separator)
	}
	return strings.NewReplacer(pairs...)
}

func runLock(ctx context.Context, argv []string) error {
	a, check, err := parseInspecting(argv, "--check")
	if err != nil {
		return err
	}
	return a.withStarted(ctx, harness.Frontend{}, func(s *app.Session) error {
		if messages, _ := a.messages(s.Flags()); len(messages) > 0 {
			return fmt.Errorf("tau lock takes no %q; to send that as a message, use tau -- lock …", messages[0])
		}
		if check {
			return checkLock(s)
		}
		if err := pin.Of(s.Session, s.Workspace()).Write(s.Dir()); err != nil {
			return err
		}
		fmt.Println("Wrote .pi/tau.lock")
		return nil
	})
}

func checkLock(s *app.Session) error {
	lock, err := pin.Read(s.Dir())
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("there is no .pi/tau.lock here; tau lock writes one")
	} else if err != nil {
		return err
	}
	drift := lock.Drift(pin.Of(s.Session, s.Workspace()))
	if len(drift) == 0 {
		fmt.Println("Nothing has drifted from .pi/tau.lock")
		return nil
	}
	for _, item := range drift {
		fmt.Println(text.OneLine(item))
	}
	return exitCode(1)
}

func runReplay(ctx context.Context, argv []string) error {
	a, ignorePrompt, err := parseInspecting(argv, "--ignore-prompt")
	if err != nil {
		return err
	} else if len(a.words) == 0 {
		return errors.New("name the session to replay, by its file or its id")
	}
	recorded, err := a.viewNamed(a.words[len(a.words)-1].text)
	if err != nil {
		return err
	}
	defer recorded.Close()
	player := replay.New(recorded)
	player.IgnorePrompt = ignorePrompt
	a.session, a.options.Provider = sessionChoice{}, ai.ProviderFunc(replay.NoProvider)
	return a.withStarted(ctx, player.Frontend(), func(s *app.Session) error {
		result, err := player.Run(ctx, s.Session, s.Workspace())
		if err != nil {
			return err
		}
		return printReplay(result)
	})
}

func printReplay(result replay.Result) error {
	d := result.Difference
	if d == nil {
		fmt.Printf("No difference. Requests compared: %d. Tool calls compared: %d.\n", result.Requests, result.Calls)
		return nil
	}
	fmt.Println(text.Sanitize(fmt.Sprintf("The first difference is in %s (entry %s):\n%s", d.What, d.EntryID, d.Diff)))
	if d.InPrompt {
		fmt.Println("To compare the rest, as for a session of Pi's, add --ignore-prompt.")
	}
	if len(result.Skipped) > 0 {
		fmt.Println(text.OneLine("A replay runs no commands, so what these left in an extension's memory is missing: /" + strings.Join(result.Skipped, ", /")))
	}
	return exitCode(1)
}
