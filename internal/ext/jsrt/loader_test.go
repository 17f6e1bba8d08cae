package jsrt_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBundlesLoadEveryKindOfModule(t *testing.T) {
	dir := tree(t,
		"main.ts", `#!/usr/bin/env tau
			import { createRequire } from "node:module";
			import { basename } from "path";
			import { where } from "./sub/where.js";
			import common, { named } from "common";
			import modern from "modern/feature";
			import data from "./data.json" with { type: "json" };
			enum Kind { A = 1 }
			const computed = async (name: string) => import(await Promise.resolve(name));
			const require = createRequire(import.meta.url);
			console.log(Kind.A, where, common.dir, named, modern, data.n, basename(import.meta.url));
			console.log((await import("./lazy.ts")).value, (await computed("./late.mjs")).value, (await computed("node:path")).default.basename("a/b"));
			console.log(require("./data.json").n, require("./late.cjs").sibling, basename(require.resolve("common")));
			await computed("absent").catch((error) => console.log(error.message.includes("absent")));`,
		"sub/where.ts", "\ufeff"+`export const where: string = import.meta.url.split("/").slice(-2).join("/") + " " + __dirname.slice(-3);`+"\r\n",
		"lazy.ts", `export const value = await Promise.resolve("lazy");`,
		"late.mjs", `export const value = await Promise.resolve("late");`,
		"late.cjs", `exports.sibling = require("./data.json").n + 1;`,
		"data.json", `{"n": 7}`,
		"node_modules/common/index.js", `let optional; try { optional = require("not-installed"); } catch (error) { optional = error.code; }
			module.exports = { named: optional, dir: require("path").basename(__dirname) };`,
		"node_modules/modern/package.json", `{"type": "module", "exports": {"./feature": {"import": "./esm.js", "require": "./none.js"}}}`,
		"node_modules/modern/esm.js", `export default "esm";`,
	)
	onBoth(t, func(t *testing.T, run runner) {
		b := library(runBundles)
		got, code := run(t, b, build(t, b, filepath.Join(dir, "main.ts")))
		expect(t, got, code, "1 sub/where.ts sub common MODULE_NOT_FOUND esm 7 main.ts\nlazy late b\n7 8 index.js\ntrue\n")
	})
}

func TestComputedNamesStartFromTheirOwnFile(t *testing.T) {
	dir := tree(t,
		"main.ts", `import { load } from "./sub/load.ts"; import plugins from "plugins";
			console.log((await load("./mine.mjs")).default, plugins("./mine.js"));`,
		"sub/load.ts", `export const load = (name: string) => import(name);`,
		"sub/mine.mjs", `export default "beside load";`,
		"node_modules/plugins/index.js", `const once = (f) => function __require() { return f(); };
			module.exports = (name) => once(() => require(name))();`,
		"node_modules/plugins/mine.js", `module.exports = "in the package";`,
	)
	onBoth(t, func(t *testing.T, run runner) {
		b := library(runBundles)
		got, code := run(t, b, build(t, b, filepath.Join(dir, "main.ts")))
		expect(t, got, code, "beside load in the package\n")
	})
}

func TestACycleBehindAnImportThatAwaitsLoads(t *testing.T) {
	dir := tree(t,
		"main.ts", `const [{ dialog }, { tab }] = await Promise.all([import("./dialog.ts"), import("./tab.ts")]); console.log(dialog(), tab());`,
		"words.ts", `export const word = await new Promise((resolve) => setTimeout(resolve, 1, "ready"));`,
		"dialog.ts", `import { tab } from "./tab.ts"; export const title = "title"; export const dialog = () => tab();`,
		"tab.ts", `import { word } from "./words.ts"; import { title } from "./dialog.ts"; const early = word; export const tab = () => title + "-" + early;`,
	)
	onBoth(t, func(t *testing.T, run runner) {
		b := library(runBundles)
		got, code := run(t, b, build(t, b, filepath.Join(dir, "main.ts")))
		expect(t, got, code, "title-ready title-ready\n")
	})
}

