package jsrt_test

import (
	"strings"
	"testing"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/jsrt/bundle"
)

func TestWhatIsMissingNamesItselfOnUse(t *testing.T) {
	got, code := onEmbedded(t, library(`import { Worker } from "node:worker_threads";
		import { fork, unheardOf } from "node:child_process";
		class Mine extends Worker {}
		console.log(unheardOf);
		for (const use of [() => new Mine(), fork, () => WebAssembly.compile()]) {
			try { use(); } catch (error) { console.log(error.message.split(" is ")[0], error.message.includes("extensionRuntime")); }
		}`))
	expect(t, got, code, "undefined\nWorker of node:worker_threads true\nfork of node:child_process true\nWebAssembly.compile true\n")
}

// TestNoGapIsSilent holds bundle/builtins.txt against the functions that Node exports.
func TestNoGapIsSilent(t *testing.T) {
	var present []string
	for _, name := range bundle.Builtins() {
		if _, whole := bundle.Lacks(name); !whole {
			present = append(present, name)
		}
	}
	exported, code := onNode(t, library(`if (!process.version.startsWith("v24.")) process.exit(3);
	for (const name of process.argv.slice(2)) {
		const module = require(name);
		for (const key of Object.keys(module)) if (key[0] !== "_" && typeof module[key] === "function") console.log(name + "." + key);
	}`), present...)
	if code == 3 {
		t.Skip("the list is that of Node 24")
	}
	got, code := onEmbedded(t, library(`for (const [name, key] of `+string(jsonx.Must(strings.Fields(exported)))+`.map((path) => path.split("."))) {
		if (require(name)[key] === undefined) console.log(name, key);
	}`))
	expect(t, got, code, "")
}
