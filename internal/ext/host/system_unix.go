//go:build unix && !linux

package host

import (
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// endWithParent has nothing to ask of these systems. The process ends when its pipes close.
func endWithParent(*exec.Cmd) {}

// cpuTime returns how long a process has computed, or 0 if that is unknown.
func cpuTime(pid int) time.Duration {
	clock, _ := exec.Command("/bin/ps", "-o", "time=", "-p", strconv.Itoa(pid)).Output()
	var seconds float64
	for part := range strings.SplitSeq(strings.TrimSpace(string(clock)), ":") {
		n, _ := strconv.ParseFloat(part, 64)
		seconds = seconds*60 + n
	}
	return time.Duration(seconds * float64(time.Second))
}