func TestAFileHasOneInstanceWhicheverImportComesFirst(t *testing.T) {
	dir := tree(t,
		"main.mts", `import Base, { count, bump } from "./state.mjs"; import common from "common";
			const loads = { a: () => import("./a.mts"), b: () => import("./b é.ts") };
			const [first, second] = await Promise.all(Object.values(ORDER(loads)).map((load) => load()));
			bump();
			console.log(first.shared === second.shared, first.made instanceof Base, second.made instanceof Base, count, first.seen(), second.seen());
			console.log(first.common === common, common.runs, globalThis.ranUnused, "default" in (await import("./shared.ts")), first === (await Object.values(ORDER(loads))[0]()));
			export const never = () => import("./broken.ts");`,
		"state.mjs", `export let count = 0; export const bump = () => count++; export default class {}`,
		"shared.ts", `import { bump } from "./state.mjs"; bump(); export const shared = {};`,
		"a.mts", `import Base, * as state from "./state.mjs"; export * from "./shared.ts"; export { default as common } from "common";
			export const made = new Base(), seen = () => state.count;`,
		"b é.ts", `import Base, { count } from "./state.mjs"; export { shared } from "./shared.ts";
			export const made = new Base(), seen = () => count, common = require("common");`,
		"broken.ts", `export default {{`,
		"node_modules/common/index.js", `exports.runs = globalThis.runs = (globalThis.runs ?? 0) + 1; exports.rarely = () => require("./unused.js"); return;`,
		"node_modules/common/unused.js", `globalThis.ranUnused = true;`,
		"forwards.ts", `globalThis.runs = 0; globalThis.ORDER = ({ a, b }) => ({ a, b });`,
		"backwards.ts", `globalThis.runs = 0; globalThis.ORDER = ({ a, b }) => ({ b, a });`,
	)
	onBoth(t, func(t *testing.T, run runner) {
		b := library(runBundles)
		file := func(name string) string { return build(t, b, filepath.Join(dir, name)) }
		got, code := run(t, b, file("forwards.ts"), file("main.mts"), file("backwards.ts"), file("main.mts"))
		expect(t, got, code, strings.Repeat("true true true 2 2 2\ntrue 1 undefined false true\n", 2))
	})
}

func TestNodeKeepsCompiledCodeAndSurvivesDamageToIt(t *testing.T) {
	b := library(runBundles)
	file := build(t, b, filepath.Join(tree(t, "main.ts", `console.log("ran");`), "main.ts"))
	for range 2 {
		got, code := onNode(t, b, file)
		expect(t, got, code, "ran\n")
		saved, _ := filepath.Glob(file + ".v*")
		if len(saved) != 1 {
			t.Fatalf("saved %q", saved)
		}
		if data, _ := os.ReadFile(saved[0]); len(data) <= 100 || os.Truncate(saved[0], 100) != nil {
			t.Fatalf("saved %d bytes", len(data))
		}
	}
}

func TestLibraryIsSharedLazyAndForgiving(t *testing.T) {
	b := library(runBundles,
		"kit/index.ts", `export { count } from "./count.ts"; export { heavy } from "./heavy.ts"; export * from "./more.ts";`,
		"kit/count.ts", `let n = 0; export const count = () => ++n;`,
		"kit/heavy.ts", `console.log("heavy was loaded"); export const heavy = 1;`,
		"kit/more.ts", `export { also } from "./also.ts";`,
		"kit/also.ts", `export const also = "also";`,
	)
	b.Library.Modules = map[string]string{"kit": "kit/index.ts", "@old/kit": "kit/index.ts"}
	dir := tree(t,
		"a.ts", `import { count, removed, also } from "kit"; console.log(count(), removed, also);`,
		"b.mts", `import * as kit from "@old/kit"; import { createRequire } from "module"; const name = "kit";
			console.log(kit.count(), createRequire(import.meta.url)("kit").count(), (await import("kit")).count());`,
	)
	onBoth(t, func(t *testing.T, run runner) {
		got, code := run(t, b, build(t, b, filepath.Join(dir, "a.ts")), build(t, b, filepath.Join(dir, "b.mts")))
		expect(t, got, code, "1 undefined also\n2 3 4\n")
	})
}

func TestStacksNameTheTypeScriptLine(t *testing.T) {
	dir := tree(t,
		"main.ts", "import { fail, crash } from './sub dir/é%41.ts';\nfor (const f of [fail, crash]) try { f(); } catch (error) { console.log(error.stack); }",
		"sub dir/é%41.ts", "type A = {\n  a: 1;\n};\nexport function fail() {\n  throw new TypeError('mine');\n}\nexport function crash() {\n  (undefined as any).x;\n}",
	)
	onBoth(t, func(t *testing.T, run runner) {
		b := library(runBundles)
		got, _ := run(t, b, build(t, b, filepath.Join(dir, "main.ts")))
		got = cache.MapStack(got)
		file := filepath.Join(dir, "sub dir", "é%41.ts")
		for _, want := range []string{"TypeError: mine\n    at fail (" + file + ":5:", file + ":8:", filepath.Join(dir, "main.ts") + ":2:"} {
			if !strings.Contains(got, want) {
				t.Errorf("no %q in:\n%s", want, got)
			}
		}
	})
}
