//go:build unix

package install

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/pkgsource"
)

// A registry serves the versions 1.0.0 to latest.0.0 of "pack", whose peer does not exist.
type registry struct{ latest atomic.Int32 }

func (r *registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	manifest := func(version string) map[string]any {
		return map[string]any{
			"name": "pack", "version": version, "peerDependencies": map[string]string{"@earendil-works/pi-tui": "*"},
			"dist": map[string]string{"tarball": "http://" + request.Host + "/tarball/" + version},
		}
	}
	if version, ok := strings.CutPrefix(request.URL.Path, "/tarball/"); ok {
		zip := gzip.NewWriter(w)
		defer zip.Close()
		archive := tar.NewWriter(zip)
		defer archive.Close()
		for name, content := range map[string][]byte{"package.json": jsonx.Must(manifest(version)), "prompts/p.md": []byte(version)} {
			_ = archive.WriteHeader(&tar.Header{Name: "package/" + name, Mode: 0o644, Size: int64(len(content))})
			_, _ = archive.Write(content)
		}
		return
	}
	if request.URL.Path != "/pack" {
		http.NotFound(w, request)
		return
	}
	versions, version := map[string]any{}, ""
	for major := range r.latest.Load() {
		version = fmt.Sprintf("%d.0.0", major+1)
		versions[version] = manifest(version)
	}
	w.Header().Set("Cache-Control", "no-store")
	_, _ = w.Write(jsonx.Must(map[string]any{"name": "pack", "dist-tags": map[string]string{"latest": version}, "versions": versions}))
}

func TestRealNPM(t *testing.T) {
	testenv.Need(t, "npm")
	var packages registry
	server := httptest.NewServer(&packages)
	defer server.Close()
	w := newWorld(t, nil)
	w.must(w.Settings.Set(config.User, "npmCommand", []string{
		"npm", "--registry=" + server.URL, "--cache=" + w.root + "/npm-cache", "--noproxy=127.0.0.1", "--no-update-notifier",
	}))

	packages.latest.Store(1)
	w.must(w.install("npm:pack")())
	w.wantLoaded("1.0.0")
	packages.latest.Store(2)
	w.must(w.updateAll())
	w.wantLoaded("2.0.0")
	for spec, want := range map[string]bool{"npm:pack": true, "npm:pack@>=1": true, "npm:pack@1": false} {
		if source, _ := pkgsource.Parse(spec, ""); w.isNewest(t.Context(), w.AgentDir, source) != want {
			t.Errorf("2.0.0 is the newest of %s: want %v", spec, want)
		}
	}

	w.must(w.Settings.Set(config.User, "packages", []string{"npm:pack@1.0.0"}))
	if problems := Ensure(t.Context(), w.options(), nil); problems != nil {
		t.Error(problems)
	}
	w.must(w.updateAll())
	if list, _ := w.List(); len(list) != 1 || list[0].Version != "1.0.0" {
		t.Errorf("list = %+v", list)
	}

	w.must(w.Remove(t.Context(), "pack", config.User))
	if fspath.Exists(w.AgentDir + "/npm/node_modules/pack") {
		t.Error("the package is still there")
	}
}
