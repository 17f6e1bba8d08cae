package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/internal/dev/testenv"
)

func TestBundledExtensions(t *testing.T) {
	testenv.Need(t, "git")
	files, _ := filepath.Glob("../../internal/ext/bundled/*.test.ts")
	if len(files) == 0 {
		t.Fatal("no test files")
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".test.ts")
		t.Run(name, func(t *testing.T) {
			path, _ := filepath.Abs(file)
			wantAll(t, newWorld(t).run("ext", "test", "-e", "builtin:"+name, path).stdout, " passed, 0 failed")
		})
	}
}

func TestNewExtensionsPassTheirOwnTests(t *testing.T) {
	w := newWorld(t)
	w.run("ext", "new", "hello", "--local")
	w.run("ext", "new", "--from", "memory", "-l")
	wantAll(t, w.run("ext", "test", ".pi/extensions").stdout, "5 passed, 0 failed")
	wantAll(t, w.run("ext", "test", ".pi/extensions/hello/index.ts").stdout, "1 passed, 0 failed")
	wantAll(t, w.fail("ext", "new", "hello", "-l"), "exists")
	wantAll(t, w.fail("ext", "new", "--from", "nonesuch"), "plan-mode")
}

func TestExtTestSaysWhatFailed(t *testing.T) {
	w := newWorld(t)
	w.write("gate.ts", `export default (pi) => pi.on("turn_end", () => { throw new Error("careless"); });`)
	w.write("gate.test.ts", `import assert from "node:assert"; import { test } from "tau/test";
		test("asserts", () => assert.equal(1, 2, "one is not two"));
		test("hurries", (tau) => { tau.call("ls", {}); });
		test("mistypes", async (tau) => assert((await tau.call("bash", { cmd: "rm" })).blocked));
		test("throws", (tau) => tau.prompt("go"));`)
	wantAll(t, w.fail("ext", "test"), "FAIL asserts", "one is not two", "gate.test.ts:2",
		"is an await missing?", `{ cmd: "rm" })).blocked`, "FAIL throws", "careless", "0 passed, 4 failed")
	w.write("gate.test.ts", "")
	wantAll(t, w.fail("ext", "test"), "has no test")
	w.write("gate.test.ts", "test(")
	wantAll(t, w.fail("ext", "test"), "gate.test.ts:1")
}

func TestACopyOfABundledExtensionHasItsModules(t *testing.T) {
	w := newWorld(t)
	w.run("ext", "new", "--from", "checkpoints")
	wantAll(t, w.try(`{"type":"get_commands"}`+"\n", "--mode", "rpc").stdout, `"name":"undo"`)
}
