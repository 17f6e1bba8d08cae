//go:build unix

package host

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/tau/tau/internal/base/scratch"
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

// A pipeListener holds pipes that a running process opens by their names.
type pipeListener struct {
	names []string
	pipes pipes
	dir   string
}

func listenForPipes() (*pipeListener, error) {
	dir, err := scratch.Mkdir("pipes")
	if err != nil {
		return nil, err
	}
	l := &pipeListener{dir: dir}
	for _, name := range []string{"up", "down", "answers"} {
		name = filepath.Join(dir, name)
		if err := syscall.Mkfifo(name, 0o600); err != nil {
			l.close()
			return nil, err
		}
		l.names = append(l.names, name)
	}
	return l, nil
}

// accept waits until the process has opened its ends, which it does in the same order.
func (l *pipeListener) accept() error {
	defer l.close()
	in, err1 := os.Open(l.names[0])
	out, err2 := os.OpenFile(l.names[1], os.O_WRONLY, 0)
	answers, err3 := os.OpenFile(l.names[2], os.O_WRONLY, 0)
	l.pipes = pipes{in: in, out: out, answers: answers}
	return cmp.Or(err1, err2, err3)
}

// close takes the names away. Pipes that are open stay so.
func (l *pipeListener) close() { _ = os.RemoveAll(l.dir) }
