package acp

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/workspace/auth"
)

// A question is answered with the value of one of its choices or, if it has none, with text.
type question struct {
	title, text, prefill string
	choices              []command.Choice
	// call is the id of the tool call that waits at a gate for the answer, if any does.
	call string
}

// questions are those that wait for the user.
type questions struct {
	mu   sync.Mutex
	open map[*context.CancelFunc]bool
	// asked gets a value when a question opens, unless it still has one.
	asked chan struct{}
}

// begin counts a question as open until end is called. Its context ends if it is dismissed.
func (q *questions) begin(ctx context.Context) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancel(ctx)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.open[&cancel] = true
	select {
	case q.asked <- struct{}{}:
	default:
	}
	return ctx, func() {
		cancel()
		q.mu.Lock()
		defer q.mu.Unlock()
		delete(q.open, &cancel)
	}
}

func (q *questions) dismiss() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for cancel := range q.open {
		(*cancel)()
	}
}

// askDialog is the session's [harness.Frontend.Ask].
func (t *thread) askDialog(ctx context.Context, dialog harness.Dialog) (string, bool) {
	q := question{title: text.Strip(dialog.Title), text: text.Strip(dialog.Message), prefill: dialog.Prefill, call: dialog.ToolCallID}
	for _, option := range dialog.Options {
		q.choices = append(q.choices, command.Choice{Value: option, Label: text.Strip(option)})
	}
	if dialog.Kind != harness.DialogConfirm {
		return t.ask(ctx, q)
	}
	q.choices = []command.Choice{{Value: "yes", Label: "Yes"}, {Value: "no", Label: "No"}}
	answer, _ := t.ask(ctx, q)
	return "", answer == "yes"
}

// askTrust asks only in a form. Many clients approve every permission request unseen, which
// is consent to the model's calls, and not to running whatever code a project brings.
func (t *thread) askTrust(ctx context.Context, dir string, files []string) bool {
	if !t.server.hasForms() {
		t.say("warning", "This project is not trusted, so its .pi folder is ignored. Send /trust to decide.")
		return false
	}
	return command.Env{Session: t.session, UI: commandUI{t}}.AskTrust(ctx, dir, files)
}

// commandUI is a thread as the [command.UI] of the built-in commands.
type commandUI struct{ *thread }

func (ui commandUI) Ask(ctx context.Context, asked command.Question) (command.Answer, bool) {
	q := question{title: asked.Title, text: asked.Text, prefill: asked.Start}
	if asked.Choices != nil {
		q.choices = slices.Collect(asked.Choices)
	}
	value, ok := ui.ask(ctx, q)
	return command.Answer{Value: value}, ok
}

func (ui commandUI) Tell(level, message string) { ui.say(level, message) }

// Busy has nothing to add, since the editor shows that the prompt is unanswered and can cancel it.
func (commandUI) Busy(ctx context.Context, _ string) (_ context.Context, end func()) {
	return ctx, func() {}
}

// SignIn refuses each question of a sign-in, because the protocol forbids forms for secrets.
func (ui commandUI) SignIn(ctx context.Context, _ string) (_ context.Context, _ auth.UI, end func()) {
	return ctx, noSignIn{}, func() {}
}

type noSignIn struct{}

func (noSignIn) Ask(context.Context, auth.Prompt) (string, error) {
	return "", errors.New("an editor cannot ask for secrets; use /login in a terminal")
}

func (noSignIn) Show(auth.Notice) {}
