package bundle_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tau/tau/internal/ext/jsrt/bundle"
)

type project struct {
	*testing.T
	dir     string
	bundler *bundle.Bundler
}

func newProject(t *testing.T) project {
	library := bundle.Library{Modules: map[string]string{"box": "box.ts", "kit": "kit.ts"}, Replaceable: []string{"box"}}
	return project{t, t.TempDir(), &bundle.Bundler{Library: library, Cache: bundle.NewCache(t.TempDir())}}
}

func (p project) write(name, content string) {
	p.Helper()
	path := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		p.Fatal(err)
	}
}

func (p project) build() (built bundle.Bundle, code string) {
	p.Helper()
	built, err := p.bundler.Build(filepath.Join(p.dir, "main.ts"))
	if err != nil {
		p.Fatal(err)
	}
	data, err := os.ReadFile(built.File)
	if err != nil {
		p.Fatal(err)
	}
	return built, string(data)
}

func TestEveryInputDecidesWhetherToRebuild(t *testing.T) {
	p := newProject(t)
	p.write("main.ts", `import "./near.ts"; import "dep"; import "box"; import "kit"; require("optional");`+"import(`./parts/${process.argv[2]}.ts`);")
	p.write("parts/one.ts", "")
	p.write("near.ts", `console.log("near-1")`)
	p.write("node_modules/dep/package.json", `{"main": "a.js"}`)
	p.write("node_modules/dep/a.js", `console.log("dep-a")`)
	p.write("node_modules/dep/b.js", `console.log("dep-b")`)
	for _, name := range []string{"box", "kit", "optional"} {
		p.write("node_modules/"+name+"/own.js", `console.log("installed-`+name+`")`)
	}
	p.build()
	for _, change := range []struct{ file, content, want string }{
		{"near.ts", `console.log("near-2")`, "near-2"},
		{"parts/two.ts", `console.log("part-2")`, "part-2"},
		{"node_modules/dep/package.json", `{"main": "b.js"}`, "dep-b"},
		{"node_modules/box/package.json", `{"main": "own.js"}`, "installed-box"},
		{"node_modules/optional/package.json", `{"main": "own.js"}`, "installed-optional"},
		{"node_modules/kit/package.json", `{"main": "own.js"}`, `__tau.require("kit")`},
	} {
		p.write(change.file, change.content)
		if _, code := p.build(); !strings.Contains(code, change.want) {
			t.Errorf("after %s changed, the bundle lacks %s", change.file, change.want)
		}
	}
}

func TestADamagedCacheIsRebuilt(t *testing.T) {
	p := newProject(t)
	p.write("main.ts", `console.log("whole")`)
	p.build()
	made := 0
	derive := func() string {
		data, _ := p.bundler.Cache.Derive(func() ([]byte, error) { made++; return []byte("bytecode"), nil }, []byte("key"))
		return string(data)
	}
	if derive(); derive() != "bytecode" || made != 1 {
		t.Fatalf("made %d times, want once", made)
	}
	pattern, _ := p.bundler.Cache.Store("*", func(string) error { return nil })
	files, _ := filepath.Glob(pattern)
	for _, file := range files {
		if err := os.Truncate(file, 6); err != nil {
			t.Fatal(err)
		}
	}
	if _, code := p.build(); !strings.Contains(code, "whole") || derive() != "bytecode" {
		t.Error("a damaged file was used")
	}
}

func TestSourceReadsTheSameHoweverItWasSaved(t *testing.T) {
	const source = "const a = `é\n`;\nconsole.log(a);\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(source)
	p := newProject(t)
	p.write("main.ts", source)
	_, want := p.build()
	for _, saved := range []string{"\ufeff" + source, strings.ReplaceAll(source, "\n", "\r\n"), wide} {
		p.write("main.ts", saved)
		if _, got := p.build(); got != want {
			t.Errorf("%q gave:\n%s", saved, got)
		}
	}
}

