package bundle

import (
	"bytes"
	"fmt"
	"iter"
	"path/filepath"
	"regexp"
	"sync"
)

// routeImports sends each import() that esbuild could not follow to the
// runtime's loader. esbuild has no option for that, but can lower them to a
// form that is safe to replace. The length stays, and so the source map holds.
func routeImports(code []byte) []byte {
	const routed = "Promise.resolve(Promise.resolve(__tau_import("
	for _, require := range []string{"__require", "require"} {
		lowered := "Promise.resolve().then(() => __toESM(" + require + "("
		code = bytes.ReplaceAll(code, []byte(lowered), fmt.Appendf(nil, "%-*s", len(lowered), routed))
	}
	return code
}

var computedImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(function |[.\w$])?(__require|__tau_import)\(\)?`)
})

// anchorImports makes each import and require of a computed name start from the file that it was written in.
func anchorImports(code []byte, files inputs) []byte {
	anchored := make([]byte, 0, len(code))
	for file, line := range sourceLines(code, files) {
		if file != "" && (bytes.Contains(line, []byte("__require(")) || bytes.Contains(line, []byte("__tau_import("))) {
			line = computedImport().ReplaceAllFunc(line, func(call []byte) []byte {
				if member, ok := map[string]string{"__require(": "require", "__tau_import(": "import"}[string(call)]; ok {
					return fmt.Appendf(nil, "__tau.meta(%s).%s(", quote(file), member)
				}
				return call // a dependency's own function of that name
			})
		}
		anchored = append(anchored, line...)
	}
	return anchored
}

// sourceLines yields each line of a bundle with the file that it came from, if any.
// esbuild heads each file's code with a comment that holds its path.
func sourceLines(code []byte, files inputs) iter.Seq2[string, []byte] {
	return func(yield func(file string, line []byte) bool) {
		var file string
		for line := range bytes.Lines(code) {
			if heading, ok := bytes.CutPrefix(line, []byte("// ")); ok {
				if path := filepath.Clean(string(bytes.TrimSpace(heading))); files[path] != "" {
					file = path
				}
			}
			if !yield(file, line) {
				return
			}
		}
	}
}
