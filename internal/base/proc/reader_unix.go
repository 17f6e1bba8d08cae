//go:build unix

package proc

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// OnReaderGone calls f, on another goroutine, when nobody is left to read from the pipe that file writes to.
func OnReaderGone(file *os.File, f func()) {
	go func() {
		for {
			_, err := unix.Poll([]unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLHUP}}, -1)
			if err == nil {
				f()
			}
			if !errors.Is(err, unix.EINTR) {
				return
			}
		}
	}()
}
