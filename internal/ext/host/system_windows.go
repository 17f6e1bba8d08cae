package host

import (
	"os/exec"
	"time"

	"golang.org/x/sys/windows"
)

// endWithParent has nothing to ask of Windows. The process ends when its pipes close.
func endWithParent(*exec.Cmd) {}

// cpuTime returns how long a process has computed, or 0 if that is unknown.
func cpuTime(pid int) time.Duration {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return 0
	}
	defer windows.CloseHandle(process)
	var created, exited, kernel, user windows.Filetime
	if windows.GetProcessTimes(process, &created, &exited, &kernel, &user) != nil {
		return 0
	}
	ticks := func(t windows.Filetime) time.Duration {
		return time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)
	}
	return (ticks(kernel) + ticks(user)) * 100 * time.Nanosecond
}
