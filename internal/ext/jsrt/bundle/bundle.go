// Package bundle turns TypeScript and JavaScript into scripts that both the
// embedded engine and Node run, and keeps them in a cache.
//
// Every script evaluates to one function, so a runtime needs no module system
// of its own. The other half of the contract is ../ts/loader. There are four
// kinds:
//
//   - A bundle is an entry file on disk with all that it imports statically.
//     Running it again gives fresh instances of those modules.
//   - A [Part] is what an import() adds to a bundle. It is built when that runs.
//   - A unit is one file of a [Library]. It is instantiated once, when it is
//     first needed, and all bundles share it.
//   - A module is one file on disk that code asked for by a computed name.
package bundle

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tau/tau/internal/base/jsonx"
)

// Library is TypeScript that the embedder ships. Its files import each other by
// relative paths that end in ".ts", may call require to load one late, and
// cannot await at the top level. An index file that only re-exports names loads
// the file behind a name when that name is first used.
type Library struct {
	FS fs.FS
	// Modules maps the specifiers that bundles import to files of FS. A name
	// that such a module lacks is undefined, so it fails only when it is used.
	Modules map[string]string
	// Replaceable lists the packages in Modules over which an installed one wins.
	Replaceable []string
}

// Bundler builds scripts. It is safe for concurrent use, and processes can share its cache.
type Bundler struct {
	Library Library
	Cache   *Cache
	// Delegate, if set, gets each build that the cache lacks, and passes it to [Bundler.Answer] in another
	// process. esbuild starts a goroutine for each file, and behind those a screen would wait for its turn.
	Delegate func(request []byte) (response []byte, err error)
}

// Bundle is a built entry file.
type Bundle struct {
	// File is the script, for importBundle of "tau:runtime".
	File string `json:"file"`
	// NeedsNode names what the code refers to and the embedded runtime lacks,
	// such as "node:sqlite". It still loads there, and throws if it uses one.
	// Each of its [Bundler.Parts] has needs of its own.
	NeedsNode []string `json:"needsNode"`
	// Imports are those that it leaves to parts, and Offered the files that these can borrow.
	Imports []Import `json:"imports"`
	Offered Files    `json:"offered"`
}

// manifest is what the cache remembers of a bundle or a part.
type manifest struct {
	Bundle   Bundle `json:"bundle"`
	Inputs   inputs `json:"inputs"`
	Borrowed Files  `json:"borrowed"`
}

func (m manifest) current() bool { return m.Inputs.unchanged() && keep(m.Bundle.File) }

// Build bundles the file at path, unless no input has changed since the last
// time. Errors in the source name their file and line.
func (b *Bundler) Build(path string) (Bundle, error) {
	built, err := b.bundle(path)
	return built.Bundle.forUser(), err
}

func (b *Bundler) bundle(path string) (manifest, error) {
	entry, err := realPath(path)
	if err != nil {
		return manifest{}, err
	}
	if loaderFor(entry) == api.LoaderText {
		return manifest{}, fmt.Errorf("cannot load %s: its name does not end as those of TypeScript and JavaScript do", path)
	}
	name := b.manifestName(entry)
	if last, found := b.readManifest(name); found && last.current() {
		return last, nil
	}
	return b.rebuild(name, job{Import: Import{Specifier: entry, Importer: entry}})
}

func (b *Bundler) manifestName(key string) string {
	return b.Cache.name(".json", []byte(key), jsonx.Must(b.Library.Modules), jsonx.Must(b.Library.Replaceable))
}

func (b *Bundler) readManifest(name string) (last manifest, found bool) {
	data, found := b.Cache.read(name)
	found = found && jsonx.Unmarshal(data, &last) == nil
	return last, found
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("cannot load: %w", err)
	}
	return filepath.EvalSymlinks(path)
}
