package keys

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Bindings maps actions, such as "tui.select.up", to keys. The zero value and a
// nil pointer hold the defaults. It is safe for concurrent use.
type Bindings struct {
	custom atomic.Pointer[map[string][]string]
}

// An Action is something that keys can be bound to.
type Action struct {
	ID          string
	Description string
	Defaults    []string
}

// Actions returns every action, in the order of the manual.
func Actions() []Action {
	all := make([]Action, len(actions))
	for i, a := range actions {
		all[i] = Action{ID: a.id, Description: a.description, Defaults: defaults()[a.id]}
	}
	return all
}

var defaults = sync.OnceValue(func() map[string][]string {
	keys := make(map[string][]string, len(actions))
	for _, a := range actions {
		keys[a.id] = strings.Fields(platformKeys(a.id, a.keys))
	}
	return keys
})

// Set replaces the user's bindings. Actions that custom lacks get their defaults.
func (b *Bindings) Set(custom map[string][]string) { b.custom.Store(&custom) }

// Custom returns the user's bindings, which the caller must not change.
func (b *Bindings) Custom() map[string][]string {
	if b != nil {
		if custom := b.custom.Load(); custom != nil {
			return *custom
		}
	}
	return nil
}

// Keys returns the ids of the keys bound to an action.
func (b *Bindings) Keys(action string) []string {
	if ids, ok := b.Custom()[action]; ok {
		return ids
	}
	return defaults()[action]
}

// Matches reports whether data is a key bound to action.
func (b *Bindings) Matches(data, action string) bool { return b.Which(data, action) != "" }

// Which returns the first of the actions that data is bound to, or "".
func (b *Bindings) Which(data string, actions ...string) string {
	e := decode(data)
	for _, action := range actions {
		if slices.ContainsFunc(b.Keys(action), func(id string) bool { return e.is(parseID(id)) }) {
			return action
		}
	}
	return ""
}

// Label names an action's keys for a hint, as in "escape/ctrl+c".
func (b *Bindings) Label(action string) string { return strings.Join(b.Keys(action), "/") }

// First names one key of an action for a short hint, or is empty if the action has none.
func (b *Bindings) First(action string) string {
	if bound := b.Keys(action); len(bound) > 0 {
		return strings.Replace(bound[0], "escape", "esc", 1)
	}
	return ""
}
