package extui

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/front/terminal/toolview"
	"github.com/tau/tau/internal/front/terminal/transcript"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/session"
)

// offer is what extensions can draw in the transcript.
type offer struct {
	Tools map[string]shape `json:"tools"`
	// Resolvers says that other tools may have renderers too, which takes a question to learn.
	Resolvers bool     `json:"resolvers"`
	Messages  []string `json:"messages"`
	Entries   []string `json:"entries"`
	// Transforms are the kinds of Markdown that extensions rewrite.
	Transforms []string `json:"transforms"`
	// Whole has the roles of the messages that the host draws, because their classes are patched.
	Whole []string `json:"whole"`
}

// shape says which parts of a tool's view an extension draws.
type shape struct {
	Head     bool `json:"head"`
	Body     bool `json:"body"`
	OwnShell bool `json:"ownShell"`
}

// renderers makes the views of the transcript, as its blocks come into sight.
type renderers struct {
	*bridge
	offer    offer
	declined map[*ai.CustomMessage]bool
	lastID   int // They count down from zero, and the host's own count up.
}

func (r *renderers) set(o offer) {
	if o.Tools == nil {
		o.Tools = map[string]shape{}
	}
	r.offer, r.declined = o, map[*ai.CustomMessage]bool{}
	r.apply()
}

// apply makes the transcript ask for all its views again.
func (r *renderers) apply() {
	if r.offer.Tools == nil {
		return
	}
	maps.DeleteFunc(r.views, func(id int, _ *view) bool { return id < 0 })
	r.conn.Notify("draw.dropTranscript", nil)
	r.surface.SetRenderers(transcript.Renderers{Tool: r.tool, Message: r.message, Entry: r.entry, Markdown: r.markdown, Whole: r.whole})
}

func (r *renderers) nextView() *view {
	r.lastID--
	return r.newView(r.lastID)
}

func (r *renderers) tool(name string) *transcript.ToolRenderer {
	parts, known := r.offer.Tools[name]
	if !known && r.offer.Resolvers {
		r.offer.Tools[name] = shape{}
		crash.Go(func() { r.resolve(name) })
	}
	if !parts.Head && !parts.Body {
		return nil
	}
	call := &toolCall{head: r.nextView(), body: r.nextView()}
	renderer := &transcript.ToolRenderer{Update: call.update, OwnShell: parts.OwnShell}
	if parts.Head {
		renderer.Head = part{call.head, func(width int) []string { return call.usual().Head(width) }}
	}
	if parts.Body {
		renderer.Body = part{call.body, func(width int) []string { return call.usual().Body(width) }}
	}
	return renderer
}

func (r *renderers) resolve(name string) {
	var parts shape
	if r.conn.Call(r.conn.Context(), "draw.shape", name, &parts) == nil && parts != (shape{}) {
		r.screen.Post(func() {
			r.offer.Tools[name] = parts
			r.apply()
		})
	}
}

// toolCall is the two views of one call.
type toolCall struct {
	head, body *view
	call       toolview.Call
}

func (t *toolCall) usual() toolview.View { return toolview.For(t.head.bridge.surface.Look(), t.call) }

func (t *toolCall) update(call toolview.Call) {
	t.call = call
	b := t.head.bridge
	settings := b.surface.Look().Settings
	state := map[string]any{
		"head": t.head.id, "body": t.body.id, "name": call.Name, "toolCallId": call.ID,
		"args": call.Args, "argsComplete": call.ArgsComplete, "executionStarted": call.Done || call.Running(),
		"isPartial": !call.Done, "isError": call.Failed(), "expanded": call.Expanded,
		"showImages": settings.Terminal.ShowImages, "outputPad": settings.OutputPad,
	}
	if call.Result != nil {
		state["result"] = call.Result
	}
	if call.Duration > 0 {
		state["durationMs"] = call.Duration.Milliseconds()
	}
	b.conn.Notify("draw.call", state)
}

// toolOrder asks for the usual head of a call or, with a result, for its usual body.
type toolOrder struct {
	Name     string          `json:"name"`
	Args     json.RawMessage `json:"args"`
	Result   *agent.Result   `json:"result"`
	Done     bool            `json:"done"`
	Expanded bool            `json:"expanded"`
	Width    int             `json:"width"`
}

func (b *bridge) toolView(o toolOrder) []string {
	usual := toolview.For(b.surface.Look(), toolview.Call{Name: o.Name, Args: o.Args, ArgsComplete: true, Result: o.Result, Done: o.Done, Expanded: o.Expanded})
	if o.Result == nil {
		return usual.Head(o.Width)
	}
	return usual.Body(o.Width)
}

// part is a view with the usual one behind it, for when its renderer fails or
// the screen has stopped before the host could answer.
type part struct {
	*view
	usual func(width int) []string
}

func (p part) Render(width int) []string {
	if lines := p.view.Render(width); !p.pushed.Declined && (p.pushed.ID != 0 || p.bridge.screen.Active()) {
		return lines
	}
	return p.usual(width)
}

func (r *renderers) message(m *ai.CustomMessage, expanded func() bool) tui.Component {
	if !slices.Contains(r.offer.Messages, m.CustomType) || r.declined[m] {
		return nil
	}
	n := &note{view: r.nextView(), kind: "message", value: m, expanded: expanded}
	n.onChange = func() {
		if n.pushed.Declined {
			r.declined[m] = true
			r.apply()
		}
	}
	return n
}

func (r *renderers) entry(entry *session.Entry, expanded func() bool) tui.Component {
	if len(r.offer.Entries) == 0 {
		return nil
	}
	data, _ := entry.Data() // The session reports an entry that it cannot read.
	if custom, ok := data.(*session.Custom); !ok || !slices.Contains(r.offer.Entries, custom.CustomType) {
		return nil
	}
	return &note{view: r.nextView(), kind: "entry", value: entry, expanded: expanded}
}

// A note is the view of a custom message or entry.
type note struct {
	*view
	kind     string
	value    any
	expanded func() bool
	told     *bool // whether it was expanded when the host was last told
}

func (n *note) Render(width int) []string {
	if expanded := n.expanded(); n.told == nil || *n.told != expanded {
		n.told = &expanded
		pad := n.bridge.surface.Look().Settings.OutputPad
		n.bridge.conn.Notify("draw.note", map[string]any{"id": n.id, n.kind: n.value, "expanded": expanded, "outputPad": pad})
	}
	return n.view.Render(width)
}
