package sessionproc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// Available says why Windows has no live sessions.
func Available() error {
	return fmt.Errorf("%w on Windows, where a session ends with its terminal; they work under WSL", ErrUnavailable)
}

func spawn(*exec.Cmd, string) (io.ReadWriteCloser, error) { return nil, Available() }

// No session's process ever starts, so these are never reached.

func connectionAt(int) *os.File { return nil }
func running(int) bool          { return false }
func signalSelf(syscall.Signal) {}
