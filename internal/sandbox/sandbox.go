// Package sandbox confines the built-in tools and the user's ! commands with
// the means of the operating system: bubblewrap on Linux, sandbox-exec on macOS.
//
// The file tools, too, work through a process inside, so no check of a path in
// Tau is part of the boundary, and no link can lead around one.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/tau/tau/internal/proc"
	"github.com/tau/tau/internal/shellfs"
	"github.com/tau/tau/tools"
)

// Settings are tau.sandbox in the user's settings. Paths may start with "~",
// and relative ones start at the project.
type Settings struct {
	Network bool `json:"network"`
	// Writable, Readable and Hidden add to the built-in rules, and override those for the same path.
	Writable []string `json:"writable"`
	Readable []string `json:"readable"`
	Hidden   []string `json:"hidden"`
	// Env names variables to pass although they look like secrets.
	Env []string `json:"env"`
}

// Config says what a sandbox is for.
type Config struct {
	Settings
	// Dir is the project, and AgentDir the folder with Tau's credentials.
	Dir, AgentDir string
	// ShellPath is the shell for commands, or empty for the usual one.
	ShellPath string
	// Code lists files that Tau runs outside the sandbox. They cannot be changed from inside.
	Code []string
}

// A mechanism is an operating system's way to enforce rules.
type mechanism interface {
	// wrap returns the command line that runs what is appended to it under the rules.
	wrap(rules []rule) []string
	// tempDir returns the private temporary folder as it is seen from inside.
	tempDir() string
}

// A Sandbox is safe for concurrent use.
type Sandbox struct {
	config    Config
	mechanism mechanism
	policy    *policy
	env       []string
	private   string // holds the temporary folder, and the full output of commands
	files     *shellfs.Files
}

// New sets a sandbox up and tries it. An error means that it cannot be enforced.
func New(ctx context.Context, config Config) (*Sandbox, error) {
	s := &Sandbox{config: config}
	s.files = shellfs.New(func() (*exec.Cmd, error) { return s.prepare(exec.Command("/bin/sh"), nil) })
	err := s.setUp(ctx)
	if err == nil {
		_, err = s.files.Stat(ctx, config.Dir)
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("the sandbox cannot be enforced: %w", err)
	}
	return s, nil
}

func (s *Sandbox) setUp(ctx context.Context) (err error) {
	if s.private, err = os.MkdirTemp("", "tau-sandbox-"); err != nil {
		return err
	}
	s.private = realPath(s.private)
	temp := filepath.Join(s.private, "tmp")
	if err := errors.Join(os.Mkdir(temp, 0o700), os.Mkdir(s.outputDir(), 0o700)); err != nil {
		return err
	}
	if s.mechanism, err = newMechanism(temp, s.config.Network); err != nil {
		return err
	}
	if s.policy, err = newPolicy(ctx, s.config); err != nil {
		return err
	}
	s.policy.add(readable, s.outputDir())
	s.env = environment(os.Environ(), s.config, s.mechanism.tempDir())
	return nil
}

func newMechanism(temp string, network bool) (mechanism, error) {
	switch runtime.GOOS {
	case "linux":
		program, err := exec.LookPath("bwrap")
		if err != nil {
			return nil, errors.New("bwrap is not on PATH; install the bubblewrap package")
		}
		return bubblewrap{program, temp, network}, nil
	case "darwin":
		return seatbelt{temp, network}, nil
	}
	return nil, errors.New("it needs Linux or macOS; use WSL or a container")
}

func (s *Sandbox) outputDir() string { return filepath.Join(s.private, "output") }

// Configure makes tools work inside the sandbox.
func (s *Sandbox) Configure(options *tools.Options) {
	options.Files, options.Shell, options.OutputDir = watchedFiles{s.files, s.policy}, s, s.outputDir()
}

// prepare changes cmd so that it runs inside.
func (s *Sandbox) prepare(cmd *exec.Cmd, envChanges []string) (*exec.Cmd, error) {
	rules, err := s.policy.rules()
	if err != nil {
		return nil, err
	}
	cmd.Args = append(s.mechanism.wrap(rules), cmd.Args...)
	cmd.Path, cmd.Dir = cmd.Args[0], s.policy.project
	// The wrapper must not have the secrets either: its environment can be read from inside.
	cmd.Env = proc.ChangeEnv(append([]string{}, s.env...), envChanges)
	return cmd, nil
}

// Exec implements [tools.Shell]. Commands start in the project.
func (s *Sandbox) Exec(ctx context.Context, command tools.Command) (int, error) {
	shell, err := proc.FindShell(s.config.ShellPath)
	if err != nil {
		return 0, err
	}
	if command.Dir != s.config.Dir {
		command.Script = "cd " + proc.Quote(command.Dir) + " || exit\n" + command.Script
	}
	cmd, err := proc.Script(command.Script, shell)
	if err != nil {
		return 0, err
	}
	var code int
	err = s.policy.watch(func() error {
		if cmd, err = s.prepare(cmd, command.Env); err == nil {
			code, err = proc.Run(ctx, cmd, command.Output)
		}
		return err
	})
	return code, err
}

// watchedFiles gives writes the same check afterwards that commands get.
type watchedFiles struct {
	*shellfs.Files
	policy *policy
}

func (f watchedFiles) WriteFile(ctx context.Context, path string, data []byte) error {
	return f.policy.watch(func() error { return f.Files.WriteFile(ctx, path, data) })
}

// Close deletes the temporary folder, as far as it can.
func (s *Sandbox) Close() {
	s.files.Close()
	if s.policy != nil {
		s.policy.close()
	}
	os.RemoveAll(s.private)
}
