package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/session"
)

func (e Env) fork(ctx context.Context, entryID string) (Result, error) {
	prompt, err := e.given(ctx, entryID, Question{Title: "Fork", Topic: TopicPrompt, Choices: choices(e.Session.Store().Branch(), promptChoice)})
	if err != nil {
		return Result{}, err
	}
	text, err := e.Session.Fork(ctx, prompt.Value)
	if err != nil {
		return Result{}, err
	}
	return Result{Message: "Forked to a new session.", Editor: text}, nil
}

func promptChoice(entry *session.Entry) Choice {
	if user, ok := entry.Message().(*ai.UserMessage); ok {
		return Choice{Value: entry.ID(), Label: fmt.Sprintf("%.80s", user.Content.Text())}
	}
	return Choice{}
}

func (e Env) clone(ctx context.Context, entryID string) (Result, error) {
	return say("Cloned to a new session."), e.Session.Clone(ctx, entryID)
}

func (e Env) tree(ctx context.Context, _ string) (Result, error) {
	store := e.Session.Store()
	where := Question{Title: "Session tree", Topic: TopicEntry, Choices: choices(store.Entries(), promptChoice)}
	for { // Leaving a later question returns to the tree.
		chosen, err := e.ask(ctx, where)
		if err != nil {
			return Result{}, err
		}
		target := store.Entry(chosen.Value)
		if target == store.Leaf() && target.Role() != "user" { // A prompt still returns to the editor.
			return say("The session is already at this point."), nil
		}
		if options, err := e.askForSummary(ctx, target); !errors.Is(err, harness.ErrCancelled) {
			return e.navigate(ctx, target, options)
		}
		where.Start = chosen.Value
	}
}

// askForSummary asks only if the move leaves something behind that a summary could tell of.
func (e Env) askForSummary(ctx context.Context, target *session.Entry) (hook.TreeOptions, error) {
	_, left := session.Diverge(e.Session.Store().Leaf(), target)
	if e.Session.Workspace().Settings.Get().BranchSummary.SkipPrompt ||
		!slices.ContainsFunc(left, func(entry *session.Entry) bool { return entry.Message() != nil }) {
		return hook.TreeOptions{}, nil
	}
	chosen, err := e.ask(ctx, Question{
		Title: "Summarize the branch that you leave?", Text: "A summary tells the model what was tried there.",
		Choices: slices.Values([]Choice{{"no", "No summary", ""}, {"yes", "Summarize", ""}, {"focus", "Summarize, with instructions", ""}}),
	})
	if chosen.Value != "focus" {
		return hook.TreeOptions{Summarize: chosen.Value == "yes"}, err
	}
	focus, err := e.ask(ctx, Question{Title: "What should the summary dwell on?"})
	return hook.TreeOptions{Summarize: true, Instructions: focus.Value}, err
}

func (e Env) navigate(ctx context.Context, target *session.Entry, options hook.TreeOptions) (Result, error) {
	var waiting string
	if e.Session.Running() {
		waiting = TakeBack(e.Session)
		e.Session.Abort()
	}
	if err := e.Session.Wait(ctx); err != nil {
		return Result{Editor: waiting}, err
	}
	if options.Summarize {
		var end func()
		ctx, end = e.busy(ctx, "Summarizing the branch")
		defer end()
	}
	prompt, err := e.Session.Navigate(ctx, target.ID(), options)
	if err != nil {
		return Result{Editor: waiting}, err
	}
	return Result{Message: "Moved to the selected point. The other branch stays in /tree.", Editor: strings.Trim(prompt+"\n\n"+waiting, "\n")}, nil
}

// TakeBack empties the session's queue, and returns the user's messages as text for the editor.
func TakeBack(s *app.Session) string {
	queued := s.ClearQueue()
	return strings.Join(slices.Concat(queued.Steering, queued.FollowUp), "\n\n")
}
