// Package bundle turns TypeScript and JavaScript into scripts that both the
// embedded engine and Node run, and keeps them in a cache.
//
// Every script evaluates to one function, so a runtime needs no module system
// of its own. The other half of the contract is ../ts/loader. There are three
// kinds:
//
//   - A bundle is an entry file on disk with all that it imports. Running it
//     again gives fresh instances of those modules.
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
}

// Bundle is a built entry file.
type Bundle struct {
	// File is the script, for importBundle of "tau:runtime".
	File string `json:"file"`
	// NeedsNode names what the code refers to and the embedded runtime lacks,
	// such as "node:sqlite". It still loads there, and throws if it uses one.
	NeedsNode []string `json:"needsNode"`
}

// manifest is what the cache remembers of an entry file.
type manifest struct {
	Bundle Bundle `json:"bundle"`
	Inputs inputs `json:"inputs"`
}

// Build bundles the file at path, unless no input has changed since the last
// time. Errors in the source name their file and line.
func (b *Bundler) Build(path string) (Bundle, error) {
	entry, err := realPath(path)
	if err != nil {
		return Bundle{}, err
	}
	if loaderFor(entry) == api.LoaderText {
		return Bundle{}, fmt.Errorf("cannot load %s: its name does not end as those of TypeScript and JavaScript do", path)
	}
	name := b.Cache.name(".json", []byte(entry), jsonx.Must(b.Library.Modules), jsonx.Must(b.Library.Replaceable))
	var last manifest
	if data, ok := b.Cache.read(name); ok && jsonx.Unmarshal(data, &last) == nil && last.Inputs.unchanged() && keep(last.Bundle.File) {
		return last.Bundle.forUser(), nil
	}
	out, err := b.link(entry)
	if err != nil {
		return Bundle{}, err
	}
	file, err := b.Cache.writeScript(out.script)
	if err != nil {
		return Bundle{}, err
	}
	built := Bundle{File: file, NeedsNode: out.needsNode}
	b.Cache.remember(name, jsonx.Must(manifest{built, out.inputs}))
	return built.forUser(), nil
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
