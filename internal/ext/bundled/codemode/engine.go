package codemode

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/jsrt/bundle"
	"github.com/tau/tau/internal/ext/jsrt/quickjs"
)

const (
	memoryLimit = 256 << 20
	scriptFile  = "codemode.js"
	globalsFile = "globals.ts"
)

//go:embed globals.ts
var globalsSource []byte

var globalsCode = sync.OnceValues(func() ([]byte, error) { return bundle.Unit(globalsFile, globalsSource) })

// A reply answers a request of the script's that took a goroutine.
type reply struct {
	ID    string `json:"id"`
	Value any    `json:"value,omitzero"`
	Error string `json:"error,omitempty"`
}

// evaluate runs code in a bare engine, which can reach nothing but the functions that are handed to globals.ts here.
func (s *script) evaluate(code string) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the JavaScript engine failed: %v", fault)
		}
	}()
	vm := quickjs.New(memoryLimit)
	defer vm.Close()
	defer context.AfterFunc(s.ctx, vm.Halt)()
	body, err := vm.Compile(scriptFile, []byte("(async function () {"+code+"\n})"), true)
	if err != nil {
		return describeThrown(err)
	}
	globals, err := loadGlobals(vm)
	if err != nil {
		return err
	}
	functions := s.functions(vm, body)
	lookup := quickjs.Func(func(args quickjs.Args) (any, error) { return functions[text(args, 0)], nil })
	return cmp.Or(describeThrown(vm.Call(globals, nil, quickjs.JSON("{}"), lookup)), errDone)
}

func loadGlobals(vm *quickjs.VM) (quickjs.Function, error) {
	source, err := globalsCode()
	if err != nil {
		return quickjs.Function{}, err
	}
	code, err := vm.Compile(globalsFile, source, false)
	if err != nil {
		return quickjs.Function{}, err
	}
	return vm.Load(code)
}

func describeThrown(err error) error {
	if thrown, ok := errors.AsType[*quickjs.Error](err); ok {
		return errors.New(strings.TrimSpace(thrown.Message + "\n" + thrown.Stack))
	}
	return err
}

// text returns an argument. globals.ts passes only strings.
func text(args quickjs.Args, i int) string {
	value, _ := args.Get(i)
	given, _ := value.(string)
	return strings.ToValidUTF8(given, "\uFFFD")
}

// functions returns the Host of globals.ts.
func (s *script) functions(vm *quickjs.VM, body quickjs.Bytecode) map[string]quickjs.Func {
	replies := make(chan reply)
	stop := func(cause error) { s.end(cause); vm.Halt() }
	// guarded keeps the rule that [script] states.
	guarded := func(f func(a, b, c string) (any, error)) quickjs.Func {
		return func(args quickjs.Args) (any, error) {
			a, b, c := text(args, 0), text(args, 1), text(args, 2)
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.ctx.Err() != nil {
				vm.Halt()
				return nil, nil
			}
			result, err := f(a, b, c)
			if errors.Is(err, errTooMuchOutput) {
				stop(err) // a script that caught it would go on without its output
			}
			return result, err
		}
	}
	return map[string]quickjs.Func{
		"body":     func(quickjs.Args) (any, error) { return body, nil },
		"runJobs":  vm.RunJobs,
		"complete": func(quickjs.Args) (any, error) { stop(errDone); return nil, nil },
		"fail":     func(args quickjs.Args) (any, error) { stop(errors.New(text(args, 0))); return nil, nil },
		"print":    guarded(func(kind, content, _ string) (any, error) { return nil, s.output.add(kind, content) }),
		"load":     guarded(func(key, _, _ string) (any, error) { return s.store.load(key) }),
		"store":    guarded(func(key, value, _ string) (any, error) { return nil, s.store.put(key, value) }),
		"names":    func(quickjs.Args) (any, error) { return asJSON(newDirectory(s.session).identifiers()), nil },
		"all":      func(quickjs.Args) (any, error) { return asJSON(entriesOf(newDirectory(s.session).tools)), nil },
		"start": guarded(func(id, operation, arguments string) (any, error) {
			work := s.prepare(operation, []byte(arguments))
			s.calls.running.Go(func() { s.answer(id, work, replies) })
			return nil, nil
		}),
		"wait": func(quickjs.Args) (any, error) {
			select {
			case next := <-replies:
				return asJSON(next), nil
			case <-s.ctx.Done():
				vm.Halt()
				return nil, nil
			}
		},
	}
}

func asJSON(value any) quickjs.JSON { return quickjs.JSON(jsonx.Must(value)) }

// prepare returns the work for a request. It is called in the order in which the script makes them.
func (s *script) prepare(operation string, arguments []byte) func() (any, error) {
	if name, isCall := strings.CutPrefix(operation, "tools."); isCall {
		return s.calls.prepare(s.ctx, name, arguments)
	}
	return func() (any, error) { return lookUp(s.ctx, s.session, operation, arguments) }
}

func (s *script) answer(id string, work func() (any, error), replies chan<- reply) {
	value, err := work()
	answer := reply{ID: id, Value: value}
	if err != nil {
		answer = reply{ID: id, Error: cmp.Or(err.Error(), "The call failed.")}
	}
	select {
	case replies <- answer:
	case <-s.ctx.Done():
	}
}
