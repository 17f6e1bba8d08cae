package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// Detach makes cmd start without Tau's console. It then gets no Ctrl+C meant
// for Tau, and cannot draw over the screen.
func Detach(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW
}

func exitStatus(state *os.ProcessState) int { return state.ExitCode() }

// killTree ends root and its descendants, and waits briefly until gone is closed.
func killTree(root *os.Process, gone <-chan struct{}) {
	taskkill := exec.Command(filepath.Join(os.Getenv("SystemRoot"), "System32", "taskkill.exe"), "/F", "/T", "/PID", strconv.Itoa(root.Pid))
	Detach(taskkill)
	if taskkill.Run() != nil {
		_ = root.Kill() // fails if it has ended
	}
	select {
	case <-gone:
	case <-time.After(termGrace):
	}
}

// On Windows nothing ties a process to a parent that has ended, so only its open output shows that it is there.

func groupExists(int) bool { return false }

func sessionMembers(int) []int { return nil }

func killSession(int, func() bool) {}
