package terminal

import (
	"context"

	"github.com/tau/tau/internal/app/command"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/front/terminal/chrome"
	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/front/terminal/picker"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/session"
)

// This file makes the terminal a [command.UI].

// Tell adds a line to the transcript.
func (u *ui) Tell(level, message string) {
	u.screen.Post(func() { u.notify(level, text.Sanitize(message)) })
}

// Busy shows a task in the editor's rule, where Escape stops it.
func (u *ui) Busy(ctx context.Context, label string) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancel(ctx)
	var hide func()
	u.screen.Post(func() { hide = u.status.Begin(chrome.Task{Label: label, Cancel: cancel}) })
	return ctx, func() {
		cancel()
		u.screen.Post(func() { hide() })
	}
}

// Ask opens the picker for the question's topic, or else a plain list or a line to type on.
func (u *ui) Ask(ctx context.Context, q command.Question) (command.Answer, bool) {
	ctx, cancel := context.WithCancel(ctx) // A picker may work in the background until it closes.
	defer cancel()
	return dialog.Ask(ctx, u.dialogs, func(done dialog.Done[command.Answer]) dialog.Dialog {
		value := func(value string, ok bool) { done(command.Answer{Value: value}, ok) }
		entry := func(entry *session.Entry, ok bool) { value(entry.ID(), ok) }
		heading := dialog.Heading{Title: q.Title, Intro: text.Sanitize(q.Text)}
		switch q.Topic {
		case command.TopicModel:
			return picker.Models(u.look, u.modelList(q.Start), done)
		case command.TopicScope:
			return picker.Scope(u.look, u.modelList(""), done)
		case command.TopicThinking:
			return picker.Thinking(u.look, u.session.Model().ThinkingLevels(), u.session.Thinking(), done)
		case command.TopicPrompt:
			return picker.Fork(u.look, u.session.Store().Branch(), entry)
		case command.TopicEntry:
			return picker.Tree(u.look, u.treeSource(q.Start), entry)
		case command.TopicSession:
			return picker.Sessions(ctx, u.look, u.sessionSource(), value)
		case command.TopicLogin:
			return picker.Login(u.look, heading, u.session.Workspace().Auth, q.Start, value)
		}
		if q.Choices == nil {
			return dialog.Input(u.look, dialog.Question{Heading: heading, Value: q.Start}, value)
		}
		var options []dialog.Option[string]
		for choice := range q.Choices {
			options = append(options, dialog.Option[string]{Label: choice.Label, Note: choice.Note, Value: choice.Value})
		}
		return dialog.Choice(u.look, heading, options, value)
	})
}

func (u *ui) modelList(query string) picker.ModelList {
	list := picker.ModelList{All: u.session.Models(), Current: u.session.Model(), Query: query}
	for _, match := range u.session.Scope() {
		list.Scoped = append(list.Scoped, match.Model)
	}
	return list
}

func (u *ui) treeSource(selected string) picker.TreeSource {
	store := u.session.Store()
	return picker.TreeSource{
		Roots: store.Tree(), Leaf: store.Leaf(), Selected: store.Entry(selected), Copy: u.desktop.copy,
		SetLabel: func(id, label string) error {
			_, err := u.session.Append(u.life, &session.Label{TargetID: id, Label: label})
			return err
		},
	}
}

func (u *ui) sessionSource() picker.SessionSource {
	return picker.SessionSource{List: u.env.ListSessions, Current: u.session.Store().Path(), RenameCurrent: func(name string) error {
		crash.Go(func() { u.session.SetName(u.life, name) }) // It waits for extensions.
		return nil
	}}
}
