package host

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/ext/jsrt/bundle"
)

const (
	// compileArgument follows [ChildCommand] for a process that answers each line of its input with a build.
	compileArgument = "compile"
	// compilerPause is how long such a process waits for another build. Imports come in
	// bursts, and starting a process costs more than compiling a small file.
	compilerPause = 3 * time.Second
)

// newDelegatingBundler returns a bundler that compiles in other processes. A first start then
// holds up no frame and no key, and the compiler's memory goes back to the system with its process.
func newDelegatingBundler() *bundle.Bundler {
	bundler := NewBundler()
	bundler.Delegate = (&compilers{idle: make(chan *compiler), waiting: make(chan struct{}, 1)}).build
	return bundler
}

// compilers starts a process for each build that is under way, and keeps one for a while afterwards.
type compilers struct {
	// idle has no buffer, so a compiler is either taken for a build or stopped, never both.
	idle chan *compiler
	// waiting is full while a compiler is on offer.
	waiting chan struct{}
}

func (p *compilers) build(request []byte) (response []byte, err error) {
	var c *compiler
	select {
	case c = <-p.idle:
	default:
		if c, err = startCompiler(); err != nil {
			return nil, err
		}
	}
	if response, err = c.build(request); err != nil {
		c.stop()
		return nil, err
	}
	crash.Go(func() { p.offer(c) })
	return response, nil
}

func (p *compilers) offer(c *compiler) {
	select {
	case p.waiting <- struct{}{}:
		defer func() { <-p.waiting }()
	default:
		c.stop()
		return
	}
	select {
	case p.idle <- c:
	case <-time.After(compilerPause):
		c.stop()
	}
}

type compiler struct {
	cmd       *exec.Cmd
	requests  io.WriteCloser
	responses *bufio.Reader
}

func startCompiler() (*compiler, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, ChildCommand, compileArgument)
	endWithParent(cmd)
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	responses, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &compiler{cmd, requests, bufio.NewReader(responses)}, cmd.Start()
}

func (c *compiler) build(request []byte) ([]byte, error) {
	if _, err := c.requests.Write(append(request, '\n')); err != nil {
		return nil, err
	}
	return c.responses.ReadBytes('\n')
}

func (c *compiler) stop() {
	c.requests.Close()
	_ = c.cmd.Wait() // Its builds have been answered, or have failed already.
}

// serveBuilds is the compiler's side. It ends with its input.
func serveBuilds(in io.Reader, out io.Writer) error {
	for requests := bufio.NewReader(in); ; {
		request, err := requests.ReadBytes('\n')
		if err != nil {
			return nil // Tau has stopped it, or has ended.
		}
		response, err := NewBundler().Answer(request)
		if err != nil {
			return err
		}
		if _, err := out.Write(append(response, '\n')); err != nil {
			return err
		}
	}
}
