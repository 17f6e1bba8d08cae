// Package bundled holds the bundled extensions that are written in TypeScript.
// Those in Go are the packages below it. All use the public extension API only.
package bundled

import (
	"embed"
	"io/fs"
	"strings"
)

// Sources has NAME.ts for each builtin:NAME, its tests as NAME.test.ts, and any modules of its own in NAME/.
//
//go:embed *.ts checkpoints/*.ts subagent/*.ts
var Sources embed.FS

// Names lists the extensions in [Sources].
func Names() []string {
	files, _ := fs.Glob(Sources, "*.ts") // the pattern is valid
	var names []string
	for _, file := range files {
		if !strings.HasSuffix(file, ".test.ts") {
			names = append(names, strings.TrimSuffix(file, ".ts"))
		}
	}
	return names
}

// Read returns an extension's code, its tests and its modules by their paths, or "" for what there is not.
func Read(name string) (code, test string, modules map[string]string) {
	read := func(file string) string {
		data, _ := Sources.ReadFile(file)
		return string(data)
	}
	files, _ := fs.Glob(Sources, name+"/*.ts") // a name that is no pattern has none
	modules = map[string]string{}
	for _, file := range files {
		modules[file] = read(file)
	}
	return read(name + ".ts"), read(name + ".test.ts"), modules
}
