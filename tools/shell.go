package tools

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/base/proc"
)

// Shell runs the commands of the bash tool and of the user.
type Shell interface {
	// Exec runs a command to its end and returns its exit code: 128 plus the
	// signal's number if a signal ended it. When ctx ends, it stops the command
	// with its children and returns an error.
	Exec(ctx context.Context, command Command) (exitCode int, err error)
}

// Command is a script for a [Shell] to run, with nothing on its standard input.
type Command struct {
	Script string
	Dir    string
	// Env changes the shell's usual environment: "NAME=value" sets a
	// variable, and "NAME" alone removes one.
	Env []string
	// Output takes standard output and error, one write at a time. A shell that
	// wraps [LocalShell] should pass it on as it is: through it, the command gets
	// `tau` on its PATH, and what it leaves in the background gets a log.
	Output io.Writer
}

// LocalShell runs commands on this machine.
type LocalShell struct {
	// Path names the shell. By default it is bash, Git Bash on Windows, or sh where there is no bash.
	Path string
	// Env, if set, is a session's environment, which takes the place of the process's.
	Env *environ.Env
}

// Exec implements [Shell].
func (l LocalShell) Exec(ctx context.Context, command Command) (int, error) {
	shell, err := proc.FindShell(l.Path)
	if err != nil {
		return 0, err
	}
	// Otherwise the error would blame the shell.
	if _, err := os.Stat(command.Dir); err != nil {
		return 0, fmt.Errorf("the working directory is gone: %w", err)
	}
	cmd, err := proc.Script(command.Script, shell)
	if err != nil {
		return 0, err
	}
	cmd.Dir = command.Dir
	cmd.Env = proc.ChangeEnv(l.Env.Apply(cmd.Environ()), command.Env)
	return proc.Run(ctx, cmd, command.Output)
}
