package host

import (
	"crypto/rand"
	"os"
	"os/exec"

	"golang.org/x/sys/windows"
)

// openPipes makes named pipes, since Go cannot hand Node further descriptors,
// and adds their names to cmd's arguments. Each admits one local client.
func openPipes(cmd *exec.Cmd) (*pipes, error) {
	p := new(pipes)
	for _, end := range []struct {
		file   **os.File
		access uint32
	}{{&p.in, windows.PIPE_ACCESS_INBOUND}, {&p.out, windows.PIPE_ACCESS_DUPLEX}, {&p.answers, windows.PIPE_ACCESS_DUPLEX}} {
		const bufferSize = 64 << 10
		name := `\\.\pipe\tau-` + rand.Text()
		handle, err := windows.CreateNamedPipe(windows.StringToUTF16Ptr(name), end.access|windows.FILE_FLAG_FIRST_PIPE_INSTANCE,
			windows.PIPE_TYPE_BYTE|windows.PIPE_REJECT_REMOTE_CLIENTS, 1, bufferSize, bufferSize, 0, nil)
		if err != nil {
			p.close()
			return nil, err
		}
		*end.file, cmd.Args = os.NewFile(uintptr(handle), name), append(cmd.Args, name)
	}
	return p, nil
}

// connect waits until the process has opened its ends, or has exited.
func (p *pipes) connect(exited <-chan struct{}) {
	files := []*os.File{p.in, p.out, p.answers}
	connected := make(chan struct{})
	defer close(connected)
	go func() {
		select {
		case <-connected:
		case <-exited:
			// Only a client ends the wait below. This one leaves at once, so the reading ends too.
			for _, file := range files {
				client, _ := os.OpenFile(file.Name(), os.O_WRONLY, 0)
				closeFiles(client)
			}
		}
	}()
	for _, file := range files {
		_ = windows.ConnectNamedPipe(windows.Handle(file.Fd()), nil) // a client that came first counts as an error
	}
}

// openEnd opens a pipe in the process.
func openEnd(name string, flag int) (*os.File, error) { return os.OpenFile(name, flag, 0) }

// A pipeListener holds pipes that a running process opens by their names.
type pipeListener struct {
	names []string
	pipes *pipes
}

func listenForPipes() (*pipeListener, error) {
	var cmd exec.Cmd
	p, err := openPipes(&cmd)
	return &pipeListener{cmd.Args, p}, err
}

// accept waits until the process has opened its ends.
func (l *pipeListener) accept() error {
	l.pipes.connect(nil)
	return nil
}

// close has nothing to do: the names go with the pipes.
func (*pipeListener) close() {}
