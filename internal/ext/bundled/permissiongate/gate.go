// Package permissiongate is the bundled extension that asks before a model runs
// a dangerous command. It reads shell syntax, so it sees through quoting and
// wrappers. It is policy and not a boundary: a script can do what it likes.
package permissiongate

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/base/jsonx"
)

// Name is what follows builtin: in the extension's path.
const Name = "permission-gate"

const maxShownLines = 6

// The answers to the gate's question. The first is preselected.
const (
	answerNo     = "No"
	answerYes    = "Yes"
	answerAlways = "Yes, always for this command"
	answerWhy    = "No, and tell the model why"
)

// Load implements [harness.Extension].
func Load(_ context.Context, api *harness.API) error {
	session := api.Session()
	harness.On(api, func(ctx context.Context, call *hook.ToolCall) error {
		if call.ToolName != "bash" {
			return nil
		}
		return check(ctx, session, call)
	})
	return nil
}

func check(ctx context.Context, session *harness.Session, call *hook.ToolCall) error {
	var rules Rules
	if raw := session.Setting("tau.permissionGate"); raw != nil {
		if err := jsonx.Unmarshal(raw, &rules); err != nil {
			return fmt.Errorf(`the setting tau.permissionGate must hold the lists "ask" and "allow": %w`, err)
		}
	}
	var input struct {
		Command string `json:"command"`
	}
	if err := jsonx.Unmarshal(call.Input, &input); err != nil {
		return err
	}
	rules.isTracked = func(word string) (tracked, isBranch bool) { return askGit(ctx, session.Dir(), word) }
	danger, culprit := rules.Danger(input.Command)
	if danger == "" {
		return nil
	}
	if allowed, err := isAllowed(session, input.Command); allowed {
		return nil
	} else if err != nil {
		session.Warn(err.Error())
	}
	call.Reason = refusal(ctx, session, input.Command, danger, culprit)
	call.Block = call.Reason != ""
	return nil
}

// refusal asks the user about a script. It returns what the model is to read, or "" if the script may run.
func refusal(ctx context.Context, session *harness.Session, script, danger, culprit string) string {
	if session.Frontend().Ask == nil {
		return "The permission gate blocked this command: it " + danger + ", and there is no user to ask."
	}
	// The transcript has all of a long script, in which the line that matters would be hard to find.
	if strings.Count(script, "\n") < maxShownLines {
		culprit = script
	}
	answer, ok := session.Ask(ctx, harness.Dialog{
		Kind: harness.DialogSelect, Title: "Run this command? It " + danger + ".\n\n" + culprit,
		Options: []string{answerNo, answerYes, answerAlways, answerWhy},
	})
	refused := "The user did not allow this command, which " + danger + "."
	switch {
	case !ok:
	case answer == answerYes:
		return ""
	case answer == answerAlways:
		if err := allow(ctx, session, script); err != nil {
			session.Warn("The command runs now, but the answer was not saved: " + err.Error())
		} else {
			session.Show(&harness.Notice{Message: "In this folder, that exact command now runs without a question. To take that back, edit " + allowedFile(session)})
		}
		return ""
	case answer == answerWhy:
		why, ok := session.Ask(ctx, harness.Dialog{Kind: harness.DialogInput, Title: "Why not, or what should the model do instead?"})
		if why = strings.TrimSpace(why); ok && why != "" {
			return refused + " The user says: " + why
		}
	}
	return refused
}

// askGit looks for a word among the names of branches, and at the end of any tracked path, since the script may change its folder.
func askGit(ctx context.Context, dir, word string) (tracked, isBranch bool) {
	git := func(args ...string) bool {
		out, _ := exec.CommandContext(ctx, "git", append([]string{"-C", dir, "-c", "core.fsmonitor=false"}, args...)...).Output()
		return len(out) > 0
	}
	return git("ls-files", "--", ":(top,glob)**/"+word, ":(top,glob)**/"+word+"/**"), git("rev-parse", "--verify", "--quiet", word+"^{commit}")
}
