package bundle

import (
	"bytes"
	_ "embed"
	"fmt"
	"maps"
	"path"
	"regexp"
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

var (
	// builtinModule matches what a late import of one of Node's modules becomes.
	builtinModule = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`var (\w+) = __commonJS\(\{\n.*\n\s*module\w*\.exports = __tau\.require\("node:([\w/]+)"\)`)
	})
	binaryImport = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:/[\w.-]+\.node|[\w.-]+\.wasm)["'` + "`]")
	})
)

// needsNode names what a bundle refers to and the embedded runtime lacks.
func needsNode(code []byte) []string {
	var needs []string
	for _, match := range builtinModule().FindAllSubmatch(code, -1) {
		variable, module := string(match[1]), string(match[2])
		lacking, whole := Lacks(module)
		if whole {
			needs = append(needs, "node:"+module)
			continue
		}
		for _, name := range namesUsed(code, variable, lacking) {
			needs = append(needs, fmt.Sprintf("%s of node:%s", name, module))
		}
	}
	for _, match := range binaryImport().FindAll(code, 1) {
		needs = append(needs, path.Base(string(match[:len(match)-1])))
	}
	for use, global := range map[string]string{
		"WebAssembly.instantiate": "WebAssembly", "WebAssembly.compile": "WebAssembly", "new WebAssembly.": "WebAssembly", "new WebSocket(": "WebSocket",
	} {
		if bytes.Contains(code, []byte(use)) {
			needs = append(needs, global)
		}
	}
	slices.Sort(needs)
	return slices.Compact(needs)
}

// namesUsed returns those of names that code reads from the module which the function loader returns.
func namesUsed(code []byte, loader string, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	holders := []string{loader + `\(\)`}
	for _, match := range regexp.MustCompile(`(\w+) = (?:__toESM\()?`+loader+`\(\)`).FindAllSubmatch(code, -1) {
		holders = append(holders, string(match[1]))
	}
	var used []string
	use := regexp.MustCompile(`\b(?:` + strings.Join(holders, "|") + `)(?:\.default)?\.(` + strings.Join(names, "|") + `)\b`)
	for _, match := range use.FindAllSubmatch(code, -1) {
		used = append(used, string(match[1]))
	}
	return used
}
