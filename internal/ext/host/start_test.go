package host_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/ext/host"
	"github.com/tau/tau/internal/workspace/resource"
)

func TestAnImportIsCompiledWhenItRuns(t *testing.T) {
	onBothRuntimes(t, func(t *testing.T, runtime string) {
		w := newWorld(t, runtime)
		w.extension("a", `command("late", () => import("../../late.ts").then((late) => late.word, (error) => error.message.includes("late.ts:2:")));`)
		w.write("late.ts", "\nexport const word = ;")
		w.start().expect("/late", "true")
		w.write("late.ts", `export const word = "mended";`)
		w.expect("/late", `"mended"`)
	})
}

func TestWhatOnlyAnImportNeedsChoosesNode(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "node")
	w := newWorld(t, "auto")
	w.extension("a", `command("late", async () => (await (await import("../../first.ts")).next()).flags);`)
	w.write("first.ts", `export const next = () => import("./second.ts");`)
	w.write("second.ts", `import { runInThisContext } from "node:vm"; export const flags = runInThisContext("process.execArgv");`)
	w.start().expect("/late", "[]")
}

func TestAWarmedExtensionNeedsNoMoreCompiling(t *testing.T) {
	cache := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, cache)
	}
	dir, _ := os.UserCacheDir()
	built := func() []string {
		scripts, _ := filepath.Glob(filepath.Join(dir, "tau", "js", "*.js"))
		return scripts
	}
	w := newWorld(t, "embedded")
	path := w.extension("a", `command("late", async () => (await import("../../late.ts")).word);`)
	w.write("late.ts", `export const word = "late";`)
	if err := host.Warm(t.Context(), []resource.SourceInfo{{Path: path}}, "embedded"); err != nil {
		t.Fatal(err)
	}
	warmed := built()
	w.start().expect("/late", `"late"`)
	if len(warmed) != 2 || !slices.Equal(built(), warmed) {
		t.Errorf("warming built %q, and the start left %q", warmed, built())
	}
}
