package screen

import (
	"slices"
	"time"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/keys"
)

// A claim is a component's wish for the keyboard.
type claim struct {
	component tui.Component
	overlay   *Overlay // if set, the claim counts only while that is visible
}

// focus goes to the newest claim that counts, or else to the base.
type focus struct {
	base    *claim
	claims  []*claim
	current *claim
}

func (f *focus) drop(c *claim) {
	f.claims = slices.DeleteFunc(f.claims, func(other *claim) bool { return other == c })
}

// SetFocus sets who gets keys while no dialog or overlay has claimed them.
func (s *Screen) SetFocus(c tui.Component) {
	s.focus.base = &claim{component: c}
	s.updateFocus()
}

// ClaimFocus gives c the keys, even over an open overlay, until release is
// called or a newer claim is made.
func (s *Screen) ClaimFocus(c tui.Component) (release func()) {
	mine := &claim{component: c}
	s.focus.claims = append(s.focus.claims, mine)
	s.updateFocus()
	return func() {
		s.focus.drop(mine)
		s.updateFocus()
	}
}

func (s *Screen) updateFocus() {
	next := s.focus.base
	for _, c := range s.focus.claims {
		if c.overlay == nil || c.overlay.visible() {
			next = c
		}
	}
	if previous := s.focus.current; next != previous {
		s.focus.current = next
		previous.tell(false)
		next.tell(true)
	}
}

func (c *claim) tell(focused bool) {
	if c == nil {
		return
	}
	if target, ok := c.component.(tui.Focusable); ok {
		target.SetFocused(focused)
	}
}

// FilterKeys puts filter before all handling of keys; nil removes it. It passes
// a key on, changed or not, by calling next on the screen's goroutine, now or later.
func (s *Screen) FilterKeys(filter func(data string, next func(data string))) { s.filter = filter }

// WatchKeys shows watch each key as it arrives, before the filter, until stop is called.
func (s *Screen) WatchKeys(watch func(data string)) (stop func()) {
	s.watchers = append(s.watchers, &watch)
	return func() {
		s.watchers = slices.DeleteFunc(s.watchers, func(other *func(string)) bool { return other == &watch })
	}
}

func (s *Screen) showWatchers(data string) {
	for _, watch := range s.watchers {
		(*watch)(data)
	}
}

func (s *Screen) receiveKey(data string) {
	s.showWatchers(data)
	if s.filter != nil {
		s.filter(data, s.Dispatch)
	} else {
		s.Dispatch(data)
	}
}

// HoldKeys makes keys wait, in order, until ReleaseKeys is called or the limit has passed.
func (s *Screen) HoldKeys(limit time.Duration) {
	if s.stopHolding == nil {
		s.stopHolding = s.After(limit, s.ReleaseKeys)
	}
}

// ReleaseKeys ends HoldKeys, and hands out the keys that waited.
func (s *Screen) ReleaseKeys() {
	if s.stopHolding == nil {
		return
	}
	s.stopHolding()
	held := s.held
	s.held, s.stopHolding = nil, nil
	for _, data := range held {
		s.Dispatch(data)
	}
}

// Dispatch handles a key that has passed the filter.
func (s *Screen) Dispatch(data string) {
	if s.stopHolding != nil {
		s.held = append(s.held, data)
		return
	}
	s.RedrawNow()
	s.updateFocus()
	var focused claim
	if s.focus.current != nil {
		focused = *s.focus.current
	}
	if keys.IsRelease(data) {
		if c, ok := focused.component.(tui.KeyReleaseHandler); !ok || !c.WantsKeyRelease() {
			return
		}
	} else if s.Mode() == Fullscreen && s.fullscreen.handleKey(data, focused.capturesPaging()) || s.OnKey != nil && s.OnKey(data) {
		return
	}
	if c, ok := focused.component.(tui.InputHandler); ok {
		c.HandleInput(data)
	}
}

func (c claim) capturesPaging() bool {
	pager, ok := c.component.(tui.Pager)
	return c.overlay != nil || ok && pager.CapturesPaging()
}
