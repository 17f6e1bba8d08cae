package extui

import (
	"context"
	"maps"
	"time"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/app"
	"github.com/tau/tau/internal/ext/host/draw"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/front/terminal/chrome"
	"github.com/tau/tau/internal/front/terminal/look"
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/image"
	"github.com/tau/tau/internal/tui/screen"
	"github.com/tau/tau/internal/tui/theme"
)

type none = protocol.None

// object is what the host can do to the screen.
func (b *bridge) object() protocol.Object {
	surface := b.surface
	return protocol.Object{ // protocol: screen
		"mount":     command(b, b.mount),
		"unmount":   command(b, b.unmount),
		"block":     command(b, b.block),
		"frame":     command(b, b.receive),
		"overlay":   query(b, b.orderOverlay),
		"renderers": command(b, b.renderers.set),
		"toolView":  query(b, b.toolView),
		"image":     query(b, b.image),

		"state":          read(b, b.state),
		"repaint":        command(b, func(none) { b.screen.Repaint() }),
		"invalidate":     command(b, func(none) { b.screen.Invalidate() }),
		"pause":          read(b, func() none { b.screen.Pause(); return none{} }),
		"resume":         protocol.Action(func(context.Context, none) error { return await(b, b.screen.Resume) }),
		"write":          query(b, func(data string) none { surface.Terminal().Write(data); return none{} }),
		"title":          command(b, surface.SetTitle),
		"hardwareCursor": query(b, b.hardwareCursor),

		"listen":        command(b, b.listen),
		"copyKeys":      command(b, b.copyKeys),
		"editorFocused": read(b, surface.EditorFocused),
		"editorKey":     command(b, func(data string) { surface.OwnEditor().HandleInput(data) }),
		"setText":       command(b, func(text string) { surface.Editor().SetText(text) }),
		"appKey":        query(b, b.handleAppKey),
		"submit":        command(b, b.submit),
		"inheritance":   read(b, b.inheritance),
		"editorText":    read(b, func() string { return surface.Editor().ExpandedText() }),
		"takeText":      read(b, b.takeText),
		"paste":         command(b, func(text string) { surface.Editor().Paste(text) }),
		"provide":       command(b, b.provide),
		"suggest":       protocol.Func(b.suggest),
		"apply":         protocol.Func(b.apply),

		"workingMessage":   command(b, func(message string) { surface.Working().Message = look.KeepStyles(message) }),
		"workingVisible":   command(b, func(visible bool) { surface.Working().Hidden = !visible }),
		"workingIndicator": command(b, b.setIndicator),
		"thinkingLabel":    command(b, surface.SetThinkingLabel),
		"expanded":         read(b, func() bool { return surface.Look().Expanded }),
		"expand":           command(b, surface.SetExpanded),
		"footer":           read(b, b.footer),
		"drawFooter":       query(b, b.drawFooter),
		"providers":        protocol.Getter(func() int { return countProviders(app.WorkspaceOf(b.session).Auth.Available()) }),

		"colors":   read(b, b.colors),
		"themes":   read(b, b.themes),
		"theme":    query(b, b.theme),
		"setTheme": protocol.Action(b.setTheme),
	}
}

type state struct {
	Columns int         `json:"columns"`
	Rows    int         `json:"rows"`
	Mode    screen.Mode `json:"mode"`
}

func (b *bridge) state() state {
	columns, rows := b.screen.Size()
	return state{columns, rows, b.screen.Mode()}
}

func (b *bridge) hardwareCursor(shown *bool) bool {
	if shown != nil {
		b.screen.HardwareCursor = *shown
		b.screen.Repaint()
	}
	return b.screen.HardwareCursor
}

type picture struct {
	Data      []byte `json:"data"`
	Mime      string `json:"mime"`
	Width     int    `json:"width"`
	MaxWidth  int    `json:"maxWidth"`
	MaxHeight int    `json:"maxHeight"`
}

func (b *bridge) image(p picture) []string {
	terminal := b.surface.Terminal()
	return image.New(image.Options{
		Protocol: b.surface.Capabilities().Images, Write: terminal.Write, CellAspect: terminal.CellAspect(),
		MaxWidth: p.MaxWidth, MaxHeight: p.MaxHeight,
	}, p.Data, p.Mime).Render(p.Width)
}

type indicator struct {
	Frames     []string `json:"frames"`
	IntervalMs float64  `json:"intervalMs"`
}

func (b *bridge) setIndicator(i indicator) {
	b.surface.Working().Spinner = tui.Spinner{Frames: i.Frames, Interval: time.Duration(i.IntervalMs * float64(time.Millisecond))}
}

type footerFacts struct {
	Branch   string            `json:"branch"`
	Statuses map[string]string `json:"statuses"`
}

func (b *bridge) footer() footerFacts {
	facts := b.surface.FooterFacts()
	return footerFacts{facts.Branch, maps.Clone(facts.Statuses)}
}

type footerOrder struct {
	footerFacts
	Width int `json:"width"`
}

// drawFooter draws Tau's own footer with an extension's changes.
func (b *bridge) drawFooter(order footerOrder) []string {
	footer := chrome.NewFooter(b.surface.Look())
	footer.Update(func(facts *chrome.Facts) {
		*facts = b.surface.FooterFacts()
		facts.Branch, facts.Statuses = order.Branch, order.Statuses
	})
	return footer.Render(order.Width)
}

func countProviders(models []*ai.Model) int {
	providers := map[string]bool{}
	for _, model := range models {
		providers[model.Provider] = true
	}
	return len(providers)
}

type themeInfo struct {
	Name string `json:"name"`
	Path string `json:"path,omitzero"`
}

func (b *bridge) themes() (all []themeInfo) {
	for _, info := range b.surface.Themes() {
		all = append(all, themeInfo(info))
	}
	return all
}

func (b *bridge) theme(name string) *draw.ThemeData {
	t, err := b.surface.LoadTheme(name)
	if err != nil {
		return nil
	}
	return new(draw.Describe(t))
}

// setTheme shows a theme that an extension has made or, without colours, named.
func (b *bridge) setTheme(_ context.Context, recipe draw.ThemeRecipe) error {
	return await(b, func() (err error) {
		var t *theme.Theme
		if recipe.Colors == nil {
			t, err = b.surface.LoadTheme(recipe.Name)
		} else {
			t, err = recipe.Make(b.surface.TerminalColors())
		}
		if err == nil {
			b.surface.SetTheme(t)
		}
		return err
	})
}
