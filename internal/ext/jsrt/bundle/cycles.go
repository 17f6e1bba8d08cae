package bundle

import (
	"bytes"
	"fmt"
	"regexp"
	"sync"
)

var (
	lazyModule  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^var (init_[\w$]+) = __esm\(\{\n`) })
	awaitedInit = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^    await (init_[\w$]+)\(\);\n`) })
)

// untangleCycles keeps files that import each other from waiting for each other
// for ever. esbuild makes a function of each file behind an import(), which is
// async if anything that the file imports awaits at the top level. Each such
// function then waits for those of its imports, even within a cycle.
func untangleCycles(code []byte) []byte {
	if !bytes.Contains(code, []byte("    await init_")) {
		return code
	}
	untangled := make([]byte, 0, len(code))
	var importer []byte
	for line := range bytes.Lines(code) {
		if opening := lazyModule().FindSubmatch(line); opening != nil {
			importer = opening[1]
		} else if string(line) == "});\n" {
			importer = nil
		} else if wait := awaitedInit().FindSubmatch(line); wait != nil && importer != nil {
			line = fmt.Appendf(nil, "    await __tau.initialize(%s, %s);\n", wait[1], importer)
		}
		untangled = append(untangled, line...)
	}
	return untangled
}
