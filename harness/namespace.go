package harness

import (
	"context"
	"slices"
)

// A Namespace announces tools that may come late, such as those of a server that
// is still starting. Their names start with its Name and two underscores.
type Namespace struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Aliases     []string `json:"aliases"`
	// Wait returns nil once the tools are registered, or why they will not be. It returns
	// the context's error only if that is still open, so an ended context asks without waiting.
	Wait func(context.Context) error `json:"-"`
}

// RegisterNamespace announces a namespace, in place of any with its name, until remove is called.
func (a *API) RegisterNamespace(namespace Namespace) (remove func()) {
	namespaces := &a.registry.namespaces
	namespaces.put(&namespace, func(n *Namespace) bool { return n.Name == namespace.Name })
	return func() {
		namespaces.mu.Lock()
		defer namespaces.mu.Unlock()
		namespaces.items = slices.DeleteFunc(namespaces.items, func(n *Namespace) bool { return n == &namespace })
	}
}

// Namespaces returns the announced namespaces.
func (s *Session) Namespaces() (all []Namespace) {
	for _, namespace := range s.registry().namespaces.all() {
		all = append(all, *namespace)
	}
	return all
}
