package draw

import (
	"context"
	"sync"
	"time"

	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/tui/complete"
	"github.com/tau/tau/internal/tui/editor"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/list"
)

// fields holds the editors and inputs that extensions have made. Its lock
// stands in for the screen's goroutine.
type fields struct {
	conn  *protocol.Conn
	mu    sync.Mutex
	open  map[int]*field
	paths sync.Map // a *complete.Provider for each folder
}

// A field is behind an Editor or an Input. It is the editor's tui.Host.
type field struct {
	owner  *fields
	id     int
	rows   int
	keys   keys.Bindings
	editor *editor.Editor
	input  editor.Input
	events []event
}

type eventType string

const (
	changed   eventType = "change"
	submitted eventType = "submit"
	cancelled eventType = "cancel"
)

// An event is a callback for JavaScript to make.
type event struct {
	Type eventType `json:"type"`
	Text string    `json:"text"`
}

// order is the parameters of every method. Each uses few of them.
type order struct {
	ID       int                 `json:"id"`
	Text     string              `json:"text"`
	At       Split               `json:"at"`
	Bindings map[string][]string `json:"bindings"`
	Provider Provider            `json:"provider"`
	NoSubmit bool                `json:"noSubmit"`

	Width       int    `json:"width"`
	Rows        int    `json:"rows"`
	PadX        int    `json:"padX"`
	Focused     bool   `json:"focused"`
	Prompt      string `json:"prompt"`
	Placeholder string `json:"placeholder"`
}

// state is an editor after a change.
type state struct {
	At       Split       `json:"at"`
	Menu     []list.Item `json:"menu"`
	Selected int         `json:"selected"`
	Events   []event     `json:"events"`
}

func (fs *fields) object() protocol.Object {
	return protocol.Object{ // protocol: fields
		"bind":     fs.change(func(f *field, o order) { f.keys.Set(o.Bindings) }),
		"key":      fs.change((*field).key),
		"setText":  fs.change(func(f *field, o order) { f.editor.SetText(o.Text) }),
		"setDraft": fs.change(func(f *field, o order) { f.editor.SetDraft(o.At.draft()) }),
		"insert":   fs.change(func(f *field, o order) { f.editor.Insert(o.Text) }),
		"remember": fs.change(func(f *field, o order) { f.editor.AddHistory(o.Text) }),
		"provide":  fs.change(func(f *field, o order) { f.editor.Completer = o.Provider.Completer(fs.conn) }),
		"poll":     fs.change(func(*field, order) {}),
		"expanded": with(fs, func(f *field, _ order) string { return f.editor.ExpandedText() }),
		"view":     with(fs, (*field).view),

		"inputKey":  with(fs, func(f *field, o order) state { f.input.HandleInput(o.Text); return f.inputState() }),
		"inputText": with(fs, func(f *field, o order) state { f.input.SetText(o.Text); return f.inputState() }),
		"inputView": with(fs, (*field).inputView),

		"release": with(fs, func(_ *field, o order) bool { delete(fs.open, o.ID); return true }),

		"suggestPath": protocol.Func(func(ctx context.Context, p pathCompletion) (editor.Suggestions, error) {
			return p.Suggest(ctx, fs.pathsIn(p.Dir)), nil
		}),
		"applyPath": protocol.Func(func(ctx context.Context, p pathCompletion) (Split, error) {
			return p.Apply(ctx, fs.pathsIn(p.Dir)), nil
		}),
	}
}

type pathCompletion struct {
	Completion
	Dir string `json:"dir"`
}

func (fs *fields) pathsIn(dir string) editor.Completer {
	provider, _ := fs.paths.LoadOrStore(dir, &complete.Provider{Dir: dir})
	return provider.(*complete.Provider)
}

// with adapts a method of a field, which exists from its first use.
func with[R any](fs *fields, method func(*field, order) R) protocol.Typed[order, R] {
	return protocol.Pure(func(o order) R {
		fs.mu.Lock()
		defer fs.mu.Unlock()
		if fs.open[o.ID] == nil {
			fs.open[o.ID] = newField(fs, o.ID)
		}
		return method(fs.open[o.ID], o)
	})
}

func (fs *fields) change(apply func(*field, order)) protocol.Typed[order, state] {
	return with(fs, func(f *field, o order) state {
		apply(f, o)
		s := state{At: split(f.editor.Draft()), Events: f.takeEvents()}
		if menu := f.editor.Menu(); menu != nil {
			s.Menu, s.Selected = menu.Items(), menu.Index
		}
		return s
	})
}

func newField(owner *fields, id int) *field {
	f := &field{owner: owner, id: id}
	f.editor = editor.New(f)
	f.editor.Keys, f.editor.OnChange = &f.keys, f.recorder(changed)
	f.input = editor.Input{Keys: &f.keys, OnSubmit: f.recorder(submitted), OnCancel: func() { f.recorder(cancelled)("") }}
	return f
}

func (f *field) recorder(kind eventType) func(string) {
	return func(text string) { f.events = append(f.events, event{kind, text}) }
}

func (f *field) takeEvents() (events []event) {
	events, f.events = f.events, nil
	return events
}

func (f *field) key(o order) {
	if f.editor.OnSubmit = nil; !o.NoSubmit {
		f.editor.OnSubmit = f.recorder(submitted)
	}
	f.editor.HandleInput(o.Text)
}

func (f *field) view(o order) editor.View {
	f.rows, f.editor.PadX = o.Rows, o.PadX
	f.editor.SetFocused(o.Focused)
	return f.editor.View(o.Width)
}

func (f *field) inputState() state {
	return state{At: Split{Before: f.input.Text()}, Events: f.takeEvents()}
}

func (f *field) inputView(o order) []string {
	f.input.Prompt, f.input.Placeholder = o.Prompt, o.Placeholder
	f.input.SetFocused(o.Focused)
	return f.input.Render(o.Width)
}

// Post runs the end of a completion, and has JavaScript fetch what came of it.
func (f *field) Post(finish func()) {
	f.owner.mu.Lock()
	defer f.owner.mu.Unlock()
	finish()
	f.owner.conn.Notify("editors.changed", f.id)
}

// RedrawAfter does nothing: an editor has no animation.
func (*field) RedrawAfter(time.Duration) {}

// Size gives the height, which bounds the editor's. The width comes with each view.
func (f *field) Size() (width, height int) { return 0, f.rows }
