//go:build unix

package term

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func enableEscapes(*os.File) (undo func()) { return func() {} }

func (t *Terminal) watchSize(changed func()) (stop func()) {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	go func() {
		for range resized {
			changed()
		}
	}()
	return func() {
		signal.Stop(resized)
		close(resized)
	}
}

// CellAspect returns a cell's height over its width.
func (t *Terminal) CellAspect() float64 {
	size, err := unix.IoctlGetWinsize(int(t.out.Fd()), unix.TIOCGWINSZ)
	if err != nil || size.Xpixel == 0 || size.Ypixel == 0 || size.Row == 0 || size.Col == 0 {
		return 2
	}
	return float64(size.Ypixel) / float64(size.Row) / (float64(size.Xpixel) / float64(size.Col))
}

// Suspend stops the process group, as Ctrl+Z does in a cooked terminal, and
// returns when the shell continues it.
func Suspend() error {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	if err := syscall.Kill(0, syscall.SIGTSTP); err != nil {
		return err
	}
	// Kill may return before the process stops. And with no shell to continue
	// it, the kernel does not stop it at all.
	select {
	case <-continued:
	case <-time.After(500 * time.Millisecond):
	}
	return nil
}
