package bundle

import (
	"iter"
	"maps"
	"slices"
	"strconv"
)

// variantsKept is how many builds of one import the cache holds. They differ in what was loaded before them.
const variantsKept = 4

// An Import is an import() of a name that is written out, at the moment that it runs.
type Import struct {
	Specifier string `json:"specifier"`
	Importer  string `json:"importer"`
	// Loaded are the files of the bundle and of the parts that have been added to it so far.
	Loaded Files `json:"loaded"`
}

// A Part is the script for an [Import].
//
// A file must have one instance, however many imports lead to it: two copies would
// each have their own state and classes. So a part holds only files that are not
// loaded yet, and borrows the rest at run time. The runtime in turn must add one
// part at a time, or two that were built at once could both bring the same file.
type Part struct {
	File string `json:"file"`
	// Awaits are the borrowed files that await at the top level. They must have run before the part does.
	Awaits []string `json:"awaits"`
}

// BuildPart builds what an import needs, unless the cache has a build that fits what is loaded.
func (b *Bundler) BuildPart(i Import) (Part, error) {
	built, err := b.part(i)
	part := Part{File: built.Bundle.File}
	for path, form := range built.Borrowed {
		if form.Awaits {
			part.Awaits = append(part.Awaits, path)
		}
	}
	slices.Sort(part.Awaits)
	return part, err
}

func (b *Bundler) part(i Import) (manifest, error) {
	var name string
	for variant := range variantsKept {
		name = b.manifestName(strconv.Itoa(variant) + partName(i.Specifier, i.Importer))
		last, found := b.readManifest(name)
		if found && last.fits(i.Loaded) && last.current() {
			return last, nil
		} else if !found || last.fits(i.Loaded) {
			break
		}
	}
	return b.rebuild(name, job{Import: i, Shares: true})
}

// fits reports whether a part borrows only what is loaded, and brings nothing that is.
func (m manifest) fits(loaded Files) bool {
	for path, form := range m.Borrowed {
		if have, ok := loaded[path]; !ok || have != form {
			return false
		}
	}
	for path := range m.Bundle.Offered {
		if _, ok := loaded[path]; ok {
			return false
		}
	}
	return true
}

// Parts builds the parts of a bundle and theirs in turn, one each time that the loop asks.
// It leaves out those that do not build, which say so when they are imported.
func (b *Bundler) Parts(root Bundle) iter.Seq[Bundle] {
	return func(yield func(Bundle) bool) {
		loaded, seen := maps.Clone(root.Offered), map[string]bool{}
		for queue := root.Imports; len(queue) > 0; queue = queue[1:] {
			next := queue[0]
			name := partName(next.Specifier, next.Importer)
			if seen[name] {
				continue
			}
			seen[name] = true
			// A part is of use later only if it is built for what will be loaded then. Most imports are
			// taken to run in the order in which they are written. But a file that awaits at the top
			// level is likely to choose one of its imports, which then has only the bundle before it.
			next.Loaded = loaded
			if root.Offered[next.Importer].Awaits {
				next.Loaded = root.Offered
			}
			part, err := b.part(next)
			if err == nil && !yield(part.Bundle.forUser()) {
				return
			}
			maps.Copy(loaded, part.Bundle.Offered)
			queue = append(queue, part.Bundle.Imports...)
		}
	}
}

// entryFirst puts the imports of an entry file before those of its dependencies, which esbuild prints first.
func entryFirst(imports []Import, entry string) []Import {
	own := func(i Import) bool { return i.Importer == entry }
	others := func(i Import) bool { return !own(i) }
	return slices.Concat(slices.DeleteFunc(slices.Clone(imports), others), slices.DeleteFunc(imports, own))
}
