//go:build unix

package proc

import (
	"os"
	"syscall"
)

// KillAttached ends a process that shares its caller's group, and asks those of
// its descendants to end that share it too. Detached ones were meant to outlive it.
func KillAttached(root *os.Process) {
	// Listed first: once a parent has died, nothing ties its children to root.
	children := map[int][]int{}
	for _, p := range processes() {
		if p.group == syscall.Getpgrp() {
			children[p.parent] = append(children[p.parent], p.pid)
		}
	}
	if root.Kill() != nil {
		return // it has been reaped, and its number may be another's
	}
	for queue := children[root.Pid]; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		_ = syscall.Kill(queue[0], syscall.SIGTERM) // fails for one that has ended
	}
}
