package jsrt_test

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/ext/jsrt"
	"github.com/tau/tau/internal/ext/jsrt/bundle"
)

// cache is shared, so that the runtime's own files are compiled once.
var cache *bundle.Cache

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "jsrt")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	cache = bundle.NewCache(dir)
	m.Run()
}

// runBundles is a program that runs the bundles named by its arguments.
const runBundles = `import { embedded, importBundle, setBundler } from "tau:runtime";
const buildPart = async (wanted) => (await fetch(process.env.BUNDLER, { method: "POST", body: JSON.stringify(wanted) })).json();
if (!embedded) setBundler({ resolve: () => "", buildPart });
(async () => { for (const file of process.argv.slice(2)) await importBundle(file); })();`

// library returns a bundler whose library holds main.ts, then names and contents.
func library(main string, files ...string) *bundle.Bundler {
	fsys := fstest.MapFS{"main.ts": {Data: []byte(main)}}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return &bundle.Bundler{Cache: cache, Library: bundle.Library{FS: fsys}}
}

// tree writes names and contents under a new folder and returns it.
func tree(t testing.TB, files ...string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func build(t testing.TB, b *bundle.Bundler, path string) string {
	t.Helper()
	built, err := b.Build(path)
	if err != nil {
		t.Fatal(err)
	}
	return built.File
}

// runner runs main.ts of a library and returns all that it printed, with its exit code.
type runner func(t testing.TB, b *bundle.Bundler, args ...string) (string, int)

func onEmbedded(t testing.TB, b *bundle.Bundler, args ...string) (string, int) {
	t.Helper()
	return runConfig(t, jsrt.Config{Bundler: b, Process: jsrt.Process{Args: append([]string{"tau", "main"}, args...)}}, nil)
}

func runConfig(t testing.TB, config jsrt.Config, prepare func(*jsrt.Runtime)) (string, int) {
	t.Helper()
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	config.Main, config.Process.Stdout, config.Process.Stderr = "main.ts", out, out
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	runtime := jsrt.New(config)
	if prepare != nil {
		prepare(runtime)
	}
	code, err := runtime.Run(ctx)
	printed, _ := os.ReadFile(out.Name())
	if err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	return string(printed), code
}

func onNode(t testing.TB, b *bundle.Bundler, args ...string) (string, int) {
	t.Helper()
	node := testenv.Need(t, "node")
	script, err := jsrt.NodeScript(b, "main.ts")
	if err != nil {
		t.Fatal(err)
	}
	parts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var wanted bundle.Import
		body, _ := io.ReadAll(r.Body)
		unreadable := jsonx.Unmarshal(body, &wanted)
		part, err := b.BuildPart(wanted)
		if err := cmp.Or(unreadable, err, jsonx.MarshalWrite(w, part)); err != nil {
			t.Error(err)
		}
	}))
	defer parts.Close()
	var out bytes.Buffer
	cmd := exec.CommandContext(t.Context(), node, append([]string{"--no-warnings", script}, args...)...)
	cmd.Env = append(os.Environ(), "LC_ALL=en_US.UTF-8", "BUNDLER="+parts.URL)
	cmd.Stdout, cmd.Stderr = &out, &out
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), cmd.ProcessState.ExitCode()
}

func onBoth(t *testing.T, test func(t *testing.T, run runner)) {
	t.Run("embedded", func(t *testing.T) { test(t, onEmbedded) })
	t.Run("node", func(t *testing.T) { test(t, onNode) })
}

func expect(t testing.TB, got string, code int, want string) {
	t.Helper()
	if got != want || code != 0 {
		t.Errorf("exit code %d, output:\n%s", code, udiff.Unified("want", "got", want, got))
	}
}
