// Package jsrt runs TypeScript without Node: the QuickJS engine, an event loop,
// a subset of Node's modules and the common web globals. [NodeScript] runs the
// same code on real Node.
//
// A program is a [bundle.Library] and the file in it to start with. That code
// imports "tau:runtime" (see ts/loader/runtime.d.ts) to load bundles and to call
// Go. In all else it is written as for Node: listeners on process receive
// uncaught exceptions and unhandled rejections, and the program ends when
// nothing is left to wait for.
package jsrt

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync/atomic"

	"github.com/tau/tau/internal/ext/jsrt/bundle"
	"github.com/tau/tau/internal/ext/jsrt/quickjs"
	"github.com/tau/tau/internal/ext/jsrt/system"
)

// DefaultMemoryLimit is the size of heap past which allocations throw.
const DefaultMemoryLimit = 1 << 30

// Process is what a program sees of its surroundings.
type Process = system.Process

// Config describes a program.
type Config struct {
	Bundler *bundle.Bundler
	// Main is the file of the bundler's library to run.
	Main string
	// Funcs are Go functions that JavaScript reaches by name, through bind and
	// bindAsync of "tau:runtime". Strings, numbers, booleans and []byte
	// (Uint8Array) cross as they are, and other types as JSON. A first parameter
	// of type context.Context ends with the program. A function may return a
	// value, an error, or both; the error is thrown.
	//
	// Under bindAsync a function has a goroutine of its own, and keeps the
	// program alive. So one that blocks until there is news is how Go calls in.
	Funcs   map[string]any
	Process Process
	// MemoryLimit is in bytes. Zero means DefaultMemoryLimit.
	MemoryLimit uint64
}

// Runtime runs one program once.
type Runtime struct {
	config Config
	vm     atomic.Pointer[quickjs.VM]
}

// New returns a runtime for a program.
func New(config Config) *Runtime { return &Runtime{config: config} }

// Interrupt ends the JavaScript that is running, if any, with an error that has
// a stack and that its own catch clauses do not see. The error rejects the
// enclosing async function, or else counts as uncaught. The program goes on.
// Interrupt is safe for concurrent use.
func (r *Runtime) Interrupt() {
	if vm := r.vm.Load(); vm != nil {
		vm.Interrupt()
	}
}

// Run runs the program until it is done, calls process.exit or ctx ends, and
// returns its exit code. As on Node, an exception that no listener takes is
// printed and gives code 1. An error means that the program could not run on.
func (r *Runtime) Run(ctx context.Context) (int, error) {
	vm := quickjs.New(cmp.Or(r.config.MemoryLimit, DefaultMemoryLimit))
	defer vm.Close()
	r.vm.Store(vm)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, vm.Halt)

	host := system.New(r.config.Process)
	defer host.Close()
	scripts := &scripts{vm: vm, bundler: r.config.Bundler}
	loop := newLoop(ctx, vm, host.Funcs())
	maps.Copy(loop.funcs, scripts.funcs(r.config.Main))
	maps.Copy(loop.funcs, r.config.Funcs)

	err := scripts.boot(loop.lookup)
	if err == nil {
		err = loop.run()
	}
	switch {
	case loop.exited:
		return loop.exitCode, nil
	case errors.Is(err, quickjs.ErrHalted):
		return 1, context.Cause(ctx)
	}
	return 1, err
}
