package command

import (
	"context"
	"slices"
	"strings"

	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/backstage"
	"github.com/tau/tau/internal/interactive/dialog"
	"github.com/tau/tau/internal/interactive/picker"
	"github.com/tau/tau/session"
)

func (e *Env) fork(ctx context.Context, _ string) error {
	entries := e.Session.Store().Branch()
	entry, ok := dialog.Ask(ctx, e.Dialogs, func(done dialog.Done[*session.Entry]) dialog.Dialog {
		return picker.Fork(e.Look, entries, done)
	})
	if !ok {
		return nil
	}
	prompt, err := e.Session.Fork(ctx, entry.ID())
	if err == nil {
		e.post(func() { e.Offer(prompt) })
		e.say("Forked to a new session.")
	}
	return err
}

func (e *Env) clone(ctx context.Context, _ string) error {
	err := e.Session.Clone(ctx, "")
	if err == nil {
		e.say("Cloned to a new session.")
	}
	return err
}

func (e *Env) tree(ctx context.Context, _ string) error {
	store := e.Session.Store()
	source := picker.TreeSource{Copy: e.Copy, SetLabel: func(id, label string) error {
		_, err := e.Session.Append(&session.Label{TargetID: id, Label: label})
		return err
	}}
	for { // leaving a later question returns to the tree
		source.Roots, source.Leaf = store.Tree(), store.Leaf()
		target, ok := dialog.Ask(ctx, e.Dialogs, func(done dialog.Done[*session.Entry]) dialog.Dialog {
			return picker.Tree(e.Look, source, done)
		})
		if !ok {
			return nil
		}
		if target == store.Leaf() && target.Role() != "user" { // a prompt still returns to the editor
			e.say("The session is already at this point.")
			return nil
		}
		var options hook.TreeOptions
		if leavesMessages(store.Leaf(), target) && !backstage.Workspace(e.Session).Settings.Get().BranchSummary.SkipPrompt {
			options, ok = e.askForSummary(ctx)
		}
		if ok {
			return e.navigate(ctx, target, options)
		}
		source.Selected = target
	}
}

// leavesMessages reports whether a move leaves anything behind that a summary could tell of.
func leavesMessages(from, to *session.Entry) bool {
	_, left := session.Diverge(from, to)
	return slices.ContainsFunc(left, func(entry *session.Entry) bool { return entry.Message() != nil })
}

func (e *Env) askForSummary(ctx context.Context) (options hook.TreeOptions, ok bool) {
	type answer struct{ summarize, focus bool }
	chosen, ok := choose(ctx, e, "Summarize the branch that you leave?", "A summary tells the model what was tried there.",
		dialog.Option[answer]{Label: "No summary"},
		dialog.Option[answer]{Label: "Summarize", Value: answer{summarize: true}},
		dialog.Option[answer]{Label: "Summarize, with instructions", Value: answer{summarize: true, focus: true}})
	if options.Summarize = chosen.summarize; chosen.focus {
		options.Instructions, ok = dialog.Ask(ctx, e.Dialogs, func(done dialog.Done[string]) dialog.Dialog {
			return dialog.Input(e.Look, dialog.Question{Heading: dialog.Heading{Title: "What should the summary dwell on?"}}, done)
		})
	}
	return options, ok
}

func (e *Env) navigate(ctx context.Context, target *session.Entry, options hook.TreeOptions) error {
	if e.Session.Running() {
		waiting := e.Session.ClearQueue()
		e.post(func() { e.Offer(strings.Join(slices.Concat(waiting.Steering, waiting.FollowUp), "\n\n")) })
		e.Session.Abort()
	}
	if err := e.Session.Wait(ctx); err != nil {
		return err
	}
	if options.Summarize {
		var end func()
		ctx, end = e.busy(ctx, "Summarizing the branch")
		defer end()
	}
	prompt, err := e.Session.Navigate(ctx, target.ID(), options)
	if err == nil {
		e.post(func() { e.Offer(prompt) })
		e.say("Moved to the selected point. The other branch stays in /tree.")
	}
	return err
}
