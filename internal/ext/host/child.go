package host

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/tau/tau/internal/ext/host/draw"
	"github.com/tau/tau/internal/ext/host/piapi"
	"github.com/tau/tau/internal/ext/jsrt"
	"github.com/tau/tau/internal/ext/protocol"
)

// ChildCommand is the first argument with which a [Host] starts the running program again.
const ChildCommand = "__extension-host"

// interruptMethod is the note that the embedded host answers in Go, by ending the JavaScript that is running.
const interruptMethod = "host.interrupt"

// Serve is the embedded host process or the compiler, given the arguments after [ChildCommand].
// It returns the exit code.
func Serve(args []string) (int, error) {
	if len(args) == 1 && args[0] == compileArgument {
		return 0, serveBuilds(os.Stdin, os.Stdout)
	}
	// JavaScript has one thread, and each further processor would keep a heap of its own.
	runtime.GOMAXPROCS(1)
	return serve(mainFile, args)
}

func serve(main string, args []string) (int, error) {
	if len(args) < 4 {
		return 2, errors.New(ChildCommand + " is for Tau's own use")
	}
	out, err1 := openEnd(args[0], os.O_WRONLY)
	in, err2 := openEnd(args[1], os.O_RDONLY|syscall.O_NONBLOCK) // a blocked read would hold on to a processor
	answers, err3 := openEnd(args[2], os.O_RDONLY)
	self, err4 := os.Executable()
	if err := cmp.Or(err1, err2, err3, err4); err != nil {
		return 1, err
	}
	objects := piapi.Pure()
	maps.Copy(objects, draw.Pure())
	// The buffer lets the reader see an interrupt behind what a busy engine has not taken.
	c := &child{out: out, answers: bufio.NewReader(answers), lines: make(chan string, 4096), objects: objects}
	engine := jsrt.New(jsrt.Config{
		Bundler: NewBundler(),
		Main:    main,
		Funcs:   map[string]any{"ipc.write": c.write, "ipc.readAnswer": c.readAnswer, "ipc.next": c.next, "ipc.direct": c.direct},
		// With no script in argv[1], extensions take execPath for the agent itself.
		Process: jsrt.Process{
			Args: append([]string{self, ""}, args[4:]...), ExecPath: self, Env: os.Environ(),
			Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		},
	})
	go c.listen(in, engine.Interrupt)
	return engine.Run(context.Background())
}

// child holds the pipes for ts/host/channel.ts.
type child struct {
	out     io.Writer
	answers *bufio.Reader
	lines   chan string
	objects protocol.Objects
}

func (c *child) listen(in io.Reader, interrupt func()) {
	for lines := bufio.NewReader(in); ; {
		line, err := readLine(lines)
		switch {
		case err != nil:
			close(c.lines)
			time.Sleep(2 * exitGrace)
			os.Exit(1) // Tau is gone, and JavaScript is too busy to notice
		case line == "n 0 "+interruptMethod+" ":
			interrupt()
		default:
			c.lines <- line
		}
	}
}

func readLine(r *bufio.Reader) (string, error) {
	line, err := r.ReadString('\n')
	return strings.TrimSuffix(line, "\n"), err
}

// next returns "" at the end.
func (c *child) next() string { return <-c.lines }

func (c *child) readAnswer() (string, error) { return readLine(c.answers) }

func (c *child) write(line string) {
	_, _ = io.WriteString(c.out, line+"\n") // listen notices that Tau is gone
}

func (c *child) direct(ctx context.Context, method, params string) (string, error) {
	result, err := c.objects.Invoke(ctx, method, []byte(params))
	return string(result), err
}
