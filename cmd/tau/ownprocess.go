package main

// This file starts a session in a process of its own. That process runs the same
// command line again, and finds self set.

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/tau/tau/internal/app/sessionproc"
	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/internal/front/web"
	"github.com/tau/tau/internal/isolate/sandbox"
	"github.com/tau/tau/internal/tui/relay"
	"github.com/tau/tau/internal/tui/text"
)

// self is nil unless this process is a session's.
var self *sessionproc.Self

// startInTerminal shows a new session's process. Where there can be none, the session runs in this one.
func startInTerminal(ctx context.Context, a *arguments) error {
	end, err := sessionproc.StartInTerminal(ctx, terminalClient(ctx))
	if errors.Is(err, sessionproc.ErrUnavailable) {
		return runInteractive(ctx, a)
	}
	return leaveWith(end, err)
}

// terminalClient passes on the signal that ends ctx.
func terminalClient(ctx context.Context) relay.Client {
	signals := make(chan syscall.Signal, 1)
	context.AfterFunc(ctx, func() {
		if code, ok := errors.AsType[exitCode](context.Cause(ctx)); ok {
			signals <- syscall.Signal(code - 128)
		}
	})
	return relay.Client{In: os.Stdin, Out: os.Stdout, Signals: signals}
}

func leaveWith(end relay.End, err error) error {
	if end.Message != "" {
		fmt.Println(text.Sanitize(end.Message))
	}
	return statusOf(end.Code, err)
}

func startInBackground(ctx context.Context, a *arguments, argv []string) error {
	if err := sessionproc.Available(); err != nil {
		return err
	}
	if a.print || a.mode != "" || a.session.pick {
		return errors.New("--background does not go with --print, --mode or --resume; tau wait ID prints the reply")
	}
	piped, err := pipedInput(ctx)
	if err != nil {
		return err
	}
	if len(a.words) == 0 && len(a.files) == 0 && strings.TrimSpace(string(piped)) == "" {
		return errors.New(`--background needs a task, as in: tau --background "Fix the tests"`)
	}
	p, err := sessionproc.StartInBackground(ctx, argv, piped)
	if err == nil {
		_, err = fmt.Println(text.OneLine(p.ID))
	}
	return err
}

// pipedInput returns what was piped into the command that the user typed.
func pipedInput(ctx context.Context) ([]byte, error) {
	switch {
	case self != nil:
		return self.Piped, nil
	case isTerminal(os.Stdin):
		return nil, nil
	}
	return readPiped(ctx)
}

// liveElsewhere is the error for a session that another process has live.
type liveElsewhere struct{ sessionproc.Process }

func (l liveElsewhere) Error() string { return "the session " + l.ID + " is live" }

// makeWay returns what keeps a live session from being opened a second time, which would fork it.
// A session's process joins it. Print, JSON and RPC modes cannot, so they end it if nobody is using it.
func (a *arguments) makeWay(ctx context.Context) func(path string) error {
	return func(path string) error {
		owner, live := sessionproc.Owner(ctx, path)
		if live && self != nil {
			return liveElsewhere{owner}
		} else if live {
			owner.EndIfUnused(ctx)
		}
		return nil
	}
}

// joinLive gives the command line's messages to a live session, and sends the user on to it.
func (a *arguments) joinLive(ctx context.Context, live liveElsewhere) error {
	for _, option := range a.setUp {
		if name, _, _ := strings.Cut(option[0], "="); !slices.Contains(live.SetUp, fingerprint(option)) {
			return fmt.Errorf("%w, so %s cannot apply to it; leave that out, or first end the session with: tau kill %s", live, name, live.ID)
		}
	}
	if len(a.files) > 0 {
		return fmt.Errorf("%w, and takes no @FILE from a command line; name the file in the message", live)
	}
	var messages []string
	for _, w := range a.words {
		if w.after == "" { // The others were part of the session's own command line too.
			messages = append(messages, w.text)
		}
	}
	if piped := strings.TrimSpace(textfile.Decode(self.Piped)); piped != "" && messages == nil {
		messages = []string{piped}
	} else if piped != "" {
		messages[0] = piped + "\n\n" + messages[0]
	}
	for _, message := range messages {
		if err := live.Submit(ctx, message); err != nil {
			return err
		}
	}
	self.GiveWayTo(live.Process)
	return nil
}

// noteSetUp remembers an option, with its value, unless all that it does is to choose a session or a look.
func (a *arguments) noteSetUp(flags []flag, option []string) {
	f, known := findFlag(flags, option[0])
	if name, _, _ := strings.Cut(option[0], "="); known { // Its short and its long form are one option.
		option[0] = "--" + f.long + option[0][len(name):]
	}
	switch f.long {
	case "continue", "resume", "session", "session-id", "session-dir", "worktree", "background", "offline", "verbose", "tui-mode", "use-theme":
	default:
		a.setUp = append(a.setUp, option)
	}
}

// fingerprint stands for an option without showing its value, which may be a key.
func fingerprint(option []string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(option, "="))))
}

// confining returns the options that confine the tools, by their fingerprints.
func (a *arguments) confining() map[string]string {
	options := map[string]string{}
	for _, option := range a.setUp {
		switch name, _, _ := strings.Cut(option[0], "="); name {
		case "--sandbox", "--" + sandbox.NetworkFlag, "--ssh", "--docker":
			options[fingerprint(option)] = name
		}
	}
	return options
}

// service describes the session that this process is to serve.
func (a *arguments) service() sessionproc.Service {
	service := sessionproc.Service{Options: a.options, SetUp: a.fingerprints(), Pages: web.ForProcess}
	if self.Opening() == nil { // Otherwise the options are those of tau web, which gives them to a fork too.
		service.ConfinedBy = slices.Sorted(maps.Values(a.confining()))
	}
	return service
}

// openForBrowser makes the arguments name the session that a page has asked for.
func (a *arguments) openForBrowser(opening *sessionproc.Opening) {
	a.background, a.options.Dir, a.session.open = true, opening.Dir, opening.File
}

func (a *arguments) fingerprints() (all []string) {
	for _, option := range a.setUp {
		all = append(all, fingerprint(option))
	}
	return all
}
