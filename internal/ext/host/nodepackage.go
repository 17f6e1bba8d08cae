package host

import (
	"cmp"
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
	launcherFile = agentPackage + "/dist/cli.js"
	// bundledLauncher is where Pi's manifest says that its command is.
	bundledLauncher = agentPackage + "/dist/bundle/cli.js"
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
	Type    string            `json:"type"`
	Main    string            `json:"main"`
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
		"tau.cjs": fmt.Appendf(nil, "%s(require, module);\nmodule.exports = new module.exports.Tau(%s);\n", unit, jsonx.Must(self)),
	}
	for _, file := range []string{launcherFile, bundledLauncher} {
		files[file] = fmt.Appendf(nil, "%stau.launch();\n", importTau(file))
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
			manifests[root] = &packageManifest{
				Name: name, Version: version.Pi, Type: "module", Main: "./dist/index.js", Exports: map[string]string{"./package.json": "./package.json"},
			}
		}
		file := "dist" + cmp.Or(subpath, "/index") + ".js"
		manifests[root].Exports["."+subpath] = "./" + file
		files[path.Join(root, file)] = standInModule(path.Join(root, file), specifier, names[source])
	}
	manifests[agentPackage].Bin = map[string]string{"pi": strings.TrimPrefix(bundledLauncher, agentPackage+"/")}
	for root, manifest := range manifests {
		files[path.Join(root, "package.json")] = jsonx.Must(manifest)
	}
	return files, nil
}

func importTau(file string) string {
	return fmt.Sprintf("import tau from %q;\n", strings.Repeat("../", strings.Count(file, "/"))+"tau.cjs")
}

func standInModule(file, specifier string, names []string) []byte {
	var code strings.Builder
	code.WriteString(importTau(file))
	fmt.Fprintf(&code, "const real = await tau.load(%q);\n", specifier)
	for i, name := range names { // One may be "default".
		fmt.Fprintf(&code, "const _%d = real.%s; export { _%[1]d as %[2]s };\n", i, name)
	}
	return []byte(code.String())
}
