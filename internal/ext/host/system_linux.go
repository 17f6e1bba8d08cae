package host

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// endWithParent covers a process that is too busy to notice that Tau was killed.
func endWithParent(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

// cpuTime returns how long a process has computed, or 0 if that is unknown. See proc_pid_stat(5).
func cpuTime(pid int) time.Duration {
	const userField, systemField, tick = 11, 12, 10 * time.Millisecond
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= systemField {
		return 0
	}
	user, _ := strconv.Atoi(string(fields[userField]))
	system, _ := strconv.Atoi(string(fields[systemField]))
	return time.Duration(user+system) * tick
}
