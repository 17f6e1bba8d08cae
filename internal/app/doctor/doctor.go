// Package doctor finds out what of a user's set-up works, and says how to mend the rest.
package doctor

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/workspace"
)

// A Verdict says how a part of the set-up stands.
type Verdict string

// The verdicts.
const (
	OK    Verdict = "ok"
	Note  Verdict = "note" // it works, or is not in use, but the user may want to act
	Fault Verdict = "FAULT"
)

// A Finding is one line of the report.
type Finding struct {
	Verdict      Verdict
	Topic        string
	Text, Remedy string
}

// Options hold what only the program around a session knows.
type Options struct {
	// Request allows one paid request to the default model.
	Request bool
}

// An exam is one look at a started session.
type exam struct {
	Options
	session *app.Session
	space   *workspace.Workspace
	// What the session said while it started.
	warnings []string
	failures []*harness.ExtensionError
}

// Examine starts a session that was opened to be inspected, and looks at its credentials, model, extensions, packages, MCP servers and files.
func Examine(ctx context.Context, s *app.Session, options Options) []Finding {
	e := &exam{Options: options, session: s, space: s.Workspace()}
	startErr := e.start(ctx)
	findings := slices.Concat(e.credentials(ctx), e.model(ctx), e.extensions(), e.packages(), e.servers(ctx), e.files())
	if startErr != nil {
		findings = append(findings, Finding{Fault, "Start", startErr.Error(), "mend that; Tau does not start until then"})
	}
	return findings
}

func (e *exam) start(ctx context.Context) error {
	var mu sync.Mutex // extensions may still speak while the start returns
	var warnings []string
	var failures []*harness.ExtensionError
	defer e.session.Subscribe(func(event harness.Event) {
		mu.Lock()
		defer mu.Unlock()
		switch event := event.(type) {
		case *harness.Warning:
			warnings = append(warnings, event.Message)
		case *harness.ExtensionError:
			failures = append(failures, event)
		}
	})()
	err := e.session.Start(ctx, harness.Frontend{})
	mu.Lock()
	defer mu.Unlock()
	e.warnings, e.failures = slices.Clone(warnings), slices.Clone(failures)
	return err
}

// Print writes a report, with each text passed through clean first. It reports whether there is a fault.
func Print(w io.Writer, findings []Finding, clean func(string) string) (faulty bool) {
	const layout = "%-5s  %-11s  %s\n"
	faults := 0
	for _, f := range findings {
		summary, _, _ := strings.Cut(clean(f.Text), "\n    at ") // a stack would fill the screen
		fmt.Fprintf(w, layout, f.Verdict, f.Topic, text.OneLine(summary))
		if f.Remedy != "" {
			fmt.Fprintf(w, layout, "", "", "→ "+text.OneLine(clean(f.Remedy)))
		}
		if f.Verdict == Fault {
			faults++
		}
	}
	fmt.Fprintf(w, "\nFaults: %d\n", faults)
	return faults > 0
}
