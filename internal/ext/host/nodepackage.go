package host

import (
	_ "embed"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/version"
	"github.com/tau/tau/internal/ext/jsrt/bundle"
)

//go:embed ts/host/launcher.ts
var launcherSource []byte

const (
	agentPackage = "node_modules/@earendil-works/pi-coding-agent"
	launcherFile = agentPackage + "/cli.cjs"
)

// nodeLauncher returns a script with which Node runs the program at self.
//
// It lies in a folder that is laid out like an installation of Pi, because
// extensions look above process.argv[1] for the packages that Node programs of
// their own are to import. See [ServeAttached] for what such an import does.
func nodeLauncher(bundler *bundle.Bundler, self string) (string, error) {
	dir, err := bundler.Cache.DeriveDir(func() (map[string][]byte, error) {
		return standInPackages(bundler.Library, self)
	}, launcherSource, []byte(self))
	return filepath.Join(dir, launcherFile), err
}

type packageManifest struct {
	Name    string            `json:"name"`
	Version string            `json:"version"`
	Bin     map[string]string `json:"bin,omitempty"`
	Exports map[string]string `json:"exports"`
}

// standInPackages returns the files, by path, of an npm package for each that the library stands in for.
func standInPackages(library bundle.Library, self string) (map[string][]byte, error) {
	unit, err := bundle.Unit("launcher.ts", launcherSource)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{
		"tau.cjs":    fmt.Appendf(nil, "%s(require, module);\nmodule.exports = new module.exports.Tau(%s);\n", unit, jsonx.Must(self)),
		launcherFile: []byte(`require("../../../tau.cjs").launch();` + "\n"),
	}
	manifests, names := map[string]*packageManifest{}, map[string][]string{}
	for specifier, source := range library.Modules {
		if names[source] == nil {
			if names[source], err = library.Exports(source); err != nil {
				return nil, err
			}
		}
		name := bundle.PackageName(specifier)
		root, subpath := path.Join("node_modules", name), strings.TrimPrefix(specifier, name)
		if manifests[root] == nil {
			manifests[root] = &packageManifest{Name: name, Version: version.Pi, Exports: map[string]string{"./package.json": "./package.json"}}
		}
		file := "index" + strings.ReplaceAll(subpath, "/", "-") + ".mjs"
		manifests[root].Exports["."+subpath] = "./" + file
		files[path.Join(root, file)] = standInModule(root, specifier, names[source])
	}
	manifests[agentPackage].Bin = map[string]string{"pi": path.Base(launcherFile)}
	for root, manifest := range manifests {
		files[path.Join(root, "package.json")] = jsonx.Must(manifest)
	}
	return files, nil
}

func standInModule(root, specifier string, names []string) []byte {
	var code strings.Builder
	fmt.Fprintf(&code, "import tau from %q;\n", strings.Repeat("../", strings.Count(root, "/")+1)+"tau.cjs")
	fmt.Fprintf(&code, "const real = await tau.load(%q);\n", specifier)
	for i, name := range names { // One may be "default".
		fmt.Fprintf(&code, "const _%d = real.%s; export { _%[1]d as %[2]s };\n", i, name)
	}
	return []byte(code.String())
}
