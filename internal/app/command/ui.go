package command

import (
	"context"
	"fmt"
	"iter"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/workspace/auth"
)

// UI is how an action reaches the user before it ends.
type UI interface {
	// Ask waits for an answer. It reports false if the user dismissed the question or ctx ended.
	Ask(ctx context.Context, q Question) (Answer, bool)
	// Tell shows text at a level: "info", "warning" or "error".
	Tell(level, text string)
	// Busy shows that a wait is under way until end is called. The context ends if the user interrupts it.
	Busy(ctx context.Context, label string) (_ context.Context, end func())
	// SignIn is like Busy for a sign-in, which has notices and questions of its own.
	SignIn(ctx context.Context, name string) (_ context.Context, _ auth.UI, end func())
}

// A Question is answered with the value of one of its choices or, if it has none, with text.
type Question struct {
	Title, Text string
	// Choices are made only if a front end lists them, since there may be thousands.
	Choices iter.Seq[Choice]
	// Topic lets a front end show a richer picker. It may ignore that.
	Topic Topic
	// Start is the text, the search or the value to begin with.
	Start string
}

// A Choice is one of the answers to a question.
type Choice struct{ Value, Label, Note string }

// An Answer has a value that the user may want kept for later sessions.
type Answer struct {
	Value     string
	AsDefault bool
}

// Topic says what a question is about, and so what the value of its answer is.
type Topic int

// The topics.
const (
	TopicModel    Topic = iota + 1 // provider/id
	TopicScope                     // several of those, with commas between them
	TopicThinking                  // a level
	TopicPrompt                    // the id of a user's message on the current branch
	TopicEntry                     // the id of any entry
	TopicSession                   // a session's file
	TopicLogin                     // a value from Choices
)

// given returns the argument or, if that is empty, the answer to a question.
func (e Env) given(ctx context.Context, argument string, q Question) (Answer, error) {
	if argument != "" {
		return Answer{Value: argument}, nil
	}
	return e.ask(ctx, q)
}

func (e Env) ask(ctx context.Context, q Question) (Answer, error) {
	if e.UI == nil {
		return Answer{}, fmt.Errorf("no value was given for %q", q.Title)
	}
	if answer, ok := e.UI.Ask(ctx, q); ok {
		return answer, nil
	}
	return Answer{}, harness.ErrCancelled
}

func (e Env) busy(ctx context.Context, label string) (_ context.Context, end func()) {
	if e.UI == nil {
		return ctx, func() {}
	}
	return e.UI.Busy(ctx, label)
}

// choices offers each item, except those to which describe gives no value.
func choices[T any](items []T, describe func(T) Choice) iter.Seq[Choice] {
	return func(yield func(Choice) bool) {
		for _, item := range items {
			if choice := describe(item); choice.Value != "" && !yield(choice) {
				return
			}
		}
	}
}

func completed(c harness.Completion) Choice { return Choice{c.Value, c.Label, c.Description} }
