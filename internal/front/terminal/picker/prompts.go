package picker

import (
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/front/terminal/dialog"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/session"
)

// History returns a picker of earlier prompts, which are given latest first.
func History(l *look.Look, prompts []string, done dialog.Done[string]) dialog.Dialog {
	return dialog.NewPicker(l, prompts, dialog.Spec[string]{
		Heading: dialog.Heading{Title: "Earlier prompts"},
		Row: func(prompt string, selected bool, _ int) string {
			return dialog.Name(l, look.Excerpt(prompt), selected)
		},
		Search: containing(func(prompt string) string { return prompt }),
		Verb:   "edit",
		Empty:  "You have not sent any yet.",
		Done:   done,
	})
}

// Fork returns the picker of /fork: the user's messages among entries, with the last one selected.
func Fork(l *look.Look, entries []*session.Entry, done dialog.Done[*session.Entry]) dialog.Dialog {
	prompts := slices.DeleteFunc(slices.Clone(entries), func(entry *session.Entry) bool { return entry.Role() != "user" })
	p := dialog.NewPicker(l, prompts, dialog.Spec[*session.Entry]{
		Heading: dialog.Heading{Title: "Fork", Intro: l.Muted("A new session gets all that came before the prompt, which returns to the editor.")},
		Row: func(entry *session.Entry, selected bool, _ int) string {
			return dialog.Name(l, look.Excerpt(TextOf(entry.Message())), selected)
		},
		Search: containing(func(entry *session.Entry) string { return TextOf(entry.Message()) }),
		Verb:   "fork",
		Empty:  "This session has no prompts yet.",
		Done:   done,
	})
	p.MoveTo(len(prompts))
	return p
}

// containing returns a search that keeps, in their order, the items whose text has every word
// typed. In long texts a fuzzy search would match nearly anything.
func containing[T any](textOf func(T) string) func([]T, string) []T {
	return func(items []T, query string) []T {
		words := strings.Fields(strings.ToLower(query))
		if len(words) == 0 {
			return items
		}
		return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !containsAll(textOf(item), words) })
	}
}

func containsAll(s string, lowerWords []string) bool {
	s = strings.ToLower(s)
	return !slices.ContainsFunc(lowerWords, func(word string) bool { return !strings.Contains(s, word) })
}

// TextOf returns what a message says, as text to copy or search.
func TextOf(message ai.Message) string {
	switch m := message.(type) {
	case *ai.UserMessage:
		return m.Content.Text()
	case *ai.AssistantMessage:
		if said := m.Content.Text(); said != "" {
			return said
		}
		return m.ErrorMessage
	case *ai.ToolResultMessage:
		return m.Content.Text()
	case *ai.CustomMessage:
		return m.Content.Text()
	case *ai.BashMessage:
		return m.Command
	case *ai.BranchSummaryMessage:
		return m.Summary
	case *ai.CompactionSummaryMessage:
		return m.Summary
	}
	return ""
}
