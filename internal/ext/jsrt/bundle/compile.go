package bundle

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/textfile"
)

const (
	target = api.ES2024
	// tsconfig stands in for the user's own, which describes a compile step that does not take place.
	tsconfig = `{"compilerOptions": {"experimentalDecorators": true}}`
)

func scriptExtensions() []string {
	return []string{".ts", ".tsx", ".mts", ".cts", ".js", ".mjs", ".cjs", ".jsx"}
}

// baseOptions are those for all code on disk.
func baseOptions() api.BuildOptions {
	return api.BuildOptions{
		Platform:          api.PlatformNode,
		Target:            target,
		TsconfigRaw:       tsconfig,
		ResolveExtensions: append(scriptExtensions(), ".json"),
		Conditions:        []string{}, // without "module", which Node does not know
		Supported:         map[string]bool{"dynamic-import": false},
		Sourcemap:         api.SourceMapExternal,
		SourcesContent:    api.SourcesContentExclude,
		LegalComments:     api.LegalCommentsNone,
		LogLevel:          api.LogLevelSilent,
		Define: map[string]string{ // prepare declares __tau_file in each file
			"import.meta":     "__tau_file",
			"__filename":      "__tau_file.filename",
			"__dirname":       "__tau_file.dirname",
			"require.resolve": "__tau_file.require.resolve",
		},
	}
}

// build runs esbuild for a script that will be kept in dir.
func build(options api.BuildOptions, dir string) (script, error) {
	options.AbsWorkingDir = dir
	options.AbsPaths = api.LogAbsPath | api.CodeAbsPath
	options.Outfile = "script.js"
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return script{}, describe(result.Errors)
	}
	var out script
	for _, file := range result.OutputFiles {
		switch filepath.Base(file.Path) {
		case options.Outfile:
			out.code = routeImports(file.Contents)
		case options.Outfile + ".map":
			out.sourceMap = file.Contents
		}
	}
	out.code = showCaught(out)
	return out, nil
}

// prepare decodes a file, and gives it the variable that holds its own location.
func prepare(path string, data []byte) (string, api.Loader) {
	source, loader := textfile.Decode(data), loaderFor(path)
	if loader == api.LoaderJSON || loader == api.LoaderText {
		return source, loader
	}
	if rest, ok := strings.CutPrefix(source, "#!"); ok {
		source = "//" + rest
	}
	for _, use := range []string{"import.meta", "__filename", "__dirname", "require.resolve"} {
		if strings.Contains(source, use) {
			return fmt.Sprintf("var __tau_file = __tau.meta(%s);", quote(path)) + source, loader
		}
	}
	return source, loader
}

func loaderFor(path string) api.Loader {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".ts", ".mts", ".cts":
		return api.LoaderTS
	case ".tsx":
		return api.LoaderTSX
	case ".jsx":
		return api.LoaderJSX
	case ".js", ".mjs", ".cjs", "":
		return api.LoaderJS
	case ".json":
		return api.LoaderJSON
	}
	return api.LoaderText
}

// filePath returns the path in a file URL, and any other specifier as it is.
func filePath(specifier string) string {
	location, err := url.Parse(specifier)
	if err != nil || location.Scheme != "file" {
		return specifier
	}
	if path := strings.TrimPrefix(location.Path, "/"); filepath.VolumeName(path) != "" {
		return path
	}
	return location.Path
}

func describe(messages []api.Message) error {
	const most = 5
	var problems []error
	for _, message := range messages[:min(len(messages), most)] {
		text := message.Text
		if at := message.Location; at != nil {
			text = fmt.Sprintf("%s:%d:%d: %s", at.File, at.Line, at.Column+1, text)
		}
		problems = append(problems, errors.New(text))
	}
	return errors.Join(problems...)
}

func quote(s string) []byte { return jsonx.Must(s) }
