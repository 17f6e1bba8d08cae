// Package until is the bundled extension that gives a run a finish line: a
// command that must pass. It runs whenever the model would stop, and its failure goes back to the model.
package until

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
)

// Name is the name of the extension, of its flag and of its command.
const Name = "until"

const (
	noteType       = "tau.until"
	defaultRetries = 5
	defaultSeconds = 30 * 60
)

// Extension is the extension. Its command lasts through reloads and moves to other sessions.
// It must load after the other extensions, so that the command judges a run when they have had their say.
type Extension struct {
	mu       sync.Mutex
	command  string
	failures int // since the user's latest message
}

// New returns the extension with the command of --until, which may be empty.
func New(command string) *Extension { return &Extension{command: command} }

// HasCommand reports whether a command is set, which keeps the extension on whatever the settings say.
func (e *Extension) HasCommand() bool { return e.current() != "" }

// limits are the values of the extension's other flags.
type limits struct{ retries, seconds int }

// Load implements [harness.Extension].
func (e *Extension) Load(_ context.Context, api *harness.API) error {
	session := api.Session()
	api.RegisterFlag(harness.Flag{Name: Name, Description: "Go on until this command passes"})
	l := limits{
		retries: number(api, "until-retries", "Send the failure of --until back this many times", defaultRetries),
		seconds: number(api, "until-timeout", "Give the command of --until this many seconds; 0 for no limit", defaultSeconds),
	}
	// An extension or a template of the user's keeps the name.
	if !slices.ContainsFunc(session.Commands(), func(c harness.Command) bool { return c.Name == Name }) {
		api.RegisterCommand(harness.Command{
			Name: Name, ArgumentHint: "[COMMAND|off]", Description: "Keep the model working until a command passes",
			Run: func(_ context.Context, arguments string) error {
				e.configure(session, strings.TrimSpace(arguments))
				return nil
			},
		})
	}
	harness.On(api, func(context.Context, *hook.SessionStart) error {
		if command := e.current(); command != "" {
			showStatus(session, "until: ", command)
		}
		return nil
	})
	harness.On(api, func(context.Context, *hook.Settled) error {
		e.set(e.current())
		return nil
	})
	harness.On(api, func(ctx context.Context, event *hook.BeforeSettle) error {
		return e.check(ctx, session, l, event)
	})
	return nil
}

// number registers a flag for a whole number. A bad value counts as a failure to load, so that no unwatched run starts.
func number(api *harness.API, name, description string, fallback int) int {
	text, given := api.RegisterFlag(harness.Flag{Name: name, Description: fmt.Sprintf("%s (default %d)", description, fallback)})
	if !given {
		return fallback
	}
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		api.Report("load", fmt.Errorf("--%s needs a whole number, not %q", name, text))
		return fallback
	}
	return int(n)
}

func (e *Extension) current() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.command
}

// set takes a command, and starts the count of its failures again.
func (e *Extension) set(command string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.command, e.failures = command, 0
}

func (e *Extension) countFailure() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.failures++
	return e.failures
}

// configure carries out /until.
func (e *Extension) configure(session *harness.Session, arguments string) {
	if arguments == "off" {
		e.set("")
	} else if arguments != "" {
		e.set(arguments)
	}
	command, message := e.current(), "No command has to pass. Set one with /until COMMAND."
	if command != "" {
		message = "Each run goes on until this passes: " + command + "\nEnd that with /until off."
	}
	showStatus(session, "until: ", command)
	session.Show(&harness.Notice{Level: "info", Message: message})
}

func showStatus(session *harness.Session, label, command string) {
	status := &harness.Status{Key: Name}
	if command != "" {
		status.Text = label + strings.Join(strings.Fields(command), " ")
	}
	session.Show(status)
}

// check runs the command when the model would stop. Every way out but a pass
// sends the model back to work or fails the run, or else the run was aborted.
func (e *Extension) check(ctx context.Context, session *harness.Session, l limits, event *hook.BeforeSettle) error {
	command := e.current()
	if command == "" || event.Outcome != "completed" {
		return nil
	}
	showStatus(session, "checking: ", command)
	defer func() { showStatus(session, "until: ", e.current()) }()
	record, err := run(ctx, session, command, l.seconds)
	switch {
	case ctx.Err() != nil:
		return nil
	case err != nil:
		event.Failure = fmt.Sprintf("the command `%s` could not be run: %v", command, err)
		return nil
	case record.ExitCode != nil && *record.ExitCode == 0:
		session.Show(&harness.Notice{Level: "info", Message: "Passed: " + command})
		return nil
	}
	report := describe(record, l.seconds)
	if e.countFailure() > l.retries {
		event.Failure = fmt.Sprintf("the check did not pass, and was sent back as often as --until-retries allows (%d). %s", l.retries, report)
		return nil
	}
	text := "The work is not done until a check passes. " + report + "\nFix the cause. The check runs again when you stop."
	note := &ai.CustomMessage{CustomType: noteType, Content: ai.TextContents(text), Display: true, Plain: true}
	return session.Send(ctx, note, harness.SendNow, harness.FollowUp)
}

// run runs the command as the user's own, so that it is confined wherever those are: it runs code that the model wrote.
func run(ctx context.Context, session *harness.Session, command string, seconds int) (*ai.BashMessage, error) {
	if seconds > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
		defer cancel()
	}
	return session.Bash(ctx, command, true, nil)
}

func describe(record *ai.BashMessage, seconds int) string {
	ending := "was killed"
	if record.Cancelled {
		ending = fmt.Sprintf("was stopped after %d s", seconds)
	} else if record.ExitCode != nil {
		ending = fmt.Sprintf("exited with code %d", *record.ExitCode)
	}
	output := strings.TrimSpace(record.Output)
	if output == "" {
		return fmt.Sprintf("The command `%s` %s, and printed nothing.", record.Command, ending)
	}
	report := fmt.Sprintf("The command `%s` %s:\n<output>\n%s\n</output>", record.Command, ending, output)
	if record.Truncated && record.FullOutputPath != "" {
		report += "\nThat is the end of the output; all of it is in " + record.FullOutputPath + "."
	}
	return report
}
