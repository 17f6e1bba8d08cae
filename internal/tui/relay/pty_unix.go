//go:build unix

package relay

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	xterm "github.com/charmbracelet/x/term"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"github.com/tau/tau/internal/base/crash"
)

// takePseudoTerminal makes a new pseudo-terminal this process's own, and returns its master.
// With inherit, it starts with the size and the settings of the terminal that it replaces.
func takePseudoTerminal(inherit bool) (*os.File, error) {
	master, slave, err := openPair()
	if err != nil {
		return nil, err
	}
	defer slave.Close()
	fd, replaced := int(slave.Fd()), []int{0, 1}
	if !inherit || xterm.IsTerminal(os.Stderr.Fd()) { // What the user sent to a file goes on going there.
		replaced = append(replaced, 2)
	}
	setSize(master, size{Columns: 80, Rows: 24})
	if settings, err := xterm.GetState(os.Stdin.Fd()); inherit && err == nil {
		setSize(master, sizeOf(os.Stdout))
		_ = xterm.SetState(slave.Fd(), settings) // The usual settings will do.
	}
	err = unix.IoctlSetInt(fd, unix.TIOCSCTTY, 0)
	for _, standard := range replaced {
		if err == nil {
			err = unix.Dup2(fd, standard)
		}
	}
	if err != nil {
		return nil, errors.Join(err, master.Close())
	}
	return master, nil
}

// openPair returns a master that does not block, which the library's own would.
func openPair() (master, slave *os.File, err error) {
	blocking, slave, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer blocking.Close()
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	if err != nil {
		return nil, nil, errors.Join(err, slave.Close())
	}
	return os.NewFile(uintptr(fd), blocking.Name()), slave, nil
}

// control reaches a file's descriptor without making it block, as its Fd method would.
func control(file *os.File, use func(fd int)) {
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { use(int(fd)) })
	}
}

// readNow reads what is there, which may be nothing.
func readNow(master *os.File, buffer []byte) (n int, err error) {
	err = os.ErrClosed
	control(master, func(fd int) { n, err = unix.Read(fd, buffer) })
	if errors.Is(err, unix.EAGAIN) {
		return 0, nil
	}
	return max(n, 0), err
}

// whenReadable calls read, for as long as it reports more, each time that there is something to read.
func whenReadable(master *os.File, read func() (more bool, err error)) {
	raw, err := master.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Read(func(uintptr) (done bool) {
		for {
			if more, err := read(); !more {
				return err != nil
			}
		}
	})
}

func sizeOf(terminal *os.File) (s size) {
	control(terminal, func(fd int) {
		if w, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ); err == nil {
			s = size{w.Col, w.Row, w.Xpixel, w.Ypixel}
		}
	})
	return s
}

func setSize(master *os.File, s size) {
	control(master, func(fd int) {
		_ = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: s.Columns, Row: s.Rows, Xpixel: s.Width, Ypixel: s.Height})
	})
}

// askToRedraw reaches a child that has the terminal. Editors draw again after one of these signals or the other.
func askToRedraw(master *os.File) {
	control(master, func(fd int) {
		if group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP); err == nil && group > 1 {
			_ = unix.Kill(-group, unix.SIGCONT)
			_ = unix.Kill(-group, unix.SIGWINCH)
		}
	})
}

// spareChildren keeps this process's exit from hanging up on the children that
// stay, such as a browser or the owner of the clipboard. The system sends SIGHUP
// to the terminal's foreground group, so that is made one with no process left in it.
func spareChildren() {
	cmd := exec.Command("/bin/sh", "-c", ":")
	cmd.Stdin, cmd.SysProcAttr = os.Stdin, &syscall.SysProcAttr{Foreground: true}
	_ = cmd.Run()
}

func onResize(do func()) (stop func()) { return onSignal(syscall.SIGWINCH, do) }

func onSuspend(do func()) { onSignal(syscall.SIGTSTP, do) }

func onSignal(which syscall.Signal, do func()) (stop func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, which)
	crash.Go(func() {
		for range signals {
			do()
		}
	})
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}
