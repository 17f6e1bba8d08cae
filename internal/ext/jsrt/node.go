package jsrt

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/jsrt/bundle"
)

// NodeScript returns the path of a file with which real Node runs main, a file
// of the bundler's library. There "tau:runtime" reaches no Go functions.
func NodeScript(b *bundle.Bundler, main string) (string, error) {
	loader, _ := fs.Sub(own, "ts/loader")
	names, err := listUnits(loader, ownPrefix+"loader/")
	if err != nil {
		return "", err
	}
	library, err := listUnits(b.Library.FS, libraryPrefix)
	if err != nil {
		return "", err
	}
	names = append(names, library...)
	sources := make([][]byte, len(names))
	for i, name := range names {
		if sources[i], err = readUnit(b.Library, name); err != nil {
			return "", err
		}
	}
	start := jsonx.Must(newProgram(b.Library, main))
	return b.Cache.DeriveFile(".cjs", func() ([]byte, error) {
		return nodeScript(names, sources, start)
	}, append(sources, start, jsonx.Must(names))...)
}

func listUnits(files fs.FS, prefix string) (names []string, err error) {
	err = fs.WalkDir(files, ".", func(file string, _ fs.DirEntry, err error) error {
		if ext := path.Ext(file); (ext == ".ts" || ext == ".json") && !strings.HasSuffix(file, ".d.ts") {
			names = append(names, prefix+file)
		}
		return err
	})
	return names, err
}

// nodeScript joins all units, and starts the registry with the functions that it would get from Go.
func nodeScript(names []string, sources [][]byte, program []byte) ([]byte, error) {
	var script bytes.Buffer
	script.WriteString("const units = {\n")
	for i, name := range names {
		code, err := bundle.Unit(name, sources[i])
		if err != nil {
			return nil, err
		}
		// Without its parentheses, V8 puts off compiling a function until it is called.
		fmt.Fprintf(&script, "%s: %s,\n", jsonx.Must(name), code[1:len(code)-1])
	}
	fmt.Fprintf(&script, `};
const funcs = { "scripts.unit": (name) => units[name], "scripts.program": () => (%s), "node.require": require };
units[%q](undefined, {}, (name) => funcs[name]);
`, program, registryUnit)
	return script.Bytes(), nil
}
