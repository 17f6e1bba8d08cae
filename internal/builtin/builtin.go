// Package builtin holds the bundled extensions that are written in TypeScript.
// Those in Go are the packages below it. All use the public extension API only.
package builtin

import (
	"embed"
	"io/fs"
	"strings"
)

// Sources has NAME.ts for each builtin:NAME, and its tests as NAME.test.ts.
//
//go:embed *.ts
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

// Read returns an extension's code and its tests, or "" for what there is not.
func Read(name string) (code, test string) {
	read := func(file string) string {
		data, _ := Sources.ReadFile(file)
		return string(data)
	}
	return read(name + ".ts"), read(name + ".test.ts")
}
