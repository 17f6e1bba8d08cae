package draw

import (
	"context"

	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/list"
)

// Split is a draft as its text on each side of the cursor, which spares both
// languages each other's offsets.
type Split struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

func split(d editor.Draft) Split { return Split{d.Text[:d.Cursor], d.Text[d.Cursor:]} }

func (s Split) draft() editor.Draft {
	return editor.Draft{Text: s.Before + s.After, Cursor: len(s.Before)}
}

// Completion is a request to a completer, in either direction.
type Completion struct {
	// ID names the provider in JavaScript.
	ID     int       `json:"id"`
	At     Split     `json:"at"`
	Force  bool      `json:"force"`
	Item   list.Item `json:"item"`
	Prefix string    `json:"prefix"`
}

// Suggest asks c for suggestions.
func (r Completion) Suggest(ctx context.Context, c editor.Completer) editor.Suggestions {
	return c.Suggest(ctx, r.At.draft(), r.Force)
}

// Apply has c apply the item.
func (r Completion) Apply(ctx context.Context, c editor.Completer) Split {
	return split(c.Apply(ctx, r.At.draft(), r.Item, r.Prefix))
}

// Provider names an autocomplete provider in JavaScript.
type Provider struct {
	ID       int    `json:"id"`
	Triggers string `json:"triggers"`
}

// Completer returns the provider as an editor's completer. One that throws
// suggests nothing and changes nothing.
func (p Provider) Completer(conn *protocol.Conn) editor.Completer { return completer{conn, p} }

type completer struct {
	conn     *protocol.Conn
	provider Provider
}

func (c completer) Triggers() string { return c.provider.Triggers }

func (c completer) Suggest(ctx context.Context, at editor.Draft, force bool) (found editor.Suggestions) {
	if c.conn.Call(ctx, "providers.suggest", Completion{ID: c.provider.ID, At: split(at), Force: force}, &found) != nil {
		return editor.Suggestions{}
	}
	return found
}

func (c completer) Apply(ctx context.Context, at editor.Draft, item list.Item, prefix string) editor.Draft {
	var result Split
	if c.conn.Call(ctx, "providers.apply", Completion{ID: c.provider.ID, At: split(at), Item: item, Prefix: prefix}, &result) != nil {
		return at
	}
	return result.draft()
}
