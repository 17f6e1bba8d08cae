package bundle

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"
)

//go:embed builtins.txt
var builtinTable string

// builtins maps each of Node's modules to the names in it that the embedded runtime lacks.
var builtins = sync.OnceValue(func() map[string][]string {
	table := map[string][]string{}
	for line := range strings.Lines(builtinTable) {
		if fields := strings.Fields(line); len(fields) > 0 && fields[0] != "#" {
			table[fields[0]] = fields[1:]
		}
	}
	return table
})

// Builtins returns the names of Node's modules that need no "node:" prefix.
func Builtins() []string { return slices.Sorted(maps.Keys(builtins())) }

// Builtin reports whether a specifier means one of Node's modules, and returns its bare name.
func Builtin(specifier string) (string, bool) {
	name, prefixed := strings.CutPrefix(specifier, "node:")
	_, known := builtins()[name]
	return name, prefixed || known
}

// Lacks returns the names in one of Node's modules that the embedded runtime
// does not have, or whole = true if it does not have the module.
func Lacks(module string) (names []string, whole bool) {
	names, known := builtins()[module]
	if !known || slices.Contains(names, "*") {
		return nil, true
	}
	return names, false
}

// betterOnNode reports whether any use of one of Node's modules is a reason to run on Node.
func betterOnNode(module string) bool {
	names, whole := Lacks(module)
	return whole || slices.Contains(names, "~")
}
