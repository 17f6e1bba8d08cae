package proc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// maxArgument is below the 128 KiB that Linux allows for one argument.
const maxArgument = 100_000

// EvalStdin is a script that runs the script on its standard input. It reads
// all of it first, so that commands in it find their own input at its end.
const EvalStdin = `eval "$(cat)"`

// ErrNUL is the error for a script that cannot be passed to a shell.
var ErrNUL = errors.New("the command contains a NUL character, which no shell accepts")

// FindShell returns the path of the configured shell or, if that is empty, of
// the system's bash.
func FindShell(configured string) (string, error) {
	if configured != "" {
		path, err := exec.LookPath(configured)
		if err != nil {
			return "", fmt.Errorf("the shellPath setting is wrong: %w", err)
		}
		return path, nil
	}
	candidates := []string{"/bin/bash", "bash", "/bin/sh", "sh"}
	if runtime.GOOS == "windows" {
		candidates = windowsShells()
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("no shell found (tried %s): install bash, which Git for Windows includes, or set shellPath", strings.Join(candidates, ", "))
}

// windowsShells puts Git Bash first, because the bash.exe on PATH is often WSL's launcher.
func windowsShells() []string {
	var shells []string
	for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)"} {
		if dir := os.Getenv(variable); dir != "" {
			shells = append(shells, filepath.Join(dir, "Git", "bin", "bash.exe"))
		}
	}
	if git, err := exec.LookPath("git.exe"); err == nil {
		shells = append(shells, filepath.Join(git, "..", "..", "bin", "bash.exe"))
	}
	return append(shells, "bash.exe")
}

// Script returns a command that runs script in a POSIX shell. shell is the
// shell's path, after any program and arguments that wrap it.
func Script(script string, shell ...string) (*exec.Cmd, error) {
	if strings.ContainsRune(script, 0) {
		return nil, ErrNUL
	}
	cmd := exec.Command(shell[0], shell[1:]...)
	// Windows command lines are short, and each bash there unquotes them differently.
	if len(script) > maxArgument || runtime.GOOS == "windows" {
		cmd.Stdin, script = strings.NewReader(script), EvalStdin
	}
	cmd.Args = append(cmd.Args, "-c", script)
	return cmd, nil
}

// Quote returns text as one literal word of a POSIX shell.
func Quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// ChangeEnv applies changes to env, in place: "NAME=value" sets a variable, and "NAME" removes one.
func ChangeEnv(env, changes []string) []string {
	for _, change := range changes {
		name, _, set := strings.Cut(change, "=")
		env = slices.DeleteFunc(env, func(variable string) bool { return strings.HasPrefix(variable, name+"=") })
		if set {
			env = append(env, change)
		}
	}
	return env
}
