// Package headless runs a session without a user: it answers the messages of
// the command line and writes the last reply, or every event as JSON.
package headless

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/tui/text"
)

var errBroken = errors.New("an extension did not load; mend it, or run with --no-extensions")

// Options say what to ask and where the answers go.
type Options struct {
	JSON        bool
	Out, Errors io.Writer
	// Terminal says that a terminal shows Out, so that the reply must not control it.
	Terminal bool
	// NeedsRun makes it an error if the inputs start no run, because then no check at its end has passed.
	NeedsRun bool
	// Inputs is called when the session has started, as only then are extensions' flags known.
	Inputs func() ([]harness.Input, error)
}

// Run starts the session and answers the inputs in turn, up to the first that fails.
func Run(ctx context.Context, session *harness.Session, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	mode, records := "print", NewRecords(options.Out, stop)
	if options.JSON {
		mode = "json"
		records.Write(session.Store().Header())
		session.Subscribe(func(event harness.Event) {
			if InProtocol(event) {
				records.WriteEvent(event)
			}
		})
	} else {
		session.Subscribe(func(event harness.Event) { showNote(options.Errors, event) })
	}
	var latest atomic.Pointer[ai.AssistantMessage] // of any run, also one that an extension began
	session.Subscribe(func(event harness.Event) {
		if end, ok := event.(*agent.TurnEnd); ok {
			latest.Store(end.Message)
		}
	})
	if err := Start(ctx, session, harness.Frontend{Mode: mode}, options.Errors); err != nil {
		return err
	}
	inputs, err := options.Inputs()
	if err != nil {
		return err
	}
	reply, err := answer(ctx, session, inputs)
	err = cmp.Or(err, unfinished(latest.Load(), options.NeedsRun))
	if reply != nil && !options.JSON && !reply.Failed() {
		err = errors.Join(err, printReply(reply, options))
	}
	return cmp.Or(records.Err(), err)
}

// showNote writes what Tau itself says to the model, which print mode would otherwise hide.
func showNote(errs io.Writer, event harness.Event) {
	if end, ok := event.(*agent.MessageEnd); ok {
		if note, ok := end.Message.(*ai.CustomMessage); ok && note.Display && strings.HasPrefix(note.CustomType, "tau.") {
			Warn(errs, "to the model: "+note.Content.Text())
		}
	}
}

// Start starts a session whose faults and warnings go to errs. It fails if an
// extension does not load, since nobody is there to notice a missing gate.
func Start(ctx context.Context, session *harness.Session, frontend harness.Frontend, errs io.Writer) error {
	var broken atomic.Bool
	session.Subscribe(func(event harness.Event) {
		switch event := event.(type) {
		case *harness.Warning:
			Warn(errs, event.Message)
		case *harness.ExtensionError:
			broken.CompareAndSwap(false, event.Event == "load")
			WarnOfExtension(errs, event)
		case *harness.CompactionEnd:
			if event.ErrorMessage != "" {
				Warn(errs, "compaction failed: "+event.ErrorMessage)
			}
		}
	})
	if err := session.Start(ctx, frontend); err != nil {
		return err
	}
	if broken.Load() {
		return errBroken
	}
	return nil
}

func answer(ctx context.Context, session *harness.Session, inputs []harness.Input) (last *ai.AssistantMessage, err error) {
	var commandFailed, broken atomic.Bool
	defer session.Subscribe(func(event harness.Event) {
		if fault, ok := event.(*harness.ExtensionError); ok && fault.Event == "command" {
			commandFailed.Store(true)
		} else if ok && fault.Event == "load" {
			broken.Store(true)
		}
	})()
	for _, input := range inputs {
		if err := session.Wait(ctx); err != nil { // for a run that an extension began at the start
			return last, err
		}
		reply, err := session.Prompt(ctx, input.Text, input.Images...)
		last = cmp.Or(reply, last)
		switch {
		case err != nil && reply != nil && reply.Failure != nil && reply.Failure.Kind == ai.FailureAuth && !strings.Contains(reply.ErrorMessage, "/login"):
			return last, fmt.Errorf("%w\nCheck the key for %s, or run: tau auth login %[2]s", err, reply.Provider)
		case err != nil:
			return last, err
		case broken.Load():
			return last, errBroken
		case commandFailed.Load():
			return last, errors.New("the command failed")
		}
	}
	return last, session.Wait(ctx) // an extension may have started a run of its own
}

// unfinished returns an error unless the session's last reply, which is nil if there was none, stands for finished work.
func unfinished(reply *ai.AssistantMessage, needsRun bool) error {
	switch {
	case reply == nil && needsRun:
		return errors.New("no message started a run, so the command of --until never ran")
	case reply == nil:
		return nil
	case reply.Failed():
		return errors.New(reply.ErrorMessage)
	case reply.StopReason == ai.StopLength:
		return errors.New("the reply was cut off at the model's output limit, or by a full context window")
	}
	return nil
}

func printReply(reply *ai.AssistantMessage, options Options) error {
	body := reply.Content.Text()
	if options.Terminal {
		body = text.Sanitize(body)
	}
	if body == "" {
		return nil // a tool ended the run
	}
	_, err := fmt.Fprintln(options.Out, body)
	return err
}

// Warn writes a diagnostic, which may quote anyone's text.
func Warn(errs io.Writer, message string) { fmt.Fprintln(errs, "tau: "+text.Sanitize(message)) }

// WarnOfExtension writes an extension's fault.
func WarnOfExtension(errs io.Writer, fault *harness.ExtensionError) {
	Warn(errs, fmt.Sprintf("extension %s (%s): %s", fault.Path, fault.Event, fault.Error))
}
