package extui

import (
	"context"
	"time"

	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/ext/host/draw"
	"github.com/tau/tau/internal/tui/editor"
)

// listenerPatience is how long a key waits for extensions' listeners. After
// that it goes on unchanged, so a stuck extension cannot take the keyboard.
const listenerPatience = 500 * time.Millisecond

// listen starts or stops passing keys through the host.
func (b *bridge) listen(on bool) {
	if !on {
		b.screen.FilterKeys(nil)
		return
	}
	previous := make(chan struct{})
	close(previous)
	b.screen.FilterKeys(func(data string, next func(string)) {
		pending, earlier, passed := b.conn.Start("draw.filter", data), previous, make(chan struct{})
		previous = passed
		crash.Go(func() {
			defer close(passed)
			defer pending.Abandon()
			ctx, cancel := context.WithTimeout(context.Background(), listenerPatience)
			defer cancel()
			var filtered string
			if pending.Wait(ctx, &filtered) != nil {
				filtered = data
			}
			<-earlier
			if filtered != "" {
				b.screen.Post(func() { next(filtered) })
			}
		})
	})
}

// copyKeys sends each key to the host's process.stdin as well, for as long as the host lives. No key waits for that.
func (b *bridge) copyKeys(none) {
	stop := b.screen.WatchKeys(func(data string) { b.conn.Notify("stdin.key", data) })
	context.AfterFunc(b.conn.Context(), func() { b.screen.Post(stop) })
}

type appKey struct {
	Data string `json:"data"`
	// Text is the editor's, which may be newer than its last frame.
	Text string `json:"text"`
}

func (b *bridge) handleAppKey(key appKey) bool {
	if e, ok := b.surface.Editor().(*editorView); ok {
		e.text = key.Text
	}
	return b.surface.HandleAppKey(key.Data)
}

func (b *bridge) submit(text string) {
	if e, ok := b.surface.Editor().(*editorView); ok {
		e.text = ""
	}
	b.surface.Submit(text)
}

// inheritance is what an extension's editor takes over from Tau's.
func (b *bridge) inheritance() inheritance {
	own := b.surface.OwnEditor()
	b.inherited = b.surface.Editor().ExpandedText()
	return inheritance{b.inherited, own.History(), own.PadX, own.MenuRows}
}

// inheritance is what an extension's editor takes over from the one that it replaces.
type inheritance struct {
	Text     string   `json:"text"`
	History  []string `json:"history"`
	PadX     int      `json:"padX"`
	MenuRows int      `json:"menuRows"`
}

// completion keeps Tau's own completer, which extensions' providers wrap.
type completion struct {
	own, provided editor.Completer
}

func (c *completion) remember(e *editor.Editor) {
	if e.Completer != c.provided {
		c.own = e.Completer
	}
}

func (c *completion) restore(e *editor.Editor) {
	if c.provided != nil && e.Completer == c.provided {
		e.Completer = c.own
	}
}

func (b *bridge) provide(provider draw.Provider) {
	own := b.surface.OwnEditor()
	b.completion.remember(own)
	b.completion.provided = provider.Completer(b.conn)
	own.Completer = b.completion.provided
}

// ownCompleter may be called from any goroutine.
func (b *bridge) ownCompleter() editor.Completer {
	return await(b, func() editor.Completer {
		b.completion.remember(b.surface.OwnEditor())
		return b.completion.own
	})
}

func (b *bridge) suggest(ctx context.Context, request draw.Completion) (editor.Suggestions, error) {
	if own := b.ownCompleter(); own != nil {
		return request.Suggest(ctx, own), nil
	}
	return editor.Suggestions{}, nil
}

func (b *bridge) apply(ctx context.Context, request draw.Completion) (draw.Split, error) {
	if own := b.ownCompleter(); own != nil {
		return request.Apply(ctx, own), nil
	}
	return request.At, nil
}
