package host

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/ext/jsrt"
	"github.com/tau/tau/internal/ext/jsrt/bundle"
	"github.com/tau/tau/internal/workspace/resource"
)

// Warm compiles extensions into the cache, for the runtime that they will get
// under a value of tau.extensionRuntime. It runs none of their code.
func Warm(ctx context.Context, sources []resource.SourceInfo, setting string) (failures error) {
	h := New(Options{})
	scripts := h.buildAll(h.typeScript(sources), func(source harness.Source, err error) {
		failures = errors.Join(failures, fmt.Errorf("%s: %w", source.Path, err))
	})
	bundler := h.bundler()
	node, _, err := chooseNode(bundler, setting, scripts)
	if err == nil && node != "" {
		err = warmNode(bundler)
	}
	for _, s := range scripts {
		compile := func(built bundle.Bundle) bool {
			if node == "" {
				_ = jsrt.Precompile(bundler.Cache, built.File) // what the engine refuses is reported if it is ever loaded
			}
			return ctx.Err() == nil
		}
		if compile(s.Bundle) {
			bundler.Parts(s.Bundle)(compile)
		}
	}
	return errors.Join(failures, err)
}

func warmNode(bundler *bundle.Bundler) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	_, noScript := jsrt.NodeScript(bundler, mainFile)
	_, noLauncher := nodeLauncher(bundler, self)
	return errors.Join(noScript, noLauncher)
}
