package jsrt_test

import (
	"path/filepath"
	"testing"

	"github.com/tau/tau/internal/ext/jsrt"
)

// BenchmarkWarmStart loads five small bundles from a warm cache.
func BenchmarkWarmStart(b *testing.B) {
	bundler := library(runBundles)
	config := jsrt.Config{Bundler: bundler, Main: "main.ts", Process: jsrt.Process{Args: []string{"tau", "main"}}}
	for range 5 {
		dir := tree(b, "main.ts", `import { existsSync } from "node:fs"; export default () => existsSync("x");`)
		config.Process.Args = append(config.Process.Args, build(b, bundler, filepath.Join(dir, "main.ts")))
	}
	for b.Loop() {
		if code, err := jsrt.New(config).Run(b.Context()); code != 0 || err != nil {
			b.Fatal(code, err)
		}
	}
}
