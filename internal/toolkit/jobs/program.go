package jobs

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tau/tau/internal/base/proc"
	"github.com/tau/tau/internal/base/scratch"
)

// isTau is a fact about the process: a program that only uses the SDK has no `tau` to offer.
var isTau atomic.Bool

// OfferProgram says that this program is tau, so that commands find it under that name.
func OfferProgram() { isTau.Store(true) }

// executable is asked for once, because after an update the system may name a deleted file.
var executable = sync.OnceValues(os.Executable)

// Prepare implements [proc.Supervisor]: it lets the command find `tau`, and `tau jobs` find the session.
func (c *command) Prepare(cmd *exec.Cmd) {
	if !isTau.Load() {
		return
	}
	dir := c.LogDir
	if dir == "" {
		dir, _ = scratch.Dir()
	}
	if dir == "" {
		return
	}
	changes := []string{socketVariable} // a name alone unsets what an outer session left
	if path, err := c.table.socket.listen(dir); err == nil {
		changes = []string{fmt.Sprintf("%s=%d:%s", socketVariable, c.serial, path)}
	}
	bin, err := programDir(dir)
	cmd.Env = proc.ChangeEnv(cmd.Environ(), changes)
	if err != nil {
		return
	}
	cmd.Env = withPath(cmd.Env, bin)
	repeatForWrapper(cmd, bin, changes[0])

	c.table.mu.Lock()
	defer c.table.mu.Unlock()
	c.served = changes[0] != socketVariable
}

// programDir returns a folder in dir that holds this program, as tau, and nothing
// else. The program's own folder on PATH could hide the user's other programs.
func programDir(dir string) (string, error) {
	program, err := executable()
	if err != nil {
		return "", err
	}
	bin := filepath.Join(dir, fmt.Sprintf("bin-%.4x", sha256.Sum256([]byte(program))))
	path := filepath.Join(bin, "tau")
	if _, err := os.Lstat(path); err == nil {
		return bin, nil
	}
	if err := os.MkdirAll(bin, 0o700); err != nil {
		return "", err
	}
	if runtime.GOOS == "windows" { // where a link needs a privilege, and Git Bash runs a script
		return bin, os.WriteFile(path, []byte("#!/bin/sh\nexec "+proc.Quote(filepath.ToSlash(program))+` "$@"`+"\n"), 0o700)
	}
	if err := os.Symlink(program, path); err != nil && !os.IsExist(err) {
		return "", err
	}
	return bin, nil
}

func withPath(env []string, dir string) []string {
	for i, variable := range env {
		if name, value, _ := strings.Cut(variable, "="); name == "PATH" || runtime.GOOS == "windows" && strings.EqualFold(name, "PATH") {
			env[i] = name + "=" + dir + string(os.PathListSeparator) + value
		}
	}
	return env
}

// repeatForWrapper sets the variables again inside a command that uses tau, if
// the shell is a script. Such a wrapper often starts a login shell or a clean
// environment, which drops them.
func repeatForWrapper(cmd *exec.Cmd, bin, socket string) {
	n := len(cmd.Args)
	if n < 3 || cmd.Args[n-2] != "-c" || !strings.Contains(cmd.Args[n-1], "tau ") || !isScript(cmd.Args[n-3]) {
		return
	}
	cmd.Args[n-1] = fmt.Sprintf(`export PATH=%s:"$PATH" %s; %s`, proc.Quote(bin), proc.Quote(socket), cmd.Args[n-1])
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 2))
	return string(start) == "#!"
}
