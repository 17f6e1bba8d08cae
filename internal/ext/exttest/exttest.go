// Package exttest runs the test files of extensions. A test file is loaded in
// an extension host, where "tau/test" drives the real program over RPC. This
// package gives each test a scratch home and a scripted model.
package exttest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/internal/ext/host"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/tui/text"
)

// Runner runs test files and counts their tests.
type Runner struct {
	Out            io.Writer
	WorkspaceOf    host.WorkspaceOf
	Passed, Failed int
}

// Run runs the tests in a file against extensions, given as for -e. An error
// means that the file could not be run, or holds no test.
func (r *Runner) Run(ctx context.Context, file string, extensions []string) error {
	// Tau's own place for such files is in the home folder, where a test's git could find a repository of dotfiles.
	scratch, err := os.MkdirTemp("", "tau-test")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	entry := filepath.Join(scratch, "entry.ts")
	source := fmt.Sprintf("import %s;\nexport { runner as default } from \"tau/test\";\n", jsonx.Must(file))
	if err := os.WriteFile(entry, []byte(source), 0o600); err != nil {
		return err
	}
	fixtures := &fixtures{root: scratch, extensions: extensions}
	defer fixtures.end()
	host := host.New(host.Options{WorkspaceOf: r.WorkspaceOf, Attach: func(p *host.Process) { p.Conn.Serve("test", r.methods(fixtures, file)) }})
	session, err := harness.New(harness.Options{
		AgentDir: scratch, Ephemeral: true, Trust: new(false), Extensions: []harness.Extension{host},
		Resources: harness.Resources{Extensions: []string{entry}, NoExtensions: true},
	})
	if err != nil {
		return err
	}
	return errors.Join(r.runIn(ctx, session, file), session.Close(ctx))
}

func (r *Runner) runIn(ctx context.Context, session *harness.Session, file string) error {
	faults := make(chan error, 1)
	session.Subscribe(func(event harness.Event) {
		if fault, ok := event.(*harness.ExtensionError); ok && len(faults) == 0 {
			faults <- fmt.Errorf("%s: %s", file, fault.Error)
		}
	})
	before := r.Passed + r.Failed
	err := session.Start(ctx, harness.Frontend{})
	if err == nil && len(faults) == 0 {
		_, err = session.Submit(ctx, harness.Input{Text: "/test"})
	}
	switch {
	case len(faults) > 0:
		return <-faults
	case err == nil && r.Passed+r.Failed == before:
		return fmt.Errorf("%s has no test", file)
	}
	return err
}

type outcome struct {
	Name    string          `json:"name"`
	Failure *protocol.Error `json:"failure"`
}

func (r *Runner) methods(fixtures *fixtures, file string) protocol.Object {
	return protocol.Object{ // protocol: test
		"begin":    protocol.Func(fixtures.begin),
		"plan":     protocol.Setter(fixtures.plan),
		"requests": protocol.Getter(fixtures.requests),
		"end": protocol.Setter(func(test outcome) {
			fixtures.end()
			r.report(test, file)
		}),
	}
}

func (r *Runner) report(test outcome, file string) {
	if test.Failure == nil {
		r.Passed++
		fmt.Fprintln(r.Out, "ok  ", text.OneLine(test.Name))
		return
	}
	r.Failed++
	lines := strings.Split(test.Failure.Message, "\n")
	for frame := range strings.Lines(host.NewBundler().Cache.MapStack(test.Failure.Stack)) {
		if strings.Contains(frame, filepath.Base(file)) {
			lines = append(lines, strings.TrimSpace(frame)+quote(file, frame))
		}
	}
	fmt.Fprintf(r.Out, "FAIL %s\n     %s\n", text.OneLine(test.Name), text.Sanitize(strings.Join(lines, "\n     ")))
}

// quote returns the line of a file that a stack frame names. A bare assert says only "false == true".
func quote(file, frame string) string {
	var number int
	_, place, _ := strings.Cut(frame, filepath.Base(file)+":")
	_, _ = fmt.Sscanf(place, "%d", &number) // without one there is nothing to quote
	source, _ := textfile.Read(file)
	if lines := strings.Split(source, "\n"); 0 < number && number <= len(lines) {
		return "\n       " + strings.TrimSpace(lines[number-1])
	}
	return ""
}
