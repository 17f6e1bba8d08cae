package bundle

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
)

// Module compiles the one file at path to a ModuleFunction (see
// ../ts/engine/modules.ts) and returns the script's path.
func (b *Bundler) Module(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	link, err := b.Cache.Derive(func() ([]byte, error) {
		file, err := b.compileModule(path, data)
		return []byte(file), err
	}, []byte("module"), []byte(path), data)
	if err != nil || keep(string(link)) {
		return string(link), err
	}
	return b.compileModule(path, data)
}

func (b *Bundler) compileModule(path string, data []byte) (string, error) {
	source, loader := prepare(path, data)
	options := baseOptions()
	options.Format = api.FormatCommonJS
	options.Stdin = &api.StdinOptions{Contents: source, Loader: loader, Sourcefile: path}
	options.Banner = map[string]string{"js": "(function (exports, require, module, __tau, __tau_import) {"}
	options.Footer = map[string]string{"js": "})"}
	out, err := build(options, b.Cache.dir)
	if err != nil {
		return "", err
	}
	return b.Cache.writeScript(out)
}

// Resolve returns the file that the file importer means by specifier, as a
// bundle would find it, or "" if there is none.
func Resolve(specifier, importer string, isImport bool) (string, error) {
	kind := api.ResolveJSRequireCall
	if isImport {
		kind = api.ResolveJSDynamicImport
	}
	var found api.ResolveResult
	options := baseOptions()
	options.Bundle = true
	options.Plugins = []api.Plugin{{Name: "resolve", Setup: func(build api.PluginBuild) {
		build.OnStart(func() (api.OnStartResult, error) {
			found = build.Resolve(filePath(specifier), api.ResolveOptions{ResolveDir: filepath.Dir(importer), Kind: kind})
			return api.OnStartResult{}, nil
		})
	}}}
	options.Sourcemap = api.SourceMapNone
	if result := api.Build(options); len(result.Errors) > 0 {
		return "", fmt.Errorf("cannot resolve %s: %w", specifier, describe(result.Errors))
	}
	return found.Path, nil
}
