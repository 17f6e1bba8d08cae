package chrome

import (
	"slices"

	"github.com/tau/tau/internal/tui"
)

// A Slot shows one of Tau's components, or what has taken its place.
type Slot struct {
	Own, Replacement tui.Component
}

// Current returns what the slot shows.
func (s *Slot) Current() tui.Component {
	switch {
	case s.Replacement != nil:
		return s.Replacement
	case s.Own != nil:
		return s.Own
	}
	return tui.Spacer(0)
}

// Render implements [tui.Component].
func (s *Slot) Render(width int) []string { return s.Current().Render(width) }

// HandleMouse implements [tui.MouseHandler].
func (s *Slot) HandleMouse(m tui.Mouse) bool { return tui.SendMouse(s.Current(), m) }

// Invalidate implements [tui.Component].
func (s *Slot) Invalidate() { tui.Stack(s.Own, s.Replacement).Invalidate() }

// Widgets stacks extensions' components in the order in which their keys were first set.
type Widgets struct {
	tui.Container
	keys []string
}

// Set shows a widget in place of any with the same key. Nil removes it.
func (w *Widgets) Set(key string, widget tui.Component) {
	switch i := slices.Index(w.keys, key); {
	case i >= 0 && widget == nil:
		w.keys, w.Children = slices.Delete(w.keys, i, i+1), slices.Delete(w.Children, i, i+1)
	case i >= 0:
		w.Children[i] = widget
	case widget != nil:
		w.keys, w.Children = append(w.keys, key), append(w.Children, widget)
	}
}
