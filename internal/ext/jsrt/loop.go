package jsrt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/jsrt/quickjs"
)

// loop is Go's part of the event loop. The loop itself is ts/engine/loop.ts: it
// starts Go functions, waits for one to finish and takes its outcome.
type loop struct {
	ctx      context.Context
	vm       *quickjs.VM
	funcs    map[string]any
	finished chan outcome
	last     outcome
	turn     quickjs.Function
	exited   bool
	exitCode int
}

// outcome is the result of a call that ran in its own goroutine.
type outcome struct {
	id    float64
	value any
	err   error
}

func newLoop(ctx context.Context, vm *quickjs.VM, funcs map[string]any) *loop {
	l := &loop{ctx: ctx, vm: vm, funcs: funcs, finished: make(chan outcome, 64)}
	maps.Copy(funcs, map[string]any{
		"loop.attach":       quickjs.Func(l.attach),
		"loop.start":        quickjs.Func(l.start),
		"loop.take":         quickjs.Func(l.take),
		"loop.runJobs":      quickjs.Func(vm.RunJobs),
		"loop.awaitThrough": quickjs.Func(l.awaitThrough),
		"loop.wait":         l.wait,
		"loop.exit":         l.exit,
		"loop.heap":         vm.HeapSize,
	})
	return l
}

// run turns the loop until the program exits. Only an error that JavaScript
// cannot catch unwinds it, and that is handed to the next turn to report.
func (l *loop) run() error {
	const mostInARow = 100
	var lost any
	for failures := 0; ; failures++ {
		began := time.Now()
		err := l.vm.Call(l.turn, lost)
		thrown, ok := errors.AsType[*quickjs.Error](err)
		if time.Since(began) > time.Millisecond {
			failures = 0
		}
		if !ok || failures == mostInARow { // such as when the heap stays full
			return err
		}
		lost = quickjs.JSON(jsonx.Must([]string{thrown.Message, thrown.Stack}))
	}
}

// lookup returns the Go function that its argument names.
func (l *loop) lookup(args quickjs.Args) (any, error) {
	target, err := l.find(args)
	if raw, ok := target.(quickjs.Func); ok || err != nil {
		return raw, err
	}
	f := newFunction(target)
	return quickjs.Func(func(args quickjs.Args) (any, error) {
		in, err := f.arguments(l.ctx, args)
		if err != nil {
			return nil, err
		}
		return f.call(in)
	}), nil
}

func (l *loop) find(args quickjs.Args) (any, error) {
	name, _ := args.Get(0)
	if f, ok := l.funcs[fmt.Sprint(name)]; ok {
		return f, nil
	}
	return nil, fmt.Errorf("there is no Go function %q", name)
}

// attach receives the loop's function and the one that tracks rejections.
func (l *loop) attach(args quickjs.Args) (any, error) {
	l.turn = args.Function(0)
	l.vm.OnRejection(args.Function(1))
	return nil, nil
}

// awaitThrough receives the class by which ts/node/async_hooks.ts follows await.
func (l *loop) awaitThrough(args quickjs.Args) (any, error) {
	l.vm.AwaitThrough(args.Function(0))
	return nil, nil
}

// start takes a function's name, a number for the call, and the arguments.
func (l *loop) start(args quickjs.Args) (any, error) {
	target, err := l.find(args)
	if err != nil {
		return nil, err
	}
	id, _ := args.Get(1)
	f := newFunction(target)
	in, err := f.arguments(l.ctx, args.From(2))
	if err != nil {
		return nil, err
	}
	go func() {
		value, err := f.call(in)
		select {
		case l.finished <- outcome{id.(float64), value, err}:
		case <-l.ctx.Done():
		}
	}()
	return nil, nil
}

// wait returns the number of a call that has finished, or 0 if none does in
// time. A negative time never runs out.
func (l *loop) wait(milliseconds float64) float64 {
	defer l.vm.ClearInterrupt() // it was meant for code that has ended
	if milliseconds == 0 && len(l.finished) == 0 {
		return 0
	}
	var timeout <-chan time.Time
	if milliseconds > 0 {
		timeout = time.After(time.Duration(milliseconds * float64(time.Millisecond)))
	}
	select {
	case l.last = <-l.finished:
		return l.last.id
	case <-timeout:
	case <-l.ctx.Done():
		l.vm.Halt()
	}
	return 0
}

// take returns the outcome of the call that wait named.
func (l *loop) take(quickjs.Args) (any, error) {
	last := l.last
	l.last = outcome{}
	return last.value, last.err
}

func (l *loop) exit(code int) {
	l.exited, l.exitCode = true, code
	l.vm.Halt()
}
