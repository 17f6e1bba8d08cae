package bundle

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// requireMade matches where esbuild's output makes a require: the variable that gets it, or the name that it is called with at once.
var requireMade = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:([\w$]+) = )?(?:\(0, )?(?:[\w$().]+\.)?createRequire\d*\)?\([^()]*\)(?:\("([^"]+)"\))?`)
})

// A lateRequire is a module that a file loads, by a name that is written out, through createRequire. Bundlers do not follow those.
type lateRequire struct{ specifier, importer string }

func lateRequires(code []byte, files inputs) (found []lateRequire) {
	var holders []string
	for file, text := range sourceLines(code, files) {
		line := string(text)
		if strings.Contains(line, "createRequire") {
			for _, made := range requireMade().FindAllStringSubmatch(line, -1) {
				if made[2] != "" {
					found = append(found, lateRequire{made[2], file})
				} else if made[1] != "" {
					holders = append(holders, made[1])
				}
			}
		}
		for before, after := range around(line, `("`) {
			callee := lastWord(before, ".")
			if specifier, _, _ := strings.Cut(after, `"`); slices.Contains(holders, callee) && !slices.Contains(found, lateRequire{specifier, file}) {
				found = append(found, lateRequire{specifier, file})
			}
		}
	}
	return found
}

// unbundledNeeds is like needsNode for the modules that a bundle loads through createRequire.
func (b *Bundler) unbundledNeeds(out linked) (needs []string) {
	for _, late := range lateRequires(out.code, out.Inputs) {
		if module, ok := Builtin(late.specifier); ok {
			needs = append(needs, moduleNeed(module)...)
		} else if path, _ := Resolve(late.specifier, late.importer, false); path != "" && b.Library.Modules[late.specifier] == "" {
			if trial, err := b.run(job{Import: Import{Specifier: path, Importer: path}, trial: true}); err == nil { // what does not build says so when it is loaded
				needs = append(needs, trial.Bundle.NeedsNode...)
			}
		}
	}
	return needs
}

// addons names the installed packages among files that have native code. They find it by searching, so no import leads there.
func addons(files inputs) (names []string) {
	for path, sum := range files {
		dir, name := filepath.Split(path)
		if name != "package.json" || sum == "" {
			continue
		}
		if _, err := os.Stat(dir + "binding.gyp"); err == nil && strings.Contains(dir, "node_modules") {
			names = append(names, "the addon "+filepath.Base(dir))
		}
	}
	return names
}
