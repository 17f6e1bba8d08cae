package workspace

import "github.com/tau/tau/internal/workspace/resource"

// UseResources puts a set that a program made in place of the one that was
// found, until [Workspace.LoadResources].
func (w *Workspace) UseResources(set *resource.Set) { w.resources.Store(set) }
