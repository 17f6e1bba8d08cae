package picker

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui/theme"
	"github.com/tau/tau/session"
)

// The values of the treeFilterMode setting.
const (
	filterDefault = "default"
	filterNoTools = "no-tools"
	filterUser    = "user-only"
	filterLabeled = "labeled-only"
	filterAll     = "all"
)

// readingTime is how long one layout may spend on reading entries, since the screen waits for it.
const readingTime = 25 * time.Millisecond

// A treeRow is an entry, and the lines that lead to it.
type treeRow struct {
	*session.Node
	guide        string
	startsBranch bool
}

// An outline lays a session's tree out as rows. Only a fork indents, so that a long conversation stays flat.
type outline struct {
	roots  []*session.Node
	filter string
	// active marks the path to the leaf.
	active, folded map[*session.Entry]bool
	gists          map[*session.Entry]gist

	// speaks says which replies have text, and matches which entries have the words of query.
	speaks, matches map[*session.Entry]bool
	query           string
	// timeLeft is what remains of readingTime. If unfinished, it ran out, and the next layout has more rows.
	timeLeft   time.Duration
	unfinished bool
}

func newOutline(roots []*session.Node, leaf *session.Entry, filter string) *outline {
	o := &outline{
		roots: roots, filter: filter,
		active: map[*session.Entry]bool{}, folded: map[*session.Entry]bool{}, gists: map[*session.Entry]gist{},
		speaks: map[*session.Entry]bool{}, matches: map[*session.Entry]bool{},
	}
	for _, entry := range leaf.Path() {
		o.active[entry] = true
	}
	return o
}

// rows walks with a stack of its own, because a tree is as deep as its conversation is long.
func (o *outline) rows(query string) (rows []treeRow) {
	type step struct {
		treeRow
		below string // the guide of what follows the row
	}
	// What lacked the words of a query lacks those of a longer one.
	maps.DeleteFunc(o.matches, func(_ *session.Entry, matched bool) bool {
		return query != o.query && (matched || !strings.HasPrefix(query, o.query))
	})
	o.query, o.timeLeft, o.unfinished = query, readingTime, false
	words := strings.Fields(strings.ToLower(query))
	var stack []step
	push := func(nodes []*session.Node, guide string, isRoot bool) {
		listed := o.listed(nodes, words)
		for i, node := range slices.Backward(listed) {
			switch {
			case len(listed) == 1:
				stack = append(stack, step{treeRow{node, guide, isRoot}, guide})
			case i == len(listed)-1:
				stack = append(stack, step{treeRow{node, guide + "└─", true}, guide + "  "})
			default:
				stack = append(stack, step{treeRow{node, guide + "├─", true}, guide + "│ "})
			}
		}
	}
	for push(o.roots, "", true); len(stack) > 0; {
		top := stack[len(stack)-1]
		stack, rows = stack[:len(stack)-1], append(rows, top.treeRow)
		if !o.folded[top.Entry] || len(words) > 0 {
			push(top.Children, top.below, false)
		}
	}
	return rows
}

// listed returns the nodes that are shown, with each hidden one replaced by its nearest descendants that are.
func (o *outline) listed(nodes []*session.Node, words []string) (listed []*session.Node) {
	pending := slices.Clone(nodes)
	for slices.Reverse(pending); len(pending) > 0; {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if o.passes(node) && (len(words) == 0 || o.has(node, words)) {
			listed = append(listed, node)
			continue
		}
		for _, child := range slices.Backward(node.Children) {
			pending = append(pending, child)
		}
	}
	return listed
}

func (o *outline) has(node *session.Node, words []string) bool {
	return o.judge(o.matches, node.Entry, func(g gist) bool { return containsAll(node.Label+" "+g.kind+" "+g.text, words) })
}

// judge reads an entry once for a test, and keeps only the verdict. While there is no time to read it, it fails.
func (o *outline) judge(verdicts map[*session.Entry]bool, entry *session.Entry, test func(gist) bool) bool {
	if _, known := verdicts[entry]; !known && o.timeLeft > 0 {
		start := time.Now()
		verdicts[entry] = test(gistOf(entry))
		o.timeLeft -= time.Since(start)
	} else if !known {
		o.unfinished = true
	}
	return verdicts[entry]
}

func (o *outline) passes(node *session.Node) bool {
	entry := node.Entry
	switch o.filter {
	case filterAll:
		return true
	case filterLabeled:
		return node.Label != ""
	case filterUser:
		return entry.Role() == "user"
	}
	switch {
	case node.Label != "":
		return true
	case entry.Role() == "toolResult":
		return o.filter != filterNoTools
	case entry.Role() == "assistant":
		// A reply that only calls tools is told by their results. One that ends a turn need not be read yet.
		endsTurn := len(node.Children) == 0 || node.Children[0].Entry.Role() == "user"
		return endsTurn || o.judge(o.speaks, entry, func(g gist) bool { return strings.TrimSpace(g.text) != "" })
	}
	kinds := []session.Type{session.TypeMessage, session.TypeCustomMessage, session.TypeCompaction, session.TypeBranchSummary}
	return entry.Role() != "system" && slices.Contains(kinds, entry.Type())
}

// A gist is what a row says of an entry.
type gist struct {
	kind, text string
	color      theme.Token
}

// gist returns as much of an entry as its row can show.
func (o *outline) gist(entry *session.Entry) gist {
	g, ok := o.gists[entry]
	if !ok {
		g = gistOf(entry)
		g.text = strings.Clone(look.Excerpt(strings.TrimSpace(g.text)))
		o.gists[entry] = g
	}
	return g
}

func gistOf(entry *session.Entry) gist {
	message := entry.Message()
	said := TextOf(message)
	switch m := message.(type) {
	case *ai.UserMessage:
		return gist{"user", said, theme.Accent}
	case *ai.AssistantMessage:
		if m.Failed() {
			return gist{"assistant", cmp.Or(said, "(aborted)"), theme.Error}
		}
		return gist{"assistant", said, theme.Success}
	case *ai.ToolResultMessage:
		return gist{m.ToolName, subjectOf(entry, m.ToolCallID), theme.Dim}
	case *ai.BashMessage:
		return gist{"shell", said, theme.BashMode}
	case *ai.CustomMessage:
		return gist{m.CustomType, said, theme.CustomMessageLabel}
	case *ai.BranchSummaryMessage:
		return gist{"branch summary", said, theme.Warning}
	case *ai.CompactionSummaryMessage:
		return gist{"compaction", said, theme.Warning}
	case nil:
		data, _ := entry.Data() // a damaged entry shows as null
		encoded, _ := jsonx.Marshal(data)
		return gist{strings.ReplaceAll(string(entry.Type()), "_", " "), string(encoded), theme.Dim}
	}
	return gist{message.Role(), "", theme.Dim}
}

// subjectOf returns what the call that a result answers was about.
func subjectOf(result *session.Entry, callID string) string {
	entry := result
	for entry != nil && entry.Role() != "assistant" {
		entry = entry.Parent()
	}
	if entry == nil {
		return ""
	}
	reply, ok := entry.Message().(*ai.AssistantMessage)
	if !ok {
		return ""
	}
	for _, call := range reply.Content.ToolCalls() {
		if call.ID == callID {
			var args struct {
				Command string `json:"command"`
				Pattern string `json:"pattern"`
				Path    string `json:"path"`
			}
			_ = jsonx.Unmarshal(call.Arguments, &args) // other tools' arguments are shown whole
			return cmp.Or(args.Command, args.Pattern, args.Path, string(call.Arguments))
		}
	}
	return ""
}
