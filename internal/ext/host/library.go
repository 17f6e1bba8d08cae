package host

import (
	"embed"
	"io/fs"

	"github.com/tau/tau/internal/ext/jsrt/bundle"
)

//go:embed ts
var embedded embed.FS

// mainFile is the library's file that the host process starts with.
const mainFile = "host/main.ts"

// Library returns the TypeScript that stands in for Pi's packages, under their present and their earlier names.
func Library() bundle.Library {
	files, _ := fs.Sub(embedded, "ts") // the name is valid
	modules := map[string]string{"tau/test": "test/index.ts", "tau/shell": "shell/index.ts"}
	for _, scope := range []string{"@earendil-works/", "@mariozechner/"} {
		for _, name := range []string{"pi-coding-agent", "pi-agent-core", "pi-ai", "pi-tui"} {
			modules[scope+name] = name + "/index.ts"
		}
		for _, part := range []string{"compat", "models", "oauth", "providers/all"} {
			modules[scope+"pi-ai/"+part] = "pi-ai/index.ts"
		}
	}
	typebox := []string{"typebox", "@sinclair/typebox"}
	for _, name := range typebox {
		modules[name] = "typebox/index.ts"
		modules[name+"/value"] = "typebox/value.ts"
		modules[name+"/compile"] = "typebox/compile.ts"
	}
	return bundle.Library{FS: files, Modules: modules, Replaceable: typebox}
}

// NewBundler returns a bundler for code that imports the [Library], with the user's cache.
func NewBundler() *bundle.Bundler {
	return &bundle.Bundler{Library: Library(), Cache: bundle.NewCache(bundle.DefaultDir())}
}
