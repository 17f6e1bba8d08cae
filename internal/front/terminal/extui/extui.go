// Package extui puts what TypeScript extensions draw on the screen. Its other
// half is internal/ext/host/ts/draw.
//
// The screen never waits for JavaScript. A component is here a view: the lines
// that the host last pushed. Widths and keys go to the host as notes, and new
// lines come back when it has them.
package extui

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/ext/host/draw"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/front/terminal"
	"github.com/tau/tau/internal/tui/screen"
	"github.com/tau/tau/internal/tui/theme"
)

// bridge joins one host process to the screen. But for the atomic ones, its
// fields belong to the screen's goroutine.
type bridge struct {
	conn    *protocol.Conn
	session *harness.Session
	surface *terminal.Surface
	screen  *screen.Screen

	views      map[int]*view
	mounted    map[int]*mount
	renderers  renderers
	completion completion
	branch     string
	told       state
	toldColors theme.Terminal
	inherited  string // the text that the newest editor started with

	look       atomic.Pointer[draw.Look]
	refreshing atomic.Bool
}

// Attach lets the extensions behind conn draw, until it closes.
func Attach(conn *protocol.Conn, session *harness.Session, surface *terminal.Surface) {
	b := &bridge{conn: conn, session: session, surface: surface, screen: surface.Screen(), views: map[int]*view{}, mounted: map[int]*mount{}}
	b.renderers.bridge = b
	await(b, func() bool { b.open(); return true })
	if b.look.Load() != nil {
		conn.Serve("look", draw.LookObject(func() draw.Look { return *b.look.Load() }))
	}
	conn.Serve("screen", b.object())
	unsubscribe := session.Subscribe(func(event harness.Event) {
		if _, ok := event.(*harness.Reset); ok {
			b.screen.Post(b.renderers.apply) // The reset has taken them back.
		}
	})
	context.AfterFunc(conn.Context(), func() {
		b.screen.Post(b.close)
		unsubscribe()
	})
}

func (b *bridge) open() {
	b.toldColors = b.surface.TerminalColors()
	b.lookChanged()
	b.branch = b.surface.FooterFacts().Branch
	b.surface.OnThemeChange(b.lookChanged)
	b.surface.OnFooterChange(b.footerChanged)
	b.screen.OnFrame = b.refresh
}

// close gives back all that the process had taken, since it cannot.
func (b *bridge) close() {
	for id := range b.mounted {
		b.unmount(id)
	}
	b.listen(false)
	b.renderers.set(offer{})
	b.completion.restore(b.surface.OwnEditor())
	select {
	case <-b.surface.Done():
	default:
		_ = b.screen.Resume() // in case it had lent the terminal to a child
		b.screen.Repaint()    // Node prints over the screen when it crashes.
	}
}

func (b *bridge) lookChanged() {
	look := b.surface.Look()
	b.look.Store(&draw.Look{
		Theme: look.Theme, Keys: look.Keys, Capabilities: b.surface.Capabilities(), CodeIndent: look.Settings.Markdown.CodeBlockIndent,
		KittyKeys: func() bool { return await(b, b.kittyKeys) },
	})
	b.conn.Notify("lookCache.forget", nil)
	b.followColors()
}

func (b *bridge) kittyKeys() bool {
	terminal, ok := b.surface.Terminal().(interface{ UsesKittyKeys() bool })
	return ok && terminal.UsesKittyKeys()
}

func (b *bridge) footerChanged() {
	if branch := b.surface.FooterFacts().Branch; branch != b.branch {
		b.branch = branch
		b.conn.Notify("draw.branch", nil)
	}
}

// refreshDelay spaces the host's frames while the screen changes for other reasons.
const refreshDelay = 60 * time.Millisecond

// refresh has the host render its components after a frame. Pi renders all in
// each frame, so a footer that shows the session never asks for one.
func (b *bridge) refresh() {
	if state := b.state(); state != b.told {
		b.told = state
		b.conn.Notify("draw.resized", state)
	}
	if len(b.mounted) == 0 || b.refreshing.Swap(true) {
		return
	}
	time.AfterFunc(refreshDelay, func() {
		b.refreshing.Store(false)
		b.conn.Notify("draw.refresh", nil)
	})
}

// await runs f on the screen's goroutine and returns its result, or the zero
// value if the screen has stopped.
func await[R any](b *bridge, f func() R) (result R) {
	done := make(chan R, 1)
	b.screen.Post(func() { done <- f() })
	select {
	case result = <-done:
	case <-b.surface.Done():
	}
	return result
}

// query adapts a method that answers from the screen's goroutine.
func query[P, R any](b *bridge, f func(P) R) protocol.Typed[P, R] {
	return protocol.Pure(func(p P) R { return await(b, func() R { return f(p) }) })
}

// read is query for a method without parameters.
func read[R any](b *bridge, f func() R) protocol.Typed[none, R] {
	return protocol.Getter(func() R { return await(b, f) })
}

// command adapts a method that runs on the screen's goroutine, later.
func command[P any](b *bridge, f func(P)) protocol.Typed[P, none] {
	return protocol.Setter(func(p P) { b.screen.Post(func() { f(p) }) })
}
