package main

import (
	"context"
	"errors"
	"os"

	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/app/doctor"
	"github.com/tau/tau/internal/workspace"
)

func doctorCommand() command {
	return command{name: "doctor", summary: "Check this set-up, and say how to mend what does not work", run: runDoctor, usage: `
Usage: tau doctor [--request] [session options]

Checks credentials, the default model, extensions, packages, MCP servers, the
sandbox and the terminal's keys. It installs nothing, and exits with 1 on a fault.

  --request  Also send the model one short request, which may cost money`}
}

func runDoctor(ctx context.Context, argv []string) error {
	a, request, err := parseInspecting(argv, "--request")
	if err != nil {
		return err
	} else if len(a.words) > 0 {
		return errors.New("tau doctor takes only options; to send that as a message, use tau -- doctor …")
	}
	a.options.Offline, a.options.NoMCP = true, true // no package is installed, and the doctor connects to the servers itself
	a.prepareProcess()
	s, err := app.New(a.options)
	if err != nil {
		return err
	}
	space := s.Workspace()
	findings := doctor.Examine(ctx, s, doctor.Options{Request: request})
	findings = append(findings, examineSandbox(ctx, space), doctor.Keys(ctx, os.Stdin, os.Stdout))
	shorten := shortener(s.Dir())
	if doctor.Print(os.Stdout, findings, func(text string) string { return shorten.Replace(space.Redact(text)) }) {
		err = exitCode(1)
	}
	return errors.Join(err, closeSession(ctx, s))
}

// examineSandbox has no fault to report: a sandbox that was asked for and does not work has stopped the session before.
func examineSandbox(ctx context.Context, space *workspace.Workspace) doctor.Finding {
	err := app.TrySandbox(ctx, space.Dir, space.AgentDir, false)
	if err == nil {
		return doctor.Finding{Verdict: doctor.OK, Topic: "Sandbox", Text: "--sandbox works here"}
	}
	return doctor.Finding{Verdict: doctor.Note, Topic: "Sandbox", Text: "--sandbox would not work: " + err.Error(), Remedy: "tau docs isolation says what it needs"}
}
