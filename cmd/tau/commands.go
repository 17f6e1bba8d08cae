package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/ext/host"
	"github.com/tau/tau/internal/front/headless"
	"github.com/tau/tau/internal/workspace/config"
)

// command is a subcommand. Each lives in a file of its own and parses its own arguments.
type command struct {
	name    string
	summary string // one line for tau --help; a command without one is not listed
	usage   string // what tau NAME --help prints
	run     func(ctx context.Context, args []string) error
}

func commands() []command {
	return slices.Concat(
		packageCommands(),
		authCommands(),
		mcpCommands(),
		extensionCommands(),
		runCommands(),
		liveCommands(),
		webCommands(),
		[]command{acpCommand()},
		transparencyCommands(),
		[]command{jobsCommand(), doctorCommand(), completionCommand()},
	)
}

// dispatch runs the subcommand that argv names, or else a session.
func dispatch(ctx context.Context, argv []string) error {
	argv, err := takeAgentDir(host.WithoutLauncher(argv))
	if err != nil {
		return err
	}
	if argv = asOptions(argv); len(argv) > 0 {
		for _, c := range commands() {
			if c.name != argv[0] {
				continue
			}
			if c.usage != "" && asksForHelp(argv[1:]) {
				fmt.Println(strings.TrimSpace(c.usage))
				return nil
			}
			applyNetwork()
			return c.run(ctx, argv[1:])
		}
	}
	return runSession(ctx, argv)
}

// asOptions reads "help", "help COMMAND" and "version" as other programs do, so that they cost no request.
func asOptions(argv []string) []string {
	switch {
	case len(argv) == 1 && (argv[0] == "help" || argv[0] == "version"):
		return []string{"--" + argv[0]}
	case len(argv) == 2 && argv[0] == "help" && slices.ContainsFunc(listedCommands(), func(c command) bool { return c.name == argv[1] }):
		return []string{argv[1], "--help"}
	}
	return argv
}

func beforeDashes(args []string) []string {
	if end := slices.Index(args, "--"); end >= 0 {
		return args[:end]
	}
	return args
}

func asksForHelp(args []string) bool {
	return slices.ContainsFunc(beforeDashes(args), func(arg string) bool { return arg == "--help" || arg == "-h" })
}

// takeAgentDir applies --agent-dir, which goes with every command and passes to the programs that Tau starts.
func takeAgentDir(argv []string) ([]string, error) {
	for i, arg := range beforeDashes(argv) {
		name, dir, attached := strings.Cut(arg, "=")
		if name != "--agent-dir" {
			continue
		}
		end := i + 1
		if !attached && end < len(argv) {
			dir, end = argv[end], end+1
		}
		if dir == "" {
			return nil, fmt.Errorf("%s needs a value: FOLDER", name)
		}
		dir, err := filepath.Abs(config.ExpandHome(dir))
		if err != nil {
			return nil, err
		}
		return slices.Concat(argv[:i], argv[end:]), os.Setenv("PI_CODING_AGENT_DIR", dir)
	}
	return argv, nil
}

func applyNetwork() {
	if err := config.ApplyNetwork(); err != nil {
		headless.Warn(os.Stderr, err.Error())
	}
}
