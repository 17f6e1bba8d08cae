package jsrt

import (
	"embed"
	"io/fs"
	"os"
	"strings"

	"github.com/tau/tau/internal/ext/jsrt/bundle"
	"github.com/tau/tau/internal/ext/jsrt/quickjs"
)

// own is the runtime's TypeScript.
//
//go:embed ts
var own embed.FS

// Units are named by their path under one of these.
const (
	ownPrefix     = "tau:runtime/"
	libraryPrefix = "tau:library/"
	registryUnit  = ownPrefix + "loader/registry.ts"
)

// program tells ts/loader what to run.
type program struct {
	Main    string            `json:"main"`
	Modules map[string]string `json:"modules"`
}

func newProgram(library bundle.Library, main string) program {
	p := program{Main: libraryPrefix + main, Modules: map[string]string{}}
	for specifier, file := range library.Modules {
		p.Modules[specifier] = libraryPrefix + file
	}
	return p
}

func readUnit(library bundle.Library, name string) ([]byte, error) {
	if file, ok := strings.CutPrefix(name, libraryPrefix); ok {
		return fs.ReadFile(library.FS, file)
	}
	return own.ReadFile("ts/" + strings.TrimPrefix(name, ownPrefix))
}

// scripts supplies the embedded engine with bytecode.
type scripts struct {
	vm      *quickjs.VM
	bundler *bundle.Bundler
}

func (s *scripts) funcs(main string) map[string]any {
	return map[string]any{
		"scripts.program":    func() program { return newProgram(s.bundler.Library, main) },
		"scripts.unit":       s.unit,
		"scripts.load":       s.load,
		"scripts.build":      s.bundler.Build,
		"scripts.part":       s.bundler.BuildPart,
		"scripts.module":     s.bundler.Module,
		"scripts.mapStack":   s.bundler.Cache.MapStack,
		"scripts.resolve":    bundle.Resolve,
		"scripts.builtins":   bundle.Builtins,
		"scripts.userLocale": bundle.UserLocale,
		"scripts.coverage":   coverageOf,
	}
}

// boot starts the registry of units, which loads the rest. See ts/loader/registry.ts.
func (s *scripts) boot(lookup quickjs.Func) error {
	code, err := s.unit(registryUnit)
	if err != nil {
		return err
	}
	registry, err := s.vm.Load(code)
	if err != nil {
		return err
	}
	return s.vm.Call(registry, nil, quickjs.JSON("{}"), lookup)
}

func (s *scripts) unit(name string) (quickjs.Bytecode, error) {
	source, err := readUnit(s.bundler.Library, name)
	if err != nil {
		return nil, err
	}
	return s.bundler.Cache.Derive(func() ([]byte, error) {
		code, err := bundle.Unit(name, source)
		if err != nil {
			return nil, err
		}
		return s.vm.Compile(name, code, false)
	}, []byte(name), source)
}

func (s *scripts) load(file string) (quickjs.Bytecode, error) {
	return bytecodeOf(s.bundler.Cache, file)
}

// Precompile puts the embedded engine's bytecode for a bundle or a part in the cache.
func Precompile(cache *bundle.Cache, file string) error {
	_, err := bytecodeOf(cache, file)
	return err
}

// bytecodeOf compiles a script in the cache, whose name stands for its content.
// It uses an engine of its own, so that it can run beside the program.
func bytecodeOf(cache *bundle.Cache, file string) (quickjs.Bytecode, error) {
	return cache.Derive(func() ([]byte, error) {
		code, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		compiler := quickjs.New(DefaultMemoryLimit)
		defer compiler.Close()
		return compiler.Compile(file, code, true)
	}, []byte(file))
}

// coverage is how much of one of Node's modules the runtime has.
type coverage struct {
	Present bool     `json:"present"`
	Lacks   []string `json:"lacks"`
}

func coverageOf(module string) coverage {
	names, whole := bundle.Lacks(module)
	return coverage{Present: !whole, Lacks: names}
}
