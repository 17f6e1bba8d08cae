//go:build unix

package tshost

import (
	"cmp"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// openPipes makes the pipes and adds their descriptors to cmd's arguments.
func openPipes(cmd *exec.Cmd) (*pipes, error) {
	in, theirOut, err1 := os.Pipe()
	theirIn, out, err2 := os.Pipe()
	theirAnswers, answers, err3 := os.Pipe()
	p := &pipes{in: in, out: out, answers: answers, theirs: []*os.File{theirOut, theirIn, theirAnswers}}
	if err := cmp.Or(err1, err2, err3); err != nil {
		p.close()
		return nil, err
	}
	cmd.ExtraFiles, cmd.Args = p.theirs, append(cmd.Args, "3", "4", "5")
	return p, nil
}

// connect completes the pipes once the process has started. With its ends closed here, its exit ends the reading.
func (p *pipes) connect(<-chan struct{}) { closeFiles(p.theirs...) }

// openEnd opens a pipe in the process, and keeps it from that one's children.
func openEnd(name string, flags int) (*os.File, error) {
	fd, err := strconv.Atoi(name)
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(fd)
	if err := syscall.SetNonblock(fd, flags&syscall.O_NONBLOCK != 0); err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), "pipe"), nil
}
