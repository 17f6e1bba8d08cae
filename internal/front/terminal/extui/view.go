package extui

import "github.com/tau/tau/internal/tui"

// A view stands on the screen for a component in JavaScript.
type view struct {
	bridge *bridge
	id     int
	width  int // what the host was last told
	pushed change
	// onChange, if set, is called after each push.
	onChange func()
}

// change is what the host pushes when a component looks different.
type change struct {
	ID          int      `json:"id"`
	Lines       []string `json:"lines"`
	KeyReleases bool     `json:"keyReleases"`
	Paging      bool     `json:"paging"`
	// Hidden is for overlays, Text for editors, and Declined for renderers that gave no component.
	Hidden   bool    `json:"hidden"`
	Text     *string `json:"text"`
	Declined bool    `json:"declined"`
	// Keys counts those that an editor has handled.
	Keys int `json:"keys"`
}

type frame struct {
	Changes []change `json:"changes"`
	// Urgent says that a key, or a new size, waits for this frame.
	Urgent bool `json:"urgent"`
}

func (b *bridge) newView(id int) *view {
	b.views[id] = &view{bridge: b, id: id}
	return b.views[id]
}

func (b *bridge) receive(f frame) {
	for _, c := range f.Changes {
		if v := b.views[c.ID]; v != nil {
			if v.pushed = c; v.onChange != nil {
				v.onChange()
			}
		}
	}
	if f.Urgent {
		b.screen.RedrawNow()
	}
}

func (v *view) tell(method, name string, value any) {
	v.bridge.conn.Notify("draw."+method, map[string]any{"id": v.id, name: value})
}

// Render returns the last lines. Until those for a new width arrive, the screen cuts them.
func (v *view) Render(width int) []string {
	if width != v.width {
		v.width = width
		v.tell("resize", "width", width)
	}
	return v.pushed.Lines
}

func (v *view) Invalidate()             { v.tell("invalidate", "width", v.width) }
func (v *view) HandleInput(data string) { v.tell("input", "data", data) }
func (v *view) SetFocused(focused bool) { v.tell("focus", "focused", focused) }
func (v *view) WantsKeyRelease() bool   { return v.pushed.KeyReleases }
func (v *view) CapturesPaging() bool    { return v.pushed.Paging }

// HandleMouse cannot wait to learn whether the component used the event, so the
// screen goes on to scroll or select.
func (v *view) HandleMouse(m tui.Mouse) bool {
	v.tell("mouse", "event", m)
	return false
}
