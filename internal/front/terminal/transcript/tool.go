package transcript

import (
	"slices"
	"strings"
	"time"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/front/terminal/toolview"
	"github.com/tau/tau/internal/toolkit/argjson"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/theme"
)

// A toolBlock shows one call, from its first streamed byte to its result.
type toolBlock struct {
	scene *scene
	call  toolview.Call
	// streamed is the JSON of the arguments so far.
	streamed strings.Builder
	fold     fold

	// view is nil when the call has changed since the last frame.
	view      toolview.View
	custom    *ToolRenderer
	customFor *Renderers
	cache     tui.Cache
	drawnAt   time.Duration
	pictures  tui.Cache
}

func (b *toolBlock) stream(call ai.ToolCall, delta string) {
	b.call.ID, b.call.Name = call.ID, call.Name
	b.streamed.WriteString(delta)
	b.changed()
}

func (b *toolBlock) setCall(call ai.ToolCall) {
	b.call.ID, b.call.Name = call.ID, call.Name
	b.call.Args, b.call.ArgsComplete, b.streamed = call.Arguments, true, strings.Builder{}
	if len(call.Arguments) == 0 {
		b.call.Args = []byte("{}")
	}
	b.changed()
}

func (b *toolBlock) start() {
	b.call.Started = time.Now()
	b.changed()
}

func (b *toolBlock) progress(partial agent.Result) {
	b.call.Result = &partial
	b.changed()
}

func (b *toolBlock) finish(result agent.Result, isError bool, durationMs float64) {
	result.IsError = isError
	b.call.Done, b.call.Duration = true, time.Duration(durationMs*float64(time.Millisecond))
	b.progress(result)
}

func (b *toolBlock) answer(m *ai.ToolResultMessage) {
	b.finish(agent.Result{Content: m.Content, Details: m.Details}, m.IsError, m.DurationMs)
}

// abandon ends a call that will get no result.
func (b *toolBlock) abandon() {
	if !b.call.Done {
		b.finish(agent.TextResult("This call has no result."), true, 0)
	}
}

func (b *toolBlock) changed() {
	b.view = nil
	b.cache.Invalidate()
	b.pictures.Invalidate()
}

func (b *toolBlock) Invalidate() {
	b.changed()
	if b.custom == nil {
		return
	}
	for _, part := range [...]tui.Component{b.custom.Head, b.custom.Body} {
		if part != nil {
			part.Invalidate()
		}
	}
}

func (b *toolBlock) HandleMouse(m tui.Mouse) bool {
	if !b.fold.click(m) {
		return false
	}
	b.changed()
	return true
}

func (b *toolBlock) Render(width int) []string {
	if renderers := b.scene.renderers; renderers != b.customFor && b.call.Name != "" {
		b.custom, b.customFor = nil, renderers
		if renderers.Tool != nil {
			b.custom = renderers.Tool(b.call.Name)
		}
		b.changed()
	}
	if b.view == nil {
		b.refresh()
	}
	if b.call.Running() {
		b.tick()
	}
	if b.custom != nil { // it may change unannounced
		return b.draw(width)
	}
	return b.cache.Lines(width, b.draw)
}

// tick draws a running call again each second, since its view may show the time.
func (b *toolBlock) tick() {
	elapsed := time.Since(b.call.Started)
	b.scene.Host.RedrawAfter(time.Second - elapsed%time.Second)
	if seconds := elapsed.Truncate(time.Second); seconds != b.drawnAt {
		b.drawnAt = seconds
		b.cache.Invalidate()
	}
}

func (b *toolBlock) refresh() {
	if !b.call.ArgsComplete {
		b.call.Args = argjson.Partial(b.streamed.String())
	}
	b.call.Expanded = b.fold.state(b.scene.Expanded)
	b.view = toolview.For(b.scene.Look, b.call)
	if b.custom != nil && b.custom.Update != nil {
		b.custom.Update(b.call)
	}
}

func (b *toolBlock) draw(width int) []string {
	var lines []string
	switch {
	case b.custom != nil && b.custom.OwnShell:
		lines = look.Spaced(b.parts(width))
	case b.custom == nil && b.call.Name == "read" && !b.call.Expanded && !b.call.Failed():
		lines = b.scene.Padded(width, b.parts) // reads come in dozens, and change nothing
	case b.call.Failed():
		lines = b.scene.Panel(width, theme.ToolErrorBg, theme.Error, b.parts)
	case b.call.Done:
		lines = b.scene.Panel(width, theme.ToolSuccessBg, theme.BorderMuted, b.parts)
	default:
		lines = b.scene.Panel(width, theme.ToolPendingBg, theme.Accent, b.parts)
	}
	if b.call.Result == nil {
		return lines
	}
	return append(lines, b.pictures.Lines(width, func(width int) []string {
		return b.scene.pictures(b.call.Result.Content.Images(), width)
	})...)
}

func (b *toolBlock) parts(width int) []string {
	head, body := b.view.Head, b.view.Body
	if b.custom != nil && b.custom.Head != nil {
		head = b.custom.Head.Render
	}
	if b.custom != nil && b.custom.Body != nil {
		if b.call.Result == nil {
			return head(width)
		}
		body = b.custom.Body.Render
	}
	return slices.Concat(head(width), body(width))
}
