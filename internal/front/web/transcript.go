package web

import (
	"html/template"
	"iter"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/export/markup"
	"github.com/tau/tau/session"
)

const (
	// pageEntries is about how many entries a page starts with, and gets for each "Show earlier".
	pageEntries = 120
	// maxCatchUp is how far behind a page may be before it starts over from the latest entries.
	maxCatchUp = 2000
	// highlightBudget is how many bytes of code one response or update colours.
	highlightBudget = 96 << 10
)

// transcript tracks what one page has of a conversation. The settled entries
// are sent once; what can still change is sent again whenever it does.
type transcript struct {
	cursor      string // the last settled entry that the page has
	known       bool   // the page has a transcript that ends at cursor
	highlighter *markup.Highlighter
}

// progress is what a page lacks.
type progress struct {
	Reset   bool // Settled replaces what the page has
	Settled template.HTML
	Moving  template.HTML
}

// advance renders what the page lacks, and takes it as delivered.
func (t *transcript) advance(store *session.Session, state live.State) (p progress, err error) {
	stored, leaf := snapshot(store)
	reply := state.Reply(stored)
	entries, connects := since(leaf, t.cursor)
	if p.Reset = !connects || !t.known || marksEarlier(store, entries, state); p.Reset {
		entries, t.cursor, t.known = lastPage(leaf), "", true
	}
	settled := entries[:settledCount(entries, state)]
	if t.highlighter == nil || len(settled) > 0 {
		t.highlighter = markup.NewHighlighter(highlightBudget)
	}
	renderer := markup.Renderer{Highlighter: t.highlighter, Running: state.Output, Omitted: session.Omitted(entries)}
	if p.Settled, err = renderItems(renderer.Items(store, settled)); err != nil {
		return p, err
	}
	if p.Reset && len(entries) > 0 {
		t.cursor = entries[0].Parent().ID()
		if p.Settled, err = withEarlier(entries[0], p.Settled); err != nil {
			return p, err
		}
	}
	if len(settled) > 0 {
		t.cursor = settled[len(settled)-1].ID()
	}
	moving := slices.Collect(renderer.Items(store, entries[len(settled):]))
	if reply != nil {
		moving = append(moving, renderer.Reply(reply, nil))
	}
	for _, shell := range state.Shells(stored) {
		item := renderer.Message(shell.BashMessage)
		if !shell.Done {
			item.Blocks[0].Tool.State = "running"
		}
		moving = append(moving, item)
	}
	p.Moving, err = renderItems(slices.Values(moving))
	return p, err
}

// snapshot returns the entries and the leaf as of one moment, so that a reply shows exactly once.
func snapshot(store *session.Session) ([]*session.Entry, *session.Entry) {
	for {
		entries, leaf := store.Entries(), store.Leaf()
		if len(store.Entries()) == len(entries) {
			return entries, leaf
		}
	}
}

// since returns the entries after cursor on the way to leaf, and whether cursor is on that way.
func since(leaf *session.Entry, cursor string) (entries []*session.Entry, connects bool) {
	for ; leaf.ID() != cursor; leaf = leaf.Parent() {
		if leaf == nil || len(entries) == maxCatchUp {
			return nil, false
		}
		entries = append(entries, leaf)
	}
	slices.Reverse(entries)
	return entries, true
}

// lastPage returns the latest entries up to leaf, from one that parts no call from its result.
func lastPage(leaf *session.Entry) []*session.Entry {
	var entries []*session.Entry
	for ; leaf != nil; leaf = leaf.Parent() {
		if entries = append(entries, leaf); len(entries) >= pageEntries && isSpeech(leaf) {
			break
		}
	}
	slices.Reverse(entries)
	return entries
}

func isSpeech(e *session.Entry) bool { return e.Role() == "user" || e.Role() == "assistant" }

// settledCount returns how many of the entries will not look different later.
func settledCount(entries []*session.Entry, state live.State) int {
	if entries = entries[:beforeOpenCalls(entries)]; state.Activity != "" {
		entries = withoutLastFailures(entries)
	}
	return len(entries)
}

// beforeOpenCalls returns how many entries come before a last reply whose calls still await results.
func beforeOpenCalls(entries []*session.Entry) int {
	results := 0
	for i, e := range slices.Backward(entries) {
		if e.Role() == "toolResult" {
			results++
		}
		if !isSpeech(e) {
			continue
		}
		if reply, ok := e.Message().(*ai.AssistantMessage); ok && !reply.Failed() && len(reply.Content.ToolCalls()) > results {
			return i
		}
		break
	}
	return len(entries)
}

// withoutLastFailures cuts off the failed replies at the end, since a retry takes them off the page.
func withoutLastFailures(entries []*session.Entry) []*session.Entry {
	end := len(entries)
	for i, e := range slices.Backward(entries) {
		if isFailure(e) {
			end = i
		} else if isSpeech(e) {
			break
		}
	}
	return entries[:end]
}

func isFailure(e *session.Entry) bool {
	if e == nil || e.Role() != "assistant" {
		return false
	}
	reply, ok := e.Message().(*ai.AssistantMessage)
	return ok && reply.StopReason == ai.StopError
}

// marksEarlier reports whether new entries, as they settle, drop or bring back a message that the page may have already.
func marksEarlier(store *session.Session, entries []*session.Entry, state live.State) bool {
	return slices.ContainsFunc(entries[:settledCount(entries, state)], func(e *session.Entry) bool {
		if e.Type() != session.TypeContextEdit {
			return false
		}
		data, _ := e.Data() // An edit that cannot be read has no effect.
		edit, ok := data.(*session.ContextEdit)
		return ok && !slices.Contains(entries, store.Entry(edit.TargetID))
	})
}

// renderItems adds the buttons to branch to each prompt and each reply that ends a turn.
func renderItems(items iter.Seq[markup.Item]) (template.HTML, error) {
	var out strings.Builder
	for item := range items {
		var err error
		callsTools := slices.ContainsFunc(item.Blocks, func(b markup.Block) bool { return b.Tool != nil })
		if item.ID != "" && (item.Dropped || item.Kind == "user" || (item.Kind == "assistant" && !callsTools)) {
			item.Footer, err = fragment("branching", item)
		}
		if err == nil {
			err = item.Write(&out)
		}
		if err != nil {
			return "", err
		}
	}
	return template.HTML(out.String()), nil
}

// withEarlier puts the button for the entries before first, if there are any, in front of items.
func withEarlier(first *session.Entry, items template.HTML) (template.HTML, error) {
	button, err := fragment("earlier", first.Parent().ID())
	return button + items, err
}
