package command

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/conversation/outline"
	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/session"
)

// Dropped returns the messages that would be in the context if they had not been
// dropped. Failed replies, which Tau drops before it asks again, are not among them.
func Dropped(store *session.Session) []*session.Entry {
	entries := store.Context().Entries
	omitted := session.Omitted(entries)
	return slices.DeleteFunc(slices.Clone(entries), func(e *session.Entry) bool {
		if !omitted[e.ID()] {
			return true
		}
		reply, ok := e.Message().(*ai.AssistantMessage)
		return ok && reply.StopReason == ai.StopError
	})
}

// DroppedChoice describes one of [Dropped] in a line.
func DroppedChoice(e *session.Entry) Choice {
	return Choice{Value: e.ID(), Label: text.OneLine(fmt.Sprintf("%.100s", outline.Describe(e.Message())))}
}

// undrop edits a dropped message once more, to the content that it had. Pi reads that the same way.
func (e Env) undrop(ctx context.Context, entryID string) (Result, error) {
	store := e.Session.Store()
	dropped := Dropped(store)
	if len(dropped) == 0 && entryID == "" {
		return say("No message has been dropped from the context."), nil
	}
	chosen, err := e.given(ctx, entryID, Question{Title: "Bring back which message?", Choices: choices(dropped, DroppedChoice)})
	if err != nil {
		return Result{}, err
	}
	target := store.Entry(chosen.Value)
	if !slices.Contains(dropped, target) {
		return Result{}, errors.New("that message is not dropped, or a summary has taken its place since")
	}
	_, err = e.Session.Append(ctx, &session.ContextEdit{TargetID: target.ID(), Replacement: lastContent(store, target)})
	return say("The message is back in the context."), err
}

// lastContent returns what the model last saw of a message, which an extension may have rewritten.
func lastContent(store *session.Session, target *session.Entry) *session.Replacement {
	for e := store.Leaf(); e != target; e = e.Parent() {
		if e.Type() != session.TypeContextEdit {
			continue
		}
		data, _ := e.Data() // An edit that cannot be read has had no effect.
		if edit, ok := data.(*session.ContextEdit); ok && edit.TargetID == target.ID() && edit.Replacement != nil {
			return edit.Replacement
		}
	}
	var content ai.Contents
	switch m := target.Message().(type) {
	case *ai.UserMessage:
		content = m.Content
	case *ai.AssistantMessage:
		content = m.Content
	case *ai.ToolResultMessage:
		content = m.Content
	case *ai.CustomMessage:
		content = m.Content
	}
	return &session.Replacement{Content: content}
}
