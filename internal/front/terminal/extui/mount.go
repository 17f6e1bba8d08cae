package extui

import (
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/screen"
)

// place is where the host wants a view.
type place struct {
	ID int `json:"id"`
	// Slot is "header", "footer", "widget", "editor", "dialog" or "overlay".
	Slot      string           `json:"slot"`
	Key       string           `json:"key"`
	Below     bool             `json:"below"`
	Placement screen.Placement `json:"placement"`
	// Replaces is the view that had the slot. Its lines stay until the first new ones come.
	Replaces int `json:"replaces"`
}

// A mount is a view outside the transcript.
type mount struct {
	remove  func()
	overlay *screen.Overlay
}

func (b *bridge) mount(p place) {
	v := b.newView(p.ID)
	if old := b.views[p.Replaces]; old != nil {
		v.pushed.Lines = old.pushed.Lines
		delete(b.mounted, p.Replaces)
	}
	fill := func(set func(tui.Component)) *mount {
		set(v)
		return &mount{remove: func() { set(nil) }}
	}
	switch p.Slot {
	case "header":
		b.mounted[p.ID] = fill(b.surface.SetHeader)
	case "footer":
		b.mounted[p.ID] = fill(b.surface.SetFooter)
	case "widget":
		b.mounted[p.ID] = fill(func(c tui.Component) { b.surface.SetWidget(p.Key, c, p.Below) })
	case "editor":
		b.mounted[p.ID] = b.mountEditor(v)
	case "dialog":
		b.mounted[p.ID] = &mount{remove: b.surface.Show(v)}
	case "overlay":
		overlay := b.screen.ShowOverlay(v, p.Placement)
		v.onChange = func() { overlay.SetHidden(v.pushed.Hidden) }
		b.mounted[p.ID] = &mount{remove: overlay.Close, overlay: overlay}
	}
	if p.Slot == "editor" || p.Slot == "dialog" {
		// They are as wide as the screen, so the first lines need not wait for a frame.
		v.Render(b.state().Columns)
	}
}

func (b *bridge) mountEditor(v *view) *mount {
	e := &editorView{view: v, text: b.inherited}
	v.onChange = e.follow
	b.surface.SetEditor(e) // which sends it the text, if the user has typed since it inherited that
	return &mount{remove: e.leave}
}

func (b *bridge) unmount(id int) {
	if m := b.mounted[id]; m != nil {
		m.remove()
	}
	delete(b.mounted, id)
	delete(b.views, id)
}

type question struct {
	ID      int    `json:"id"`
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// block tells the terminal that a view waits for the user, for as long as it is mounted.
func (b *bridge) block(q question) {
	if m := b.mounted[q.ID]; m != nil {
		remove, unblock := m.remove, b.surface.Block(q.Kind, q.Message)
		m.remove = func() { remove(); unblock() }
	}
}

type overlayOrder struct {
	ID     int    `json:"id"`
	Action string `json:"action"`
	Hidden bool   `json:"hidden"`
}

type overlayState struct {
	Focused bool          `json:"focused"`
	Bounds  screen.Bounds `json:"bounds,omitzero"`
}

func (b *bridge) orderOverlay(order overlayOrder) overlayState {
	m := b.mounted[order.ID]
	if m == nil || m.overlay == nil {
		return overlayState{}
	}
	m.overlay.SetHidden(order.Hidden)
	if order.Action == "focus" && !order.Hidden {
		m.overlay.Focus()
	} else if order.Action == "unfocus" {
		m.overlay.Unfocus()
	}
	return overlayState{m.overlay.Focused(), m.overlay.Bounds()}
}
