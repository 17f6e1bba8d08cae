package web

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/export/markup"
)

//go:embed templates assets/*.ts assets/*.css assets/*.svg
var sources embed.FS

var templates = sync.OnceValue(func() *template.Template {
	funcs := template.FuncMap{"ago": ago, "diff": markup.Diff, "short": short, "size": size, "splitDiff": splitDiff, "segments": segments}
	return template.Must(template.New("").Funcs(markup.Funcs()).Funcs(funcs).ParseFS(sources, "templates/*.html"))
})

// fragment renders a template for a part of a page.
func fragment(name string, data any) (template.HTML, error) {
	var out strings.Builder
	err := templates().ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err
}

// short writes the home folder in a path as ~.
func short(path any) string { return fspath.WithTilde(fmt.Sprint(path)) }

func size(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

func ago(t time.Time) string {
	switch since := time.Since(t); {
	case since < time.Minute:
		return "just now"
	case since < time.Hour:
		return fmt.Sprintf("%d min ago", since/time.Minute)
	case since < 24*time.Hour:
		return fmt.Sprintf("%d h ago", since/time.Hour)
	case since < 7*24*time.Hour:
		return fmt.Sprintf("%d d ago", since/(24*time.Hour))
	}
	return t.Local().Format("2 Jan 2006")
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	switch strings.TrimPrefix(r.URL.Path, "/assets/") {
	case "app.js":
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		_, _ = w.Write(script())
	case "app.css":
		w.Header().Set("Content-Type", "text/css; charset=utf-8")
		_, _ = io.WriteString(w, styles())
	case "icon.svg":
		http.ServeFileFS(w, r, sources, "assets/icon.svg")
	default:
		http.NotFound(w, r)
	}
}

var styles = sync.OnceValue(func() string {
	all := markup.Styles
	names, _ := fs.Glob(sources, "assets/*.css") // embedded files are always there
	for _, name := range names {
		sheet, _ := sources.ReadFile(name)
		all += "\n" + string(sheet)
	}
	return all
})

// script bundles the embedded TypeScript. An error in it is a fault of the build, which the tests catch.
var script = sync.OnceValue(func() []byte {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"main.ts"}, Bundle: true, Format: api.FormatESModule, Target: api.ES2022,
		Plugins: []api.Plugin{{Name: "embedded", Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				return api.OnResolveResult{Path: path.Join("assets", args.Path), Namespace: "tau"}, nil
			})
			build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				source, err := sources.ReadFile(args.Path)
				return api.OnLoadResult{Contents: new(string(source)), Loader: api.LoaderTS}, err
			})
		}}},
	})
	if len(result.Errors) > 0 {
		panic("web: the page's script does not compile: " + result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents
})