func TestErrorsNameTheFileAndLine(t *testing.T) {
	for source, want := range map[string]string{"\n\nexport default function ( {{": "main.ts:3:", "\nimport './gone.ts';": "main.ts:2:"} {
		p := newProject(t)
		p.write("main.ts", source)
		if _, err := p.bundler.Build(filepath.Join(p.dir, "main.ts")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNeedsNode(t *testing.T) {
	for source, want := range map[string][]string{
		`import { readFileSync } from "fs"; import type { Server } from "http"; readFileSync("tree.node")`:                                                     nil,
		`import { DatabaseSync } from "node:sqlite"; new DatabaseSync(); require("worker_threads")`:                                                            {"node:sqlite", "node:worker_threads"},
		`import { fork, spawn } from "child_process"; fork(); spawn()`:                                                                                         {"fork of node:child_process"},
		`import crypto from "node:crypto"; crypto.sign(); require("os").getPriority()`:                                                                         {"getPriority of node:os", "sign of node:crypto"},
		`const { spawn, fork: start } = require("child_process"); start(); [spawn()].pop().send; f().exec`:                                                     {"fork of node:child_process"},
		`const { readFile } = require("fs"); const { join } = require("os"); f().getPriority`:                                                                  nil,
		`require("./build/addon.node"); WebAssembly.instantiate(bytes)`:                                                                                        {"WebAssembly", "addon.node"},
		`import { createRequire } from "module"; const load = createRequire(import.meta.url); load("node:sqlite"); load("fs"); other.load("vm")`:               {"node:sqlite"},
		`import * as m from "module"; export const f = () => m.createRequire(import.meta.url)("vm")`:                                                           {"node:vm"},
		`import { createRequire } from "module"; export function f() { const require = createRequire(import.meta.url); require("native"); require("absent") }`: {"node:v8", "the addon native"},
		`import native from "native"; native()`:                                                                                                                {"node:v8", "the addon native"},
	} {
		p := newProject(t)
		p.write("main.ts", source)
		p.write("node_modules/native/package.json", "{}")
		p.write("node_modules/native/binding.gyp", "{}")
		p.write("node_modules/native/index.js", `module.exports = require("v8")`)
		if built, _ := p.build(); !slices.Equal(built.NeedsNode, want) {
			t.Errorf("%s needs %q, want %q", source, built.NeedsNode, want)
		}
	}
}

func TestLocalesThatNeedNode(t *testing.T) {
	for _, c := range []struct{ source, user, want string }{
		{`n.toLocaleString(); new Intl.NumberFormat("en-US"); d.toLocaleString("sv"); s.toLocaleLowerCase(x); new Intl.Segmenter(x)`, "C.UTF-8", ""},
		{`d.toLocaleDateString("de-DE")`, "", "the locale de-DE"},
		{`d.toLocaleDateString('en-GB', options)`, "", "the locale en-GB"},
		{`new Intl.DateTimeFormat(settings.locale)`, "", "a computed locale"},
		{`const options = { style: "unit" }; n.toLocaleString("en", options); f({ camera: 1 })`, "", "style of Intl"},
		{`new Intl.DisplayNames(); myIntl.Locale()`, "", "Intl.DisplayNames"},
		{`n.toLocaleString(undefined, {})`, "fr_CA.UTF-8", "the locale fr-CA"},
		{`use(Intl.DateTimeFormat().resolvedOptions().timeZone)`, "fr_CA.UTF-8", ""},
	} {
		p := newProject(t)
		p.write("main.ts", c.source)
		t.Setenv("LC_ALL", "en_US.UTF-8")
		p.build() // the cache must not keep this locale
		t.Setenv("LC_ALL", c.user)
		if built, _ := p.build(); strings.Join(built.NeedsNode, ", ") != c.want {
			t.Errorf("%s needs %q, want %q", c.source, built.NeedsNode, c.want)
		}
	}
}
