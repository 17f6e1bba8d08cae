package host

import (
	"fmt"
	"io"
	"os"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/jsrt"
)

// AttachCommand is the first argument with which ts/host/launcher.ts starts Tau.
const AttachCommand = "__attach"

const attachMain = "sdk/attach.ts"

// ServeAttached serves the SDK to the Node program that started this process,
// until that ends. The roles of a [Script] are reversed, so the pipes have
// names. They go to standard output, with the script that connects to them.
func ServeAttached(workspaceOf WorkspaceOf) error {
	bundler := NewBundler()
	script, err := jsrt.NodeScript(bundler, attachMain)
	if err != nil {
		return err
	}
	p, server := newProgram(bundler, workspaceOf)
	defer server.Close()
	p.Conn.Serve("host", p.hostObject())
	listener, err := listenForPipes()
	if err != nil {
		return err
	}
	defer listener.close()
	if _, err := fmt.Printf("%s\n", jsonx.Must(map[string]any{"script": script, "pipes": listener.names})); err != nil {
		return err
	}
	accepted, gone := make(chan error, 1), make(chan struct{})
	go func() { accepted <- listener.accept() }()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // The program holds the other end, and writes nothing.
		close(gone)
	}()
	select {
	case <-gone:
		return nil
	case err := <-accepted:
		if err == nil {
			_ = p.Conn.Run(listener.pipes.ends(), func(err error) { p.report("", "call", err) }) // It ends with the program.
		}
		return err
	}
}
