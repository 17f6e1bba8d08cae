package bundle

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

const (
	exportsLine = "\nmodule.exports = __toCommonJS("
	markModule  = `(exports) => __defProp(exports, "__esModule", { value: true })`
)

// Unit compiles one file of a library to a Unit function (see ../ts/loader/registry.ts).
func Unit(name string, source []byte) ([]byte, error) {
	result := api.Transform(string(source), api.TransformOptions{
		Sourcefile:    name,
		Loader:        loaderFor(name),
		Format:        api.FormatCommonJS,
		Target:        target,
		Supported:     map[string]bool{"dynamic-import": false},
		LegalComments: api.LegalCommentsNone,
		LogLevel:      api.LogLevelSilent,
	})
	if len(result.Errors) > 0 {
		return nil, describe(result.Errors)
	}
	// esbuild would copy the exports behind a second layer of getters, which every use would go through.
	code := bytes.Replace(deferImports(result.Code), []byte(exportsLine), []byte("\nmodule.exports = ("+markModule+")("), 1)
	return slices.Concat([]byte(`(function (require, module, boot) { "use strict";`), code, []byte("})")), nil
}

var (
	importLine   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(var import_\w+ = require)(\("[^"]+"\);)$`) })
	reExportLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^__reExport\(.*$`) })
)

// deferImports makes a file that only re-exports load each of its imports on first use.
func deferImports(code []byte) []byte {
	_, rest, ok := bytes.Cut(code, []byte(exportsLine))
	if !ok {
		return code
	}
	_, body, _ := bytes.Cut(rest, []byte("\n"))
	if len(bytes.TrimSpace(reExportLine().ReplaceAll(importLine().ReplaceAll(body, nil), nil))) > 0 {
		return code
	}
	return importLine().ReplaceAll(code, []byte("${1}.later${2}"))
}
