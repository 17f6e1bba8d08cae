// Package environ holds environment variables as a value, so that several
// sessions in one process can each change theirs without touching the others'.
package environ

import (
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
)

// Env is a set of changes to another environment, which shows through wherever
// a variable was not changed. A nil *Env is the environment of the process,
// which can be read but not changed. An Env is safe for concurrent use.
type Env struct {
	base *Env

	mu      sync.Mutex
	changes map[string]*string // A nil value removes the variable.
}

// With returns a new environment on top of e, with the given variables set.
func (e *Env) With(variables map[string]string) *Env {
	next := &Env{base: e, changes: make(map[string]*string, len(variables))}
	for name, value := range variables {
		next.changes[name] = &value
	}
	return next
}

// New returns a new environment on top of that of the process.
func New() *Env { return (*Env)(nil).With(nil) }

// Set sets a variable.
func (e *Env) Set(name, value string) { e.change(name, &value) }

// Unset removes a variable.
func (e *Env) Unset(name string) { e.change(name, nil) }

func (e *Env) change(name string, value *string) {
	if name == "" || strings.ContainsAny(name, "=\x00") || value != nil && strings.Contains(*value, "\x00") {
		return // No program could be started with such a variable.
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.changes[name] = value
}

// Get returns the value of a variable, or "" if it is not set.
func (e *Env) Get(name string) string {
	if e == nil {
		return os.Getenv(name)
	}
	e.mu.Lock()
	value, changed := e.changes[name]
	e.mu.Unlock()
	switch {
	case !changed:
		return e.base.Get(name)
	case value == nil:
		return ""
	}
	return *value
}

// IsOn reports whether a variable that is a switch is set to 1, true or yes.
func (e *Env) IsOn(name string) bool {
	return slices.Contains([]string{"1", "true", "yes"}, strings.ToLower(e.Get(name)))
}

// All returns every variable as NAME=value.
func (e *Env) All() []string { return e.Apply(os.Environ()) }

// Apply makes the changes in a list of NAME=value, such as that of a command, and returns the list.
func (e *Env) Apply(list []string) []string {
	changes := e.flatten()
	list = slices.DeleteFunc(list, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		_, changed := changes[name]
		return changed
	})
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if value := changes[name]; value != nil {
			list = append(list, name+"="+*value)
		}
	}
	return list
}

// Added returns the variables that were set on top of those of the process.
func (e *Env) Added() map[string]string {
	added := map[string]string{}
	for name, value := range e.flatten() {
		if value != nil {
			added[name] = *value
		}
	}
	return added
}

// flatten returns every difference from the environment of the process.
func (e *Env) flatten() map[string]*string {
	if e == nil {
		return map[string]*string{}
	}
	changes := e.base.flatten()
	e.mu.Lock()
	defer e.mu.Unlock()
	maps.Copy(changes, e.changes)
	return changes
}
