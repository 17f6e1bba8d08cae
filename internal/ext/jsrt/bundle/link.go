package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"
)

// script is compiled code with its source map.
type script struct{ code, sourceMap []byte }

type linked struct {
	script
	manifest
}

// lateNamespace holds the imports that are left to the runtime.
const lateNamespace = "late"

// stdin is esbuild's name for the code that a build starts from.
const stdin = "<stdin>"

// errHasParts ends a build that shares nothing and turns out to have an import().
var errHasParts = errors.New("the bundle has parts")

// A job is one build. That of a bundle imports its entry file from itself.
type job struct {
	Import
	// Shares offers the files to parts, and leaves each import() to one.
	Shares bool `json:"shares"`
	// trial follows each import() instead. It serves only to learn what the code needs.
	trial bool
}

// linker is the esbuild plugin for one build.
type linker struct {
	recorder
	job
	library  Library
	build    api.PluginBuild
	borrowed Files // guarded by the recorder's lock
	hasParts atomic.Bool
}

// link bundles a job into an async function of a Linkage (see ../ts/loader/bundles.ts).
func (b *Bundler) link(j job) (linked, error) {
	out, err := b.run(j)
	if err != nil {
		return linked{}, err
	}
	needs := out.Bundle.NeedsNode
	if bytes.Contains(out.code, []byte("createRequire")) {
		needs = append(needs, b.unbundledNeeds(out)...)
	}
	slices.Sort(needs)
	out.Bundle.NeedsNode = slices.Compact(needs)
	return out, nil
}

func (j job) options() api.BuildOptions {
	options := baseOptions()
	options.Bundle = true
	options.Format = api.FormatESModule // the only one that allows await at the top level
	start := "import * as entry from %s; __tau.entry = () => entry;"
	if j.Shares {
		start = "__tau.entry = () => import(%s);"
	}
	options.Stdin = &api.StdinOptions{Contents: fmt.Sprintf(start, quote(j.Specifier)), ResolveDir: filepath.Dir(j.Importer)}
	options.Banner = map[string]string{"js": fmt.Sprintf(
		`(async function (__tau) { "use strict"; const require = __tau.meta(%s).require, __tau_import = __tau.meta(%[1]s).import; {`, quote(j.Importer))}
	return options
}

func (b *Bundler) run(j job) (out linked, err error) {
	l := &linker{recorder: recorder{inputs: inputs{}}, job: j, library: b.Library, borrowed: Files{}}
	options := j.options()
	options.Plugins = []api.Plugin{{Name: "tau", Setup: l.setup}}
	if out.script, err = build(options, b.Cache.dir); l.hasParts.Load() {
		return linked{}, errHasParts
	} else if err != nil {
		return linked{}, err
	}
	out.code = reuseNamespaces(untangleCycles(anchorImports(out.code, l.inputs)))
	text := string(out.code)
	out.Inputs, out.Borrowed, out.Bundle.Imports = l.inputs, l.borrowed, entryFirst(importsIn(text), j.Specifier)
	out.Bundle.NeedsNode = append(needsNode(text), addons(l.inputs)...)
	if j.Shares {
		var table []byte
		out.code, table, out.Bundle.Offered = collectOffers(out.code)
		out.code = fmt.Appendf(out.code, "__tau.offer([\n%s]);\n", table)
	}
	out.code = append(out.code, "}})\n"...)
	return out, nil
}

func (l *linker) setup(build api.PluginBuild) {
	l.build = build
	build.OnResolve(api.OnResolveOptions{Filter: "."}, l.resolve)
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "file"}, l.load)
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: lateNamespace}, loadLate)
}

// nested marks the questions that the plugin itself puts to esbuild's resolver.
type nested struct{}

func (l *linker) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	if args.PluginData == (nested{}) {
		return api.OnResolveResult{}, nil
	}
	if path, ok := strings.CutPrefix(args.Path, borrowedPrefix); ok {
		return lateModule(path, fmt.Sprintf("__tau.borrow(%s)", quote(path))), nil
	}
	if name, ok := Builtin(args.Path); ok {
		return late("node:"+name, ""), nil
	}
	if l.provides(args.Path, args.ResolveDir) {
		return late(args.Path, ""), nil
	}
	if l.leavesToPart(args) {
		l.hasParts.Store(!l.Shares)
		return api.OnResolveResult{Path: partName(args.Path, args.Importer), External: true}, nil
	}
	if (strings.IndexAny(args.Path, "./") == 0 || args.Path == args.Importer) && !isBinary(args.Path) {
		return api.OnResolveResult{}, nil // esbuild finds it, or says where it was imported
	}
	if args.Importer == stdin {
		args.Importer = l.Importer
	}
	found := l.build.Resolve(filePath(args.Path), api.ResolveOptions{
		Importer: args.Importer, ResolveDir: args.ResolveDir, Kind: args.Kind, PluginData: nested{},
	})
	switch {
	case len(found.Errors) > 0:
		// Optional dependencies are common, and are missed only by the code that runs.
		l.installed(args.Path, args.ResolveDir)
		return late(args.Path, args.Importer), nil
	case found.External, isBinary(found.Path):
		return late(found.Path, args.Importer), nil
	}
	return api.OnResolveResult{Path: found.Path, Namespace: found.Namespace}, nil
}

