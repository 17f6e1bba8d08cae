package host_test

import (
	"os"
	"path/filepath"
	"testing"
)

// try has the model run a command, and returns the result.
func (w *world) try() string {
	w.t.Helper()
	w.model.Plan(bash("echo ran"))
	w.prompt("go")
	results := w.toolResults()
	return results[len(results)-1]
}

func (w *world) reload() {
	w.t.Helper()
	if err := w.Reload(w.t.Context()); err != nil {
		w.t.Fatal(err)
	}
}

func TestNoToolRunsWhileAnExtensionIsMissing(t *testing.T) {
	t.Parallel()
	const gate, settings = "agent/extensions/gate.ts", "agent/settings.json"
	for name, file := range map[string][2]string{
		"syntax":            {gate, "export default function ( {"},
		"import":            {gate, `throw new Error("top"); export default () => {}`},
		"factory":           {gate, `export default () => { typo() }`},
		"event":             {gate, `export default (pi) => pi.on("toolCall", () => ({ block: true }))`},
		"death":             {gate, `export default () => new Promise(() => process.kill(process.pid, "SIGKILL"))`},
		"wrong path":        {settings, `{"extensions": ["gaet.ts"]}`},
		"wrong builtin":     {settings, `{"extensions": ["+builtin:permision-gate"]}`},
		"wrong type":        {settings, `{"extensions": "gate.ts"}`},
		"wrong name":        {settings, `{"Extensions_": ["gate.ts"]}`},
		"broken settings":   {settings, `{"extensions": ["gate.ts"] "theme": "dark"}`},
		"absent package":    {settings, `{"packages": ["./absent"]}`},
		"empty manifest":    {"agent/extensions/gate/package.json", ""},
		"manifest's target": {"agent/extensions/gate/package.json", `{"pi": {"extensions": ["dist/index.js"]}}`},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "embedded")
			path := w.write(file[0], file[1])
			contains(t, w.start().try(), "did not load", "/skip-broken")
			if _, err := w.Bash(t.Context(), "true", false, nil); err == nil {
				t.Error("the user's command ran")
			}
			if err := os.Remove(path); err != nil {
				t.Fatal(err)
			}
			w.reload()
			equal(t, []string{w.try()}, "ran")
			w.write(file[0], file[1])
			w.reload()
			contains(t, w.try(), "did not load")
			w.prompt("/skip-broken")
			equal(t, []string{w.try()}, "ran")
		})
	}
}

func TestAFaultThatHidesNoExtensionStopsNoTool(t *testing.T) {
	t.Parallel()
	for _, settings := range []string{
		`{"packages": [], "theme": }`, `{"theme": 1, "extensions": []}`, `{"skills": ["absent"]}`, `{"packages": [{"source": "./absent", "extensions": []}]}`,
	} {
		w := newWorld(t, "embedded")
		w.write("agent/settings.json", settings)
		equal(t, []string{w.start().try()}, "ran")
	}
}

func TestSkippingLastsUntilTheFaultChanges(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "embedded")
	w.extension("gate", `throw new Error("one")`)
	w.start().prompt("/skip-broken")
	if err := w.NewSession(t.Context(), "", nil); err != nil {
		t.Fatal(err)
	}
	equal(t, []string{w.try()}, "ran")
	w.extension("gate", `throw new Error("two")`)
	w.reload()
	contains(t, w.try(), "gate.ts did not load")
}

func TestExtensionsLoadWithoutACache(t *testing.T) {
	for _, runtime := range []string{"embedded", "node"} {
		t.Run(runtime, func(t *testing.T) {
			w := newWorld(t, runtime)
			file := w.write("not-a-folder", "")
			t.Setenv("HOME", file)
			t.Setenv("XDG_CACHE_HOME", file)
			t.Setenv("TMPDIR", t.TempDir())
			path := w.extension("a", `command("fail", () => { throw new Error("here") }); command("path", () => process.env.PATH.includes("bin-"));`)
			w.start().expect("/path", "true")
			w.prompt("/fail")
			w.await(w.faults, "here", filepath.Clean(path)+":2:")
		})
	}
}
