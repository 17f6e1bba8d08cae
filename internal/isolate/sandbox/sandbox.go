// Package sandbox confines the built-in tools and the user's ! commands with
// the means of the operating system: bubblewrap on Linux, sandbox-exec on macOS.
//
// The file tools, too, work through a process inside, so no check of a path in
// Tau is part of the boundary, and no link can lead around one.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/base/scratch"
	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/internal/isolate/shellfs"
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
	// Environ is the session's environment. The sandbox copies it when it is made, without the secrets.
	Environ *environ.Env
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
	caches    *caches
	git       *gitView
	env       []string
	private   string // holds the temporary folder, the full output of commands, and settings for git and npm
	files     *shellfs.Files
}

// New sets a sandbox up and tries it. An error means that it cannot be enforced.
func New(ctx context.Context, config Config) (*Sandbox, error) {
	s := &Sandbox{config: config}
	s.files = shellfs.New(func() (*exec.Cmd, error) { return s.prepare(exec.Command("/bin/sh"), nil) })
	if err := s.setUp(ctx); err != nil {
		s.Close()
		return nil, fmt.Errorf("the sandbox cannot be enforced: %w", err)
	}
	return s, nil
}

func (s *Sandbox) setUp(ctx context.Context) (err error) {
	if s.private, err = scratch.Mkdir("sandbox"); err != nil {
		return err
	}
	s.private = fspath.Real(s.private)
	temp := filepath.Join(s.private, "tmp")
	if err := errors.Join(os.Mkdir(temp, 0o700), os.Mkdir(s.outputDir(), 0o700), os.Mkdir(s.settingsDir(), 0o700)); err != nil {
		return err
	}
	if s.mechanism, err = newMechanism(temp, s.config.Network); err != nil {
		return err
	}
	if s.policy, err = newPolicy(ctx, s.config); err != nil {
		return err
	}
	s.policy.wanted = append(s.policy.wanted, rule{path: s.outputDir(), sockets: true}) // `tau jobs` has its socket there
	s.policy.add(readable, s.settingsDir())
	s.policy.add(writable, temp)
	s.env = proc.ChangeEnv(withoutSecrets(s.config.Environ.All(), s.config), []string{"TMPDIR=" + s.mechanism.tempDir(), "TMP", "TEMP", "XDG_RUNTIME_DIR", Variable})
	if err := s.setUpCaches(); err != nil {
		return err
	}
	if _, err := s.files.Stat(ctx, s.config.Dir); err != nil {
		return err
	}
	return errors.Join(s.setUpGit(ctx), s.setUpNpm(ctx))
}

func (s *Sandbox) setUpCaches() error {
	all, own := cacheDirs(s.policy.project)
	if own == "" {
		own = filepath.Join(s.private, "caches") // they last only as long as the sandbox
		if err := os.Mkdir(own, 0o700); err != nil {
			return err
		}
	} else {
		s.policy.add(hidden, all)
		s.policy.pinFoldersOf(all)
		crash.Go(func() { pruneCaches(all) })
	}
	s.caches = newCaches(fspath.Real(own), s.policy.home, s.env, s.policy.isOpen)
	s.policy.add(writable, own)
	s.env = proc.ChangeEnv(s.env, s.caches.env)
	return nil
}

func (s *Sandbox) setUpGit(ctx context.Context) (err error) {
	// It is read from inside, because it could be a link to something hidden.
	var own []byte
	if file, err := s.files.Open(ctx, ownIgnoreFile(ctx, s.policy.project, s.policy.home)); err == nil {
		own, _ = io.ReadAll(file) // git also goes on without rules that it cannot read
		file.Close()
	}
	if s.git, err = newGitView(s.policy, s.settingsDir(), textfile.Exact(own)); err == nil {
		s.git.inside, s.git.journal = s.prepare, s.caches.dir+".skipped"
	}
	return err
}

// setUpNpm gives npm the user's settings without the credentials, if their file is hidden.
func (s *Sandbox) setUpNpm(ctx context.Context) error {
	users := filepath.Join(s.policy.home, ".npmrc")
	if !exists(users) || lookup(s.env, "npm_config_userconfig")+lookup(s.env, "NPM_CONFIG_USERCONFIG") != "" {
		return nil
	}
	if file, err := s.files.Open(ctx, users); err == nil {
		return file.Close()
	}
	own := filepath.Join(s.settingsDir(), "npmrc")
	s.env = append(s.env, "NPM_CONFIG_USERCONFIG="+own)
	return os.WriteFile(own, npmSettings(s.policy.home), 0o600)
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

func (s *Sandbox) settingsDir() string { return filepath.Join(s.private, "settings") }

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
	cmd.Path, cmd.Dir, cmd.Err = cmd.Args[0], s.policy.project, nil
	// The wrapper must not have the secrets either: its environment can be read from inside.
	cmd.Env = proc.ChangeEnv(append([]string{}, s.env...), envChanges)
	cmd.Env = proc.ChangeEnv(cmd.Env, []string{"PATH=" + cmp.Or(lookup(cmd.Env, "PATH"), "/usr/bin:/bin") + ":" + s.caches.programs()})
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
	s.caches.fill(ctx, func(program string) bool {
		return s.policy.builders[program] || regexp.MustCompile(`\b`+program+`\s`).MatchString(command.Script)
	})
	skipped := s.git.skippedFor(command.Script)
	defer s.git.skip(ctx, skipped)()
	checkFiles := s.git.watchCheckout(command.Script)
	var code int
	err = s.policy.watch(func() error {
		if cmd, err = s.prepare(cmd, slices.Concat(command.Env, s.git.variables(s.env, skipped))); err == nil {
			code, err = proc.Run(ctx, cmd, command.Output)
		}
		return err
	})
	if err == nil {
		err = checkFiles()
	}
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
	entries, _ := os.ReadDir(s.private)
	for _, entry := range entries {
		if path := filepath.Join(s.private, entry.Name()); path != s.outputDir() {
			removeAll(path)
		}
	}
	// These fail if the session names saved output or logs there, which stay until they are swept away.
	_, _ = os.Remove(s.outputDir()), os.Remove(s.private)
}
