package bundle

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// script is compiled code with its source map.
type script struct{ code, sourceMap []byte }

type linked struct {
	script
	inputs    inputs
	needsNode []string
}

// lateNamespace holds the imports that are left to the runtime.
const lateNamespace = "late"

// linker is the esbuild plugin for one build.
type linker struct {
	recorder
	library Library
	build   api.PluginBuild
}

// link bundles entry into an async function of a Linkage (see ../ts/loader/bundles.ts).
func (b *Bundler) link(entry string) (linked, error) {
	out, err := b.run(bundleOptions(entry))
	if err != nil {
		return linked{}, err
	}
	if bytes.Contains(out.code, []byte("createRequire")) {
		out.needsNode = append(out.needsNode, b.unbundledNeeds(out)...)
	}
	slices.Sort(out.needsNode)
	out.needsNode = slices.Compact(out.needsNode)
	return out, nil
}

func bundleOptions(entry string) api.BuildOptions {
	options := baseOptions()
	options.Bundle = true
	options.Format = api.FormatESModule // the only one that allows await at the top level
	options.Stdin = &api.StdinOptions{
		Contents:   fmt.Sprintf("import * as entry from %s; __tau.exports = entry;", quote(entry)),
		ResolveDir: filepath.Dir(entry),
	}
	options.Banner = map[string]string{"js": fmt.Sprintf(
		`(async function (__tau) { "use strict"; const require = __tau.meta(%s).require, __tau_import = __tau.meta(%[1]s).import; {`, quote(entry))}
	options.Footer = map[string]string{"js": "}})"}
	return options
}

func (b *Bundler) run(options api.BuildOptions) (linked, error) {
	l := &linker{recorder: recorder{inputs: inputs{}}, library: b.Library}
	options.Plugins = []api.Plugin{{Name: "tau", Setup: l.setup}}
	out, err := build(options, b.Cache.dir)
	if err != nil {
		return linked{}, err
	}
	out.code = untangleCycles(anchorImports(out.code, l.inputs))
	return linked{out, l.inputs, append(needsNode(string(out.code)), addons(l.inputs)...)}, nil
}

func (l *linker) setup(build api.PluginBuild) {
	l.build = build
	build.OnResolve(api.OnResolveOptions{Filter: `^[^./]|\.(node|wasm)$`}, l.resolve)
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "file"}, l.load)
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: lateNamespace}, loadLate)
}

// nested marks the questions that the plugin itself puts to esbuild's resolver.
type nested struct{}

func (l *linker) resolve(args api.OnResolveArgs) (api.OnResolveResult, error) {
	if args.PluginData == (nested{}) {
		return api.OnResolveResult{}, nil
	}
	if name, ok := Builtin(args.Path); ok {
		return late("node:"+name, ""), nil
	}
	if l.provides(args.Path, args.ResolveDir) {
		return late(args.Path, ""), nil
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
	data, err := l.read(args.Path)
	if err != nil {
		return api.OnLoadResult{}, err
	}
	dir := filepath.Dir(args.Path)
	l.findUp(dir, "package.json") // it decides what the package's imports mean
	if !strings.Contains(dir, "node_modules") {
		l.exists(dir + string(filepath.Separator)) // a new file may match import(`./${name}.ts`), or hide one with another ending
	}
	source, loader := prepare(args.Path, data)
	if args.With["type"] == "text" {
		loader = api.LoaderText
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
	return api.OnResolveResult{Path: specifier, Namespace: lateNamespace, PluginData: call}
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