// leavesToPart reports whether an import is built only when it runs.
// One with attributes is not, since a part is asked for by its name alone.
func (l *linker) leavesToPart(args api.OnResolveArgs) bool {
	ours := args.Importer == stdin || args.Path == args.Importer
	return args.Kind == api.ResolveJSDynamicImport && !ours && !l.trial && len(args.With) == 0 && !isBinary(args.Path)
}

// provides reports whether an import from dir means a module of the library.
func (l *linker) provides(specifier, dir string) bool {
	if _, ok := l.library.Modules[specifier]; !ok {
		return false
	}
	return !slices.Contains(l.library.Replaceable, PackageName(specifier)) || !l.installed(specifier, dir)
}

func (l *linker) installed(specifier, dir string) bool {
	return l.findUp(dir, filepath.Join("node_modules", PackageName(specifier), "package.json"))
}

func (l *linker) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	if l.hasParts.Load() {
		return api.OnLoadResult{}, errHasParts
	}
	dir := filepath.Dir(args.Path)
	l.findUp(dir, "package.json") // it decides what the package's imports mean
	if !strings.Contains(dir, "node_modules") {
		l.exists(dir + string(filepath.Separator)) // a new file may match import(`./${name}.ts`), or hide one with another ending
	}
	// As on Node, attributes or a query after the path make another instance.
	plain := len(args.With) == 0 && args.Suffix == ""
	if form, loaded := l.Loaded[args.Path]; loaded && plain {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.borrowed[args.Path] = form
		return api.OnLoadResult{Contents: new(standIn(args.Path, form))}, nil
	}
	data, err := l.read(args.Path)
	if err != nil {
		return api.OnLoadResult{}, err
	}
	source, loader := prepare(args.Path, data)
	if args.With["type"] == "text" {
		loader = api.LoaderText
	} else if l.Shares && plain && loader != api.LoaderJSON && loader != api.LoaderText {
		source = withOffer(args.Path, source)
	}
	return api.OnLoadResult{Contents: &source, Loader: loader, ResolveDir: dir}, nil
}

// late leaves an import to the runtime. As a CommonJS module it has no fixed
// set of names, so importing one that it lacks is no error.
func late(specifier, importer string) api.OnResolveResult {
	call := fmt.Sprintf("__tau.require(%s)", quote(specifier))
	if importer != "" {
		call = fmt.Sprintf("__tau.meta(%s).require(%s)", quote(importer), quote(specifier))
		specifier += " from " + importer
	}
	return lateModule(specifier, call)
}

// lateModule exports what a call returns. Its name gets an ending of its own, since esbuild takes any that ends in .mjs for an ES module.
func lateModule(name, call string) api.OnResolveResult {
	return api.OnResolveResult{Path: name + ".cjs", Namespace: lateNamespace, PluginData: call}
}

// reuseNamespaces passes esbuild's helper that presents CommonJS as a namespace through the runtime. The
// helper makes a getter for every export in every file that imports a module, and hundreds import node:fs.
func reuseNamespaces(code []byte) []byte {
	const helper = "\nvar __toESM = "
	return bytes.Replace(code, []byte(helper), []byte(helper+"(exports, asNode) => __tau.namespace(exports, asNode, __tau_toESM), __tau_toESM = "), 1)
}

func loadLate(args api.OnLoadArgs) (api.OnLoadResult, error) {
	source := fmt.Sprintf("module.exports = %s;", args.PluginData)
	return api.OnLoadResult{Contents: &source}, nil
}

func isBinary(path string) bool {
	return strings.HasSuffix(path, ".node") || strings.HasSuffix(path, ".wasm")
}

// PackageName returns "@scope/name" or "name" without the path that follows.
func PackageName(specifier string) string {
	parts := strings.SplitN(specifier, "/", 3)
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}
