package web

import (
	"html/template"
	"iter"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/app/live"
	"github.com/tau/tau/internal/markup"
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
	reply, leaf := snapshot(store, state)
	entries, connects := since(leaf, t.cursor)
	if p.Reset = !connects || !t.known; p.Reset {
		entries, t.cursor, t.known = lastPage(leaf), "", true
	}
	settled := entries[:settledCount(entries)]
	if t.highlighter == nil || len(settled) > 0 {
		t.highlighter = markup.NewHighlighter(highlightBudget)
	}
	renderer := markup.Renderer{Highlighter: t.highlighter, Running: state.Output}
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
	if state.Shell != nil {
		item := renderer.Message(state.Shell)
		item.Blocks[0].Tool.State = "running"
		moving = append(moving, item)
	}
	p.Moving, err = renderItems(slices.Values(moving))
	return p, err
}

// snapshot returns the streamed reply and the leaf as of one moment, so that a reply shows exactly once.
func snapshot(store *session.Session, state live.State) (*ai.AssistantMessage, *session.Entry) {
	for {
		entries, leaf := store.Entries(), store.Leaf()
		if len(store.Entries()) == len(entries) {
			return state.Reply(entries), leaf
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

// settledCount returns how many entries come before a last reply whose calls still await results.
func settledCount(entries []*session.Entry) int {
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

// renderItems adds the buttons to branch to each prompt and each reply that ends a turn.
func renderItems(items iter.Seq[markup.Item]) (template.HTML, error) {
	var out strings.Builder
	for item := range items {
		var err error
		callsTools := slices.ContainsFunc(item.Blocks, func(b markup.Block) bool { return b.Tool != nil })
		if item.ID != "" && (item.Kind == "user" || (item.Kind == "assistant" && !callsTools)) {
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
