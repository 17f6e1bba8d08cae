package bundle

import (
	"io/fs"
	"path"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tau/tau/internal/base/jsonx"
)

// Exports returns the names of the values that a file of the library exports.
func (l Library) Exports(file string) ([]string, error) {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{file},
		Bundle:      true,
		Format:      api.FormatESModule,
		Metafile:    true,
		LogLevel:    api.LogLevelSilent,
		Plugins:     []api.Plugin{{Name: "library", Setup: l.offer}},
	})
	if len(result.Errors) > 0 {
		return nil, describe(result.Errors)
	}
	var meta struct {
		Outputs map[string]struct {
			Exports []string `json:"exports"`
		} `json:"outputs"`
	}
	err := jsonx.Unmarshal([]byte(result.Metafile), &meta)
	var names []string
	for _, output := range meta.Outputs {
		names = append(names, output.Exports...)
	}
	return names, err
}

// offer lets a build read the library's files, and nothing else.
func (l Library) offer(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.Kind != api.ResolveEntryPoint && args.Path[0] != '.' {
			return api.OnResolveResult{External: true}, nil
		}
		return api.OnResolveResult{Path: path.Join(path.Dir(args.Importer), args.Path), Namespace: "library"}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		source, err := fs.ReadFile(l.FS, args.Path)
		return api.OnLoadResult{Contents: new(string(source)), Loader: loaderFor(args.Path)}, err
	})
}
