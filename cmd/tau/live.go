package main

// This file has the commands that see and end live sessions.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/tau/tau/internal/app/sessionproc"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/front/headless"
	"github.com/tau/tau/internal/front/terminal"
	"github.com/tau/tau/internal/tui/list"
	"github.com/tau/tau/internal/tui/term"
	"github.com/tau/tau/internal/tui/text"
)

func liveCommands() []command {
	return []command{
		{name: "ps", summary: "List the live sessions", run: ifLive(runPS), usage: `
Usage: tau ps [--json]

Lists your live sessions on this machine: those in a terminal, and those that go on without one.`},
		{name: "attach", summary: "Show a live session in this terminal", run: ifLive(runAttach), usage: `
Usage: tau attach [ID]

Shows a live session, until you leave it with /detach. Without an id, or the start of one, it offers a list.`},
		{name: "wait", summary: "Wait for a session's run, and print its last reply", run: ifLive(runWait), usage: `
Usage: tau wait ID

Waits until the session is idle, prints its last reply, and exits as tau -p would.
It also works when the session is no longer live.`},
		{name: "kill", summary: "End live sessions", run: ifLive(runKill), usage: `
Usage: tau kill ID...

Stops each session's run and commands, and closes it. tau --session ID continues it later.`},
	}
}

func ifLive(run func(context.Context, []string) error) func(context.Context, []string) error {
	return func(ctx context.Context, args []string) error {
		if err := sessionproc.Available(); err != nil {
			return err
		}
		return run(ctx, args)
	}
}

// listLive warns of what it cannot list, since the rest is still of use. It reports whether there was nothing such.
func listLive(ctx context.Context) (all []sessionproc.Process, complete bool) {
	all, err := sessionproc.List(ctx)
	if err != nil {
		headless.Warn(os.Stderr, err.Error())
	}
	return all, err == nil
}

func runPS(ctx context.Context, args []string) error {
	var asJSON bool
	if words, err := parseOptions(args, flag{long: "json", set: on(&asJSON)}); err != nil || len(words) > 0 {
		return cmp.Or(err, errors.New("tau ps takes only --json"))
	}
	statuses := []sessionproc.Status{}
	all, complete := listLive(ctx)
	for _, p := range all {
		statuses = append(statuses, p.Status)
	}
	if asJSON {
		_, err := fmt.Printf("%s\n", jsonx.Must(statuses))
		return err
	}
	if len(statuses) == 0 {
		if complete {
			headless.Warn(os.Stderr, "no session is live")
		}
		return nil
	}
	table := newTable()
	fmt.Fprintln(table, "ID\tSTATE\tNAME\tMODEL\tCOST\tFOLDER\tDOING")
	for _, s := range all {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t$%.3f\t%s\t%s\n",
			cell(s.ID), s.State, text.Truncate(cell(cmp.Or(s.Name, s.FirstMessage)), 30, "…"), cell(s.Model), s.Cost, cell(s.CWD), text.Truncate(cell(s.Doing), 60, "…"))
	}
	return table.Flush()
}

func cell(s string) string { return cmp.Or(text.OneLine(s), "-") }

func runAttach(ctx context.Context, args []string) error {
	ids, err := parseOptions(args)
	switch {
	case err != nil:
		return err
	case len(ids) > 1:
		return errors.New("tau attach takes one id")
	case !isTerminal(os.Stdin) || !isTerminal(os.Stdout):
		return errors.New("tau attach needs a terminal; tau wait ID prints a session's reply without one")
	case len(ids) == 0:
		id, err := chooseLive(ctx)
		if id == "" {
			return err
		}
		ids = []string{id}
	}
	p, err := sessionproc.Find(ctx, ids[0])
	if errors.Is(err, sessionproc.ErrNotLive) {
		return fmt.Errorf("%w; tau ps lists those that are, and tau --session ID continues a stored one", err)
	} else if err != nil {
		return err
	}
	return leaveWith(p.Attach(ctx, terminalClient(ctx)))
}

// chooseLive returns "" if the user chose none.
func chooseLive(ctx context.Context) (id string, err error) {
	var items []list.Item
	all, _ := listLive(ctx)
	for _, p := range all {
		label := fmt.Sprintf("%-7s  %s", p.State, text.Truncate(text.OneLine(cmp.Or(p.Name, p.FirstMessage, p.ID)), 40, "…"))
		items = append(items, list.Item{Value: p.ID, Label: label, Description: p.CWD + "  " + p.Doing})
	}
	if items == nil {
		return "", errors.New("there is no session to attach to; tau -r lists the stored ones")
	}
	return terminal.Choose(ctx, term.New(os.Stdin, os.Stdout), "Attach to a session", items)
}

func runWait(ctx context.Context, args []string) error {
	ids, err := parseOptions(args)
	if err != nil || len(ids) != 1 || ids[0] == "" {
		return cmp.Or(err, errors.New("name one session: tau wait ID"))
	}
	outcome, err := outcomeOf(ctx, ids[0])
	if err != nil {
		return err
	}
	if outcome.Failure != "" {
		return errors.New(outcome.Failure)
	} else if outcome.CutShort {
		return errors.New("the session ended before its run did")
	}
	return headless.Conclude(outcome.Reply, headless.Options{Out: os.Stdout, Terminal: isTerminal(os.Stdout)})
}

func outcomeOf(ctx context.Context, id string) (sessionproc.Outcome, error) {
	p, err := sessionproc.Find(ctx, id)
	if err == nil {
		if p.State == sessionproc.Waiting {
			headless.Warn(os.Stderr, fmt.Sprintf("the session waits for an answer to %q; give it with: tau attach %s", p.Doing, p.ID))
		}
		defer adviseOnWorktree(ctx, p.CWD)
		return p.Wait(ctx)
	} else if !errors.Is(err, sessionproc.ErrNotLive) {
		return sessionproc.Outcome{}, err
	} else if outcome, ok := sessionproc.OutcomeOfUnsaved(id); ok {
		return outcome, nil
	}
	store, err := new(arguments).viewNamed(cmp.Or(sessionproc.RecordedFile(id), id))
	if err != nil {
		return sessionproc.Outcome{}, err
	}
	defer store.Close()
	adviseOnWorktree(ctx, store.Header().CWD)
	return sessionproc.OutcomeOfEnded(store), nil
}

func runKill(ctx context.Context, args []string) error {
	ids, err := parseOptions(args)
	if err != nil || len(ids) == 0 {
		return cmp.Or(err, errors.New("name the sessions to end: tau kill ID"))
	}
	var failures []error
	for _, id := range ids {
		p, err := sessionproc.Find(ctx, id)
		if err == nil {
			err = p.Kill(ctx)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}
