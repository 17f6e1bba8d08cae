package bundle

import (
	"bytes"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/tau/tau/internal/base/jsonx"
)

// This file lets a bundle and its parts share their files; the other half is ../ts/loader/parts.ts.
//
// esbuild merges a bundle's files into one scope, so that nothing outside can reach them. The
// exception is a file behind an import(), for which it makes a function that runs the file and an
// object of its exports. So each file gets an import() of itself, and collectOffers then moves the
// names that esbuild has put in its place to a table at the end of the script.

// A Form is what a part must know of a file to borrow it.
type Form struct {
	CommonJS   bool `json:"commonJS,omitzero"`
	HasDefault bool `json:"hasDefault,omitzero"`
	// Awaits says that the file, or one that it imports, awaits at the top level.
	Awaits bool `json:"awaits,omitzero"`
}

// Files holds forms by path.
type Files map[string]Form

const (
	offerCall = "__tau_offer("
	// partPrefix starts the name that stands in for an import which is left to a part.
	partPrefix = "tau-part:"
	// borrowedPrefix starts the name by which a stand-in imports the exports of the real file.
	borrowedPrefix = "tau-borrowed:"
)

// withOffer adds to the first line, so that the others keep their numbers.
// The path is escaped because esbuild prints a string in its own way.
func withOffer(path, source string) string {
	return fmt.Sprintf(`%s"%s", () => import(%s));`, offerCall, url.PathEscape(path), quote(path)) + source
}

// standIn returns the source that a part has in place of a file that it borrows.
func standIn(path string, form Form) string {
	if form.CommonJS {
		return fmt.Sprintf("module.exports = __tau.borrow(%s);", quote(path))
	}
	source := fmt.Sprintf("export * from %s;", quote(borrowedPrefix+path))
	if form.HasDefault {
		source += fmt.Sprintf("export default __tau.borrow(%s).default;", quote(path))
	}
	return source
}

var (
	offerLine    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*__tau_offer\("(.*)", \(\) => (.*)\);\n`) })
	commonJSFile = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(require_[\w$]+)\(\)`) })
	moduleFile   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(init_[\w$]+)\(\)(, |\.then\(\(\) => )([\w$]+)`) })
)

// collectOffers empties the lines that withOffer added, and returns the table that they make.
func collectOffers(code []byte) (rest, table []byte, files Files) {
	rest, files = make([]byte, 0, len(code)), Files{}
	hasDefault := map[string]bool{} // by the name of the object of exports
	var exports string
	for line := range bytes.Lines(code) {
		if opening, ok := bytes.CutPrefix(line, []byte("__export(")); ok {
			exports = firstWord(string(opening))
		} else if bytes.HasPrefix(line, []byte("  default: () => ")) {
			hasDefault[exports] = true
		} else if string(line) == "});\n" {
			exports = ""
		} else if bytes.Contains(line, []byte(offerCall)) {
			if path, form, members, ok := parseOffer(line, hasDefault); ok {
				files[path] = form
				table = fmt.Appendf(table, "[%s, { form: %s, %s }],\n", quote(path), jsonx.Must(form), members)
			}
			line = []byte("\n")
		}
		rest = append(rest, line...)
	}
	return rest, table, files
}

func parseOffer(line []byte, hasDefault map[string]bool) (path string, form Form, members string, ok bool) {
	offer := offerLine().FindSubmatch(line)
	if offer == nil {
		return "", form, "", false
	}
	path, _ = url.PathUnescape(string(offer[1])) // withOffer has escaped it
	if file := commonJSFile().FindSubmatch(offer[2]); file != nil {
		return path, Form{CommonJS: true}, fmt.Sprintf("run: %s", file[1]), true
	}
	file := moduleFile().FindSubmatch(offer[2])
	if file == nil {
		return "", form, "", false
	}
	form = Form{HasDefault: hasDefault[string(file[3])], Awaits: string(file[2]) != ", "}
	return path, form, fmt.Sprintf("run: %s, exports: %s", file[1], file[3]), true
}

func partName(specifier, importer string) string {
	return partPrefix + url.PathEscape(specifier) + "/" + url.PathEscape(importer)
}

// importsIn returns the imports that code leaves to parts, in order.
func importsIn(code string) (imports []Import) {
	for _, after := range around(code, `"`+partPrefix) {
		name, _, _ := strings.Cut(after, `"`)
		specifier, importer, _ := strings.Cut(name, "/")
		specifier, _ = url.PathUnescape(specifier) // partName has escaped both
		importer, _ = url.PathUnescape(importer)
		imports = append(imports, Import{Specifier: specifier, Importer: importer})
	}
	return imports
}
