package system

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"
)

func (s *System) processFuncs() map[string]any {
	return map[string]any{
		"process.info":       s.info,
		"process.now":        func() float64 { return float64(time.Since(s.started)) / float64(time.Millisecond) },
		"process.cwd":        syscall.Getwd, // not os.Getwd, which believes $PWD
		"process.chdir":      os.Chdir,
		"process.kill":       kill,
		"process.umask":      umask,
		"process.signals":    signals,
		"process.trap":       s.trap,
		"process.nextSignal": s.nextSignal,
		"tty.size":           s.terminalSize,
	}
}

type processInfo struct {
	Argv     []string          `json:"argv"`
	ExecPath string            `json:"execPath"`
	Env      map[string]string `json:"env"`
	Pid      int               `json:"pid"`
	Ppid     int               `json:"ppid"`
	UID      int               `json:"uid"`
	GID      int               `json:"gid"`
	Platform string            `json:"platform"`
	Arch     string            `json:"arch"`
}

func (s *System) info() processInfo {
	env := make(map[string]string, len(s.process.Env))
	for _, pair := range s.process.Env {
		if key, value, _ := strings.Cut(pair, "="); key != "" {
			env[key] = value
		}
	}
	return processInfo{
		Argv: s.process.Args, ExecPath: s.process.ExecPath, Env: env,
		Pid: os.Getpid(), Ppid: os.Getppid(), UID: os.Getuid(), GID: os.Getgid(),
		Platform: strings.Replace(runtime.GOOS, "windows", "win32", 1),
		Arch:     strings.Replace(runtime.GOARCH, "amd64", "x64", 1),
	}
}

// terminalSize returns columns and rows, or nothing for what is no terminal.
func (s *System) terminalSize(handle int) (size []int) {
	file, err := get[*os.File](s, handle)
	if err != nil {
		return nil
	}
	// Fd would make the file blocking, and closing it would then no longer end a read.
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // A closed file is no terminal.
			if term.IsTerminal(fd) {
				columns, rows, _ := term.GetSize(fd)
				size = []int{columns, rows}
			}
		})
	}
	return size
}

// signalTrap receives one signal in place of its default action, until it is closed.
type signalTrap chan os.Signal

func (t signalTrap) Close() error {
	signal.Stop(t)
	close(t)
	return nil
}

func (s *System) trap(number int) int {
	trap := make(signalTrap, 1)
	signal.Notify(trap, syscall.Signal(number))
	return s.add(trap)
}

// nextSignal waits for a trap's signal, and returns false once the trap is closed.
func (s *System) nextSignal(ctx context.Context, handle int) bool {
	trap, err := get[signalTrap](s, handle)
	if err != nil {
		return false
	}
	select {
	case _, open := <-trap:
		return open
	case <-ctx.Done():
		return false
	}
}
