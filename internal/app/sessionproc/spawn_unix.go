//go:build unix

package sessionproc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"github.com/tau/tau/internal/app/sessionproc/headstart"
)

// Available returns nil on a system that has live sessions.
func Available() error { return nil }

// spawn starts this program with cmd's arguments, in a Unix session of its own
// so that no terminal's signals reach it, and returns the connection to it.
func spawn(cmd *exec.Cmd, how string) (_ io.ReadWriteCloser, err error) {
	if cmd.Path, err = os.Executable(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	syscall.ForkLock.RLock() // No other child may inherit the pair before it is marked.
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		syscall.ForkLock.RUnlock()
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	ours, theirs := connectionAt(pair[0]), connectionAt(pair[1])
	syscall.ForkLock.RUnlock()
	defer theirs.Close()
	cmd.Args = append([]string{os.Args[0]}, cmd.Args...)
	cmd.Env = append(cmd.Environ(), headstart.Variable+"="+how)
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{theirs}, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(fmt.Errorf("%w: %w", ErrUnavailable, err), ours.Close())
	}
	return ours, nil
}

// connectionAt takes over one end of a socket pair. It does not block, so that closing it ends a read.
func connectionAt(fd int) *os.File {
	syscall.CloseOnExec(fd)
	_ = syscall.SetNonblock(fd, true) // If fd is no socket, its first use says so.
	return os.NewFile(uintptr(fd), "connection")
}

func running(pid int) bool { return pid > 0 && syscall.Kill(pid, 0) == nil }

func signalSelf(signal syscall.Signal) { _ = syscall.Kill(os.Getpid(), signal) }
