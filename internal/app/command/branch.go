package command

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/session"
)

func (e Env) fork(ctx context.Context, entryID string) (Result, error) {
	prompt, err := e.given(ctx, entryID, Question{Title: "Fork", Topic: TopicPrompt, Choices: choices(e.Session.Store().Branch(), promptChoice)})
	if err != nil {
		return Result{}, err
	}
	images := imagesOf(e.Session.Store().Entry(prompt.Value)) // The fork closes the file that has them.
	text, err := e.Session.Fork(ctx, prompt.Value)
	if err != nil {
		return Result{}, err
	}
	return Result{Message: "Forked to a new session.", Editor: text, Images: images}, nil
}

func promptChoice(entry *session.Entry) Choice {
	if user, ok := entry.Message().(*ai.UserMessage); ok {
		return Choice{Value: entry.ID(), Label: fmt.Sprintf("%.80s", user.Content.Text())}
	}
	return Choice{}
}

func (e Env) clone(ctx context.Context, entryID string) (Result, error) {
	if store := e.Session.Store(); store.Entry(entryID) != nil {
		entryID = withItsEdits(store, store.Entry(entryID)).ID()
	}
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
			return e.Navigate(ctx, target.ID(), options)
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

// Navigate is /tree with its questions answered. It stops a run, and gives the queue back.
func (e Env) Navigate(ctx context.Context, entryID string, options hook.TreeOptions) (Result, error) {
	target := e.Session.Store().Entry(entryID)
	if target == nil {
		return Result{}, fmt.Errorf("that entry was %w", session.ErrNotFound)
	}
	var waiting Draft
	if e.Session.Running() {
		waiting = DraftOf(e.Session.ClearQueue())
		e.Session.Abort()
	}
	failed := Result{Editor: waiting.Text, Images: waiting.Images}
	if err := e.Session.Wait(ctx); err != nil {
		return failed, err
	}
	if options.Summarize {
		var end func()
		ctx, end = e.busy(ctx, "Summarizing the branch")
		defer end()
	}
	prompt, err := e.Session.Navigate(ctx, withItsEdits(e.Session.Store(), target).ID(), options)
	if err != nil {
		return failed, err
	}
	draft := Draft{prompt, imagesOf(target)}.Then(waiting)
	return Result{Message: "Moved to the selected point. The other branch stays in /tree.", Editor: draft.Text, Images: draft.Images}, nil
}

// withItsEdits returns the latest edit of the context that was made while a message
// was the last one, or else the message. No list shows such edits, so without this
// a return to the message would send again what the user dropped there.
func withItsEdits(store *session.Session, message *session.Entry) *session.Entry {
	if message.Type() != session.TypeMessage || message.Role() == "user" {
		return message
	}
	latest, follows := message, map[*session.Entry]bool{message: true}
	for _, e := range store.Entries() {
		if follows[e.Parent()] && e.Message() == nil {
			if follows[e] = true; e.Type() == session.TypeContextEdit {
				latest = e
			}
		}
	}
	return latest
}
