//go:build unix

package proc

// This file is about what happens when Tau dies. After SIGKILL none of its own
// code runs, so a small shell waits for the end of a pipe that only Tau holds.

import (
	_ "embed" // for the scripts
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
)

var (
	//go:embed reaper.sh
	reaperScript string
	//go:embed outlive.sh
	outliveScript string
)

// reaper is the one shell, started with the first command, that ends running commands when this process dies.
var reaper struct {
	sync.Mutex
	running map[int]bool
	shell   *exec.Cmd
	input   *os.File
}

// prepareTie starts the reaper ahead of the first command. Starting it afterwards would
// leave the command untied for as long as that takes, which is long on a busy machine.
func prepareTie() {
	reaper.Lock()
	defer reaper.Unlock()
	if reaper.shell == nil {
		_ = startReaper() // tie tries again
	}
}

// tie makes a detached process and its descendants end with this one, until untie is called.
func tie(root *os.Process) (untie func()) {
	pid := root.Pid
	setRunning(pid, true)
	return func() { setRunning(pid, false) }
}

func setRunning(pid int, running bool) {
	reaper.Lock()
	defer reaper.Unlock()
	if reaper.running == nil {
		reaper.running = map[int]bool{}
	}
	if reaper.running[pid] = true; !running {
		delete(reaper.running, pid)
	}
	var line []byte
	for _, pid := range slices.Sorted(maps.Keys(reaper.running)) {
		line = append(strconv.AppendInt(line, int64(pid), 10), ' ')
	}
	line = append(line, '\n')
	// The write fails when someone has killed the shell.
	if _, err := reaper.input.Write(line); err != nil && running && startReaper() == nil {
		_, _ = reaper.input.Write(line) // a command is still worth running without a reaper
	}
}

func startReaper() error {
	if reaper.shell != nil {
		reaper.input.Close()
		_ = reaper.shell.Wait() // it has ended
		reaper.shell = nil
	}
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	defer r.Close()
	shell := helper(reaperScript, "tau-reaper")
	shell.Stdin = r
	if err := shell.Start(); err != nil {
		w.Close()
		return err
	}
	reaper.shell, reaper.input = shell, w
	return nil
}

// helper returns a shell that holds on to no folder, terminal or secret. The
// script is in its environment, where `pkill -f cat` or `ps | grep` cannot match it.
func helper(script string, args ...string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", append([]string{"-c", `eval "$SCRIPT"`}, args...)...)
	cmd.Dir, cmd.Env = "/", []string{"SCRIPT=" + script, "PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	Detach(cmd)
	return cmd
}

// Outlive keeps the processes' output open after this process has ended, and has
// it appended to a log from then on. A closed pipe would kill a server at its next line.
func (l *Leftover) Outlive(log string) error {
	if !l.Prints() {
		return os.ErrClosed
	}
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	defer r.Close()
	shell := helper(outliveScript, "tau-log", log, strconv.Itoa(maxLog/512), strconv.Itoa(keptLog), droppedNote)
	shell.Stdin, shell.ExtraFiles = l.output.pipe, []*os.File{r}
	if err := l.output.whileOpen(shell.Start); err != nil {
		w.Close()
		return err
	}
	go func() {
		<-l.output.closed
		w.Close()
		_ = shell.Wait() // it finds nothing to copy, and ends
	}()
	return nil
}
