package session_test

import (
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/session"
)

// shown is a message in the model of a context.
type shown struct{ id, text string }

// The model keeps the whole context for every entry, where the session derives it from the tree.
func TestContextMatchesAModel(t *testing.T) {
	dir := t.TempDir()
	testenv.Seed()
	rapid.Check(t, func(rt *rapid.T) {
		s := must(session.New(session.Options{Dir: dir}))
		defer func() { s.Close() }()
		contexts := map[string][]shown{}
		current := func() []shown { return slices.Clone(contexts[s.Leaf().ID()]) }
		add := func(data session.Data, context []shown) { contexts[must(s.Append(data)).ID()] = context }
		pick := func(rt *rapid.T) ([]shown, int) {
			context := current()
			if len(context) == 0 {
				rt.Skip()
			}
			i := rapid.IntRange(0, len(context)-1).Draw(rt, "message")
			if context[i].id == "" {
				rt.Skip() // a summary
			}
			return context, i
		}
		speak := func(*rapid.T) {
			context, text := current(), strconv.Itoa(len(contexts))
			id := say(s, text).ID()
			contexts[id] = append(context, shown{id, text})
		}
		speak(rt)
		rt.Repeat(map[string]func(*rapid.T){
			"speak": speak,
			"state": func(*rapid.T) { add(&session.Custom{CustomType: "x"}, current()) },
			"move": func(rt *rapid.T) {
				check(t, s.SetLeaf(rapid.SampledFrom(append(s.Entries(), nil)).Draw(rt, "leaf").ID()))
				speak(rt)
			},
			"omit": func(rt *rapid.T) {
				context, i := pick(rt)
				add(&session.ContextEdit{TargetID: context[i].id}, slices.Delete(slices.Clone(context), i, i+1))
			},
			"replace": func(rt *rapid.T) {
				context, i := pick(rt)
				context[i].text += "'"
				add(&session.ContextEdit{TargetID: context[i].id, Replacement: &session.Replacement{Content: ai.TextContents(context[i].text)}}, context)
			},
			"compact": func(rt *rapid.T) {
				context, i := pick(rt)
				add(&session.Compaction{Summary: "gist", FirstKeptEntryID: context[i].id}, append([]shown{{"", "gist"}}, context[i:]...))
			},
			"reopen": func(*rapid.T) {
				check(t, s.Close())
				s = must(session.Open(s.Path()))
			},
			"clone": func(*rapid.T) {
				defer s.Close()
				s = must(s.Fork(s.Leaf().ID(), session.Options{Dir: dir}))
			},
			"": func(rt *rapid.T) {
				var want []string
				for _, message := range current() {
					want = append(want, message.text)
				}
				if got, notices := texts(s), s.Notices(); !slices.Equal(got, want) || notices != nil || countNodes(s.Tree()) != len(s.Entries()) {
					rt.Fatalf("context = %q, want %q; notices %q", got, want, notices)
				}
			},
		})
	})
}
