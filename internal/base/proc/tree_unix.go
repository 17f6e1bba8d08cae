//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Detach makes cmd start in a session of its own. It then gets no Ctrl+C meant
// for Tau, and a password prompt fails at once instead of waiting unseen.
func Detach(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
}

func exitStatus(state *os.ProcessState) int {
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// killTree asks root and its descendants to end, and forces them once gone is
// closed or the grace period is over.
func killTree(root *os.Process, gone <-chan struct{}) {
	// Listed first: once a parent has died, nothing ties its children to root.
	groups := groupsUnder(root.Pid, processes())
	signalGroups(groups, syscall.SIGTERM)
	select {
	case <-gone:
	case <-time.After(termGrace):
	}
	signalGroups(groups, syscall.SIGKILL)
}

// killSession is killTree for a root that has ended.
func killSession(root int, gone func() bool) {
	groups := groupsUnder(root, processes())
	signalGroups(groups, syscall.SIGTERM)
	for deadline := time.Now().Add(termGrace); !gone() && time.Now().Before(deadline); {
		time.Sleep(poll)
	}
	signalGroups(groups, syscall.SIGKILL)
}

func groupExists(group int) bool { return syscall.Kill(-group, 0) == nil }

func sessionMembers(session int) (pids []int) {
	for _, p := range processes() {
		if p.session == session {
			pids = append(pids, p.pid)
		}
	}
	return pids
}

func signalGroups(groups map[int]bool, signal syscall.Signal) {
	for group := range groups {
		_ = syscall.Kill(-group, signal) // fails for those that have ended
	}
}

type process struct{ pid, parent, group, session int }

// groupsUnder returns the process groups of root's session and of all that
// descend from it. Job control, timeout(1) and setsid(1) each make new ones.
func groupsUnder(root int, all []process) map[int]bool {
	children := map[int][]process{}
	for _, p := range all {
		if p.session == root {
			p.parent = root
		}
		if p.pid != root {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	groups := map[int]bool{root: true}
	for queue := children[root]; len(queue) > 0; queue = queue[1:] {
		// To kill(2), the groups 0 and 1 mean "my own" and "everyone".
		if queue[0].group > 1 {
			groups[queue[0].group] = true
		}
		queue = append(queue, children[queue[0].pid]...)
	}
	return groups
}
