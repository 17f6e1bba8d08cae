package host

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/crash"
	"github.com/tau/tau/internal/ext/jsrt/bundle"
	"github.com/tau/tau/internal/workspace/resource"
)

// A script is an extension that is ready to run.
type script struct {
	source harness.Source
	bundle.Bundle
}

// A plan is what a process is started for. Another plan takes another process.
type plan struct {
	scripts []script
	dir     string
	node    string        // the path of Node, or "" for the embedded runtime
	maxBusy time.Duration // zero for the usual limit
}

func (p *plan) equal(other *plan) bool {
	sameFile := func(a, b script) bool { return a.File == b.File }
	return p.dir == other.dir && p.node == other.node && slices.EqualFunc(p.scripts, other.scripts, sameFile)
}

// typeScript returns the extensions that are this package's to run. A bundled one may be written in Go instead.
func (h *Host) typeScript(all []resource.SourceInfo) []resource.SourceInfo {
	return slices.DeleteFunc(slices.Clone(all), func(source resource.SourceInfo) bool {
		name, bundled := source.Builtin()
		if !bundled || h.options.Bundled == nil {
			return bundled
		}
		_, err := fs.Stat(h.options.Bundled, name+".ts")
		return err != nil
	})
}

// plan builds the extensions and chooses their runtime. One that does not build is reported and left out.
func (h *Host) plan(api *harness.API, sources []resource.SourceInfo) (*plan, error) {
	session := api.Session()
	scripts := h.buildAll(sources, func(source harness.Source, err error) { api.For(source).Report("load", err) })
	node, reason, err := chooseNode(h.bundler(), h.options.WorkspaceOf(session).Settings.Get().Tau.ExtensionRuntime, scripts)
	if reason != "" && inTerminal(session) {
		session.Show(&harness.Notice{Message: fmt.Sprintf("Extensions run on Node, because %s.", reason)})
	}
	return &plan{scripts: scripts, dir: session.Dir(), node: node, maxBusy: h.options.MaxBusy}, err
}

// buildAll builds the extensions side by side, and returns or reports each in its order.
func (h *Host) buildAll(sources []resource.SourceInfo, report func(harness.Source, error)) (scripts []script) {
	built, failures := make([]script, len(sources)), make([]error, len(sources))
	var building sync.WaitGroup
	places := make(chan struct{}, runtime.GOMAXPROCS(0)) // a build can take much memory
	for i, source := range sources {
		places <- struct{}{}
		building.Add(1)
		crash.Go(func() {
			defer func() { <-places; building.Done() }()
			built[i].source = harness.Source(source)
			built[i].Bundle, failures[i] = h.build(source)
		})
	}
	building.Wait()
	for i, s := range built {
		if failures[i] != nil {
			report(s.source, failures[i])
		} else {
			scripts = append(scripts, s)
		}
	}
	return scripts
}

func (h *Host) build(source resource.SourceInfo) (bundle.Bundle, error) {
	name, bundled := source.Builtin()
	if !bundled {
		return h.bundler().Build(source.Path)
	}
	// The bundler reads files, so the extension and the modules in its folder are copied into the cache.
	modules, _ := fs.Glob(h.options.Bundled, name+"/*.ts") // the pattern is valid
	files := map[string][]byte{}
	var inputs [][]byte
	for _, file := range append(modules, name+".ts") {
		code, err := fs.ReadFile(h.options.Bundled, file)
		if err != nil {
			return bundle.Bundle{}, err
		}
		files[file], inputs = code, append(inputs, []byte(file), code)
	}
	dir, err := h.bundler().Cache.DeriveDir(func() (map[string][]byte, error) { return files, nil }, inputs...)
	if err != nil {
		return bundle.Bundle{}, err
	}
	return h.bundler().Build(filepath.Join(dir, name+".ts"))
}
