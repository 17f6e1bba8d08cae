// Package quickjs binds the QuickJS engine.
//
// It owns all reference counting: no engine value leaves it, except as a
// [Function] that lives as long as its [VM]. Everything else is copied, as one
// of nil, bool, float64, string, []byte and [JSON].
package quickjs

import (
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

type (
	// Func is a Go function that JavaScript can call. Its result is one of the
	// copied types, a Func or Bytecode. Its error is thrown.
	Func func(Args) (any, error)
	// Function is a JavaScript function.
	Function struct{ v value }
	// JSON stands for an object or an array.
	JSON []byte
	// Bytecode is a compiled script whose value is a function. As the result of
	// a Func, it becomes that function. The engine trusts it blindly.
	Bytecode []byte

	value = lib.TJSValue
)

// Error is a JavaScript error: one that was not caught, or one for a Func to throw.
type Error struct {
	Message string
	Stack   string
	Fields  map[string]any // further properties of an error to throw
}

func (e *Error) Error() string { return e.Message }

// ErrHalted is returned by calls into a VM after [VM.Halt].
var ErrHalted = errors.New("JavaScript was halted")

// VM is one JavaScript realm. Only Interrupt and Halt are safe for concurrent use.
type VM struct {
	tls         *libc.TLS
	rt, ctx     uintptr
	funcs       []Func
	kept        []value
	onRejection Function
	interrupted atomic.Bool
	halted      atomic.Bool
}

// machines finds the VM for the engine's callbacks, which cannot be closures.
var machines sync.Map // *libc.TLS → *VM

// New returns a VM that throws when its heap would pass memoryLimit bytes.
func New(memoryLimit uint64) *VM {
	vm := &VM{tls: libc.NewTLS()}
	vm.rt = lib.XJS_NewRuntime(vm.tls)
	vm.ctx = lib.XJS_NewContext(vm.tls, vm.rt)
	lib.XJS_SetMemoryLimit(vm.tls, vm.rt, memoryLimit)
	lib.XJS_SetGCThreshold(vm.tls, vm.rt, 4<<20) // the default collects several times while starting
	lib.XJS_SetCanBlock(vm.tls, vm.rt, 1)
	lib.XJS_SetInterruptHandler(vm.tls, vm.rt, callback(shouldStop), 0)
	machines.Store(vm.tls, vm)
	return vm
}

// Close frees the VM.
func (vm *VM) Close() {
	machines.Delete(vm.tls)
	vm.free(vm.kept...)
	lib.XJS_FreeContext(vm.tls, vm.ctx)
	lib.XJS_FreeRuntime(vm.tls, vm.rt)
	vm.tls.Close()
}

// Interrupt makes running code throw an error that no catch clause sees. An
// async function that it ends is rejected with it.
func (vm *VM) Interrupt() { vm.interrupted.Store(true) }

// ClearInterrupt withdraws an interrupt that has not struck yet.
func (vm *VM) ClearInterrupt() { vm.interrupted.Store(false) }

// Halt ends all JavaScript for good: from now on it reaches no Func.
func (vm *VM) Halt() { vm.halted.Store(true) }

// HeapSize returns the bytes that the engine has allocated.
func (vm *VM) HeapSize() uint64 {
	return at[lib.TJSRuntime](vm.rt).Fmalloc_ctx.Fmalloc_state.Fmalloc_size
}

// OnRejection has f called with a promise, its reason and false when it is
// rejected with no handler, and again with true if it gets one later.
func (vm *VM) OnRejection(f Function) {
	vm.onRejection = f
	lib.XJS_SetHostPromiseRejectionTracker(vm.tls, vm.rt, callback(trackRejection), 0)
}

// AwaitThrough replaces the class with which the engine makes the promise that
// an await waits for. The engine has no other hook there. The class's
// constructor must return a real promise. Promise itself stays as it is.
func (vm *VM) AwaitThrough(class Function) {
	context := at[lib.TJSContext](vm.ctx)
	vm.free(context.Fpromise_ctor)
	context.Fpromise_ctor = lib.XDupValue(vm.tls, vm.ctx, class.v)
}

// Compile compiles a script. Stack traces call it name. Without keepText its
// functions cannot show their source, and take half the memory.
func (vm *VM) Compile(name string, source []byte, keepText bool) (Bytecode, error) {
	if !keepText {
		lib.XJS_SetStripInfo(vm.tls, vm.rt, lib.MJS_STRIP_SOURCE)
		defer lib.XJS_SetStripInfo(vm.tls, vm.rt, 0)
	}
	cname, csource := cString(vm.tls, name), cString(vm.tls, source)
	defer libc.Xfree(vm.tls, cname)
	defer libc.Xfree(vm.tls, csource)
	script := lib.XJS_Eval(vm.tls, vm.ctx, csource, uint64(len(source)), cname, lib.MJS_EVAL_FLAG_COMPILE_ONLY)
	if failed(script) {
		return nil, vm.caught()
	}
	defer vm.free(script)
	size := vm.tls.Alloc(8)
	defer vm.tls.Free(8)
	code := lib.XJS_WriteObject(vm.tls, vm.ctx, size, script, lib.MJS_WRITE_OBJ_BYTECODE)
	if code == 0 {
		return nil, vm.caught()
	}
	defer lib.Xjs_free(vm.tls, vm.ctx, code)
	return append(Bytecode{}, view(code, *at[uint64](size))...), nil
}

// Load returns the function that code evaluates to.
func (vm *VM) Load(code Bytecode) (Function, error) {
	f := vm.fromGo(code)
	if failed(f) {
		return Function{}, vm.caught()
	}
	vm.kept = append(vm.kept, f)
	return Function{f}, nil
}

// Call calls f and drops its result.
func (vm *VM) Call(f Function, args ...any) error {
	values := make([]value, len(args))
	for i, arg := range args {
		values[i] = vm.fromGo(arg)
	}
	result := vm.call(f.v, values...)
	vm.free(values...)
	if failed(result) {
		return vm.caught()
	}
	vm.free(result)
	return nil
}

// RunJobs runs promise jobs until none is left. It is for use as a Func.
func (vm *VM) RunJobs(Args) (any, error) {
	ctx := vm.tls.Alloc(8)
	defer vm.tls.Free(8)
	for !vm.halted.Load() {
		switch status := lib.XJS_ExecutePendingJob(vm.tls, vm.rt, ctx); {
		case status < 0:
			return nil, vm.caught()
		case status == 0:
			return nil, nil
		}
	}
	return nil, ErrHalted
}

// Args are the arguments of a Func. They are valid until it returns.
type Args struct {
	vm     *VM
	values []value
}

// From returns the arguments from the i'th on.
func (a Args) From(i int) Args { return Args{a.vm, a.values[min(i, len(a.values)):]} }

// Get copies the i'th argument. One that is absent is nil.
func (a Args) Get(i int) (any, error) {
	if i >= len(a.values) {
		return nil, nil
	}
	return a.vm.toGo(a.values[i])
}

// Function keeps the i'th argument, which must be present.
func (a Args) Function(i int) Function {
	f := lib.XDupValue(a.vm.tls, a.vm.ctx, a.values[i])
	a.vm.kept = append(a.vm.kept, f)
	return Function{f}
}

// toGo copies v, which it borrows.
func (vm *VM) toGo(v value) (any, error) {
	switch v.Ftag {
	case lib.EJS_TAG_UNDEFINED, lib.EJS_TAG_NULL:
		return nil, nil
	case lib.EJS_TAG_BOOL:
		return int32(v.Fu.Fuint641) != 0, nil
	case lib.EJS_TAG_INT:
		return float64(int32(v.Fu.Fuint641)), nil
	case lib.EJS_TAG_FLOAT64:
		return math.Float64frombits(v.Fu.Fuint641), nil
	case lib.EJS_TAG_OBJECT:
		if class := lib.XJS_GetClassID(vm.tls, v); class == lib.EJS_CLASS_UINT8_ARRAY {
			return vm.bytes(v)
		}
		encoded := lib.XJS_JSONStringify(vm.tls, vm.ctx, v, undefined, undefined)
		if failed(encoded) {
			return nil, vm.caught()
		}
		defer vm.free(encoded)
		return JSON(vm.text(encoded)), nil
	}
	return vm.text(v), nil
}

func (vm *VM) bytes(array value) ([]byte, error) {
	out := vm.tls.Alloc(24)
	defer vm.tls.Free(24)
	offset, length, size := out, out+8, out+16
	buffer := lib.XJS_GetTypedArrayBuffer(vm.tls, vm.ctx, array, offset, length, 0)
	if failed(buffer) {
		return nil, vm.caught()
	}
	defer vm.free(buffer)
	data := lib.XJS_GetArrayBuffer(vm.tls, vm.ctx, size, buffer)
	start := *at[uint64](offset)
	end := min(start+*at[uint64](length), *at[uint64](size)) // a resizable buffer may have shrunk
	return append([]byte{}, view(data, end)[start:]...), nil
}

// text is String(v), or "" where that throws.
func (vm *VM) text(v value) string {
	size := vm.tls.Alloc(8)
	defer vm.tls.Free(8)
	chars := lib.XJS_ToCStringLen2(vm.tls, vm.ctx, size, v, 0)
	if chars == 0 {
		vm.free(lib.XJS_GetException(vm.tls, vm.ctx))
		return ""
	}
	defer lib.XJS_FreeCString(vm.tls, vm.ctx, chars)
	return string(view(chars, *at[uint64](size)))
}

// fromGo returns a value that the caller owns, or the exception marker.
func (vm *VM) fromGo(x any) value {
	switch x := x.(type) {
	case nil:
		return undefined
	case bool:
		return immediate(lib.EJS_TAG_BOOL, uint64(libc.BoolInt32(x)))
	case float64:
		if n := int32(x); float64(n) == x {
			return lib.XNewInt32(vm.tls, vm.ctx, n)
		}
		return immediate(lib.EJS_TAG_FLOAT64, math.Float64bits(x))
	case string:
		chars := cString(vm.tls, x)
		defer libc.Xfree(vm.tls, chars)
		return lib.XJS_NewStringLen(vm.tls, vm.ctx, chars, uint64(len(x)))
	case []byte:
		return vm.newBytes(x)
	case JSON:
		chars := cString(vm.tls, x)
		defer libc.Xfree(vm.tls, chars)
		return lib.XJS_ParseJSON(vm.tls, vm.ctx, chars, uint64(len(x)), chars+uintptr(len(x)))
	case Bytecode:
		code := cString(vm.tls, x)
		defer libc.Xfree(vm.tls, code)
		script := lib.XJS_ReadObject(vm.tls, vm.ctx, code, uint64(len(x)), lib.MJS_READ_OBJ_BYTECODE)
		if failed(script) {
			return script
		}
		return lib.XJS_EvalFunction(vm.tls, vm.ctx, script) // frees script
	case Func:
		vm.funcs = append(vm.funcs, x)
		return lib.XJS_NewCFunction2(vm.tls, vm.ctx, callback(dispatch), 0, 0, lib.EJS_CFUNC_generic_magic, int32(len(vm.funcs)-1))
	}
	panic(fmt.Sprintf("quickjs: cannot pass a %T", x))
}

func (vm *VM) newBytes(data []byte) value {
	size := uint64(len(data))
	args := vm.tls.Alloc(3 * valueSize)
	defer vm.tls.Free(3 * valueSize)
	*at[[3]value](args) = [3]value{vm.fromGo(float64(size)), undefined, undefined}
	array := lib.XJS_NewTypedArray(vm.tls, vm.ctx, 3, args, lib.EJS_TYPED_ARRAY_UINT8)
	if !failed(array) {
		buffer := lib.XJS_GetTypedArrayBuffer(vm.tls, vm.ctx, array, 0, 0, 0)
		copy(view(lib.XJS_GetArrayBuffer(vm.tls, vm.ctx, args, buffer), size), data)
		vm.free(buffer)
	}
	return array
}

// call borrows its arguments and returns a value that the caller owns.
func (vm *VM) call(f value, args ...value) value {
	size := (len(args) + 1) * valueSize
	argv := vm.tls.Alloc(size)
	defer vm.tls.Free(size)
	copy(unsafe.Slice(at[value](argv), len(args)), args)
	return lib.XJS_Call(vm.tls, vm.ctx, f, undefined, int32(len(args)), argv)
}

// property returns a value that the caller owns; undefined where reading throws.
func (vm *VM) property(object value, name string) value {
	cname := cString(vm.tls, name)
	defer libc.Xfree(vm.tls, cname)
	v := lib.XJS_GetPropertyStr(vm.tls, vm.ctx, object, cname)
	if failed(v) {
		vm.free(lib.XJS_GetException(vm.tls, vm.ctx))
		return undefined
	}
	return v
}

// caught takes the pending exception.
func (vm *VM) caught() error {
	thrown := lib.XJS_GetException(vm.tls, vm.ctx)
	defer vm.free(thrown)
	if vm.halted.Load() {
		return ErrHalted
	}
	err := &Error{Message: vm.text(thrown)}
	stack := vm.property(thrown, "stack")
	defer vm.free(stack)
	if stack.Ftag != lib.EJS_TAG_UNDEFINED {
		err.Stack = vm.text(stack)
	}
	return err
}

// throw makes err the pending exception and returns the exception marker.
func (vm *VM) throw(err error) value {
	global := lib.XJS_GetGlobalObject(vm.tls, vm.ctx)
	constructor, message := vm.property(global, "Error"), vm.fromGo(err.Error())
	defer vm.free(global, constructor, message)
	if failed(message) {
		return message
	}
	thrown := vm.call(constructor, message)
	if failed(thrown) {
		return thrown
	}
	if e, ok := errors.AsType[*Error](err); ok {
		for name, field := range e.Fields {
			cname := cString(vm.tls, name)
			lib.XJS_SetPropertyStr(vm.tls, vm.ctx, thrown, cname, vm.fromGo(field)) // frees the field
			libc.Xfree(vm.tls, cname)
		}
	}
	return lib.XJS_Throw(vm.tls, vm.ctx, thrown)
}

func (vm *VM) free(values ...value) {
	for _, v := range values {
		lib.XFreeValue(vm.tls, vm.ctx, v)
	}
}

func machine(tls *libc.TLS) *VM {
	vm, _ := machines.Load(tls)
	return vm.(*VM)
}

func dispatch(tls *libc.TLS, ctx uintptr, _ value, argc int32, argv uintptr, index int32) value {
	vm := machine(tls)
	var result any
	var err error
	if !vm.halted.Load() {
		result, err = vm.funcs[index](Args{vm, unsafe.Slice(at[value](argv), argc)})
	}
	switch {
	case vm.halted.Load():
		defer lib.XJS_SetUncatchableException(tls, ctx, 1)
		return lib.XJS_Throw(tls, ctx, undefined)
	case err != nil:
		return vm.throw(err)
	}
	return vm.fromGo(result)
}

func shouldStop(tls *libc.TLS, _, _ uintptr) int32 {
	vm := machine(tls)
	return libc.BoolInt32(vm.interrupted.Swap(false) || vm.halted.Load())
}

func trackRejection(tls *libc.TLS, ctx uintptr, promise, reason value, handled int32, _ uintptr) {
	vm := machine(tls)
	result := vm.call(vm.onRejection.v, promise, reason, vm.fromGo(handled != 0))
	if failed(result) { // out of stack or memory, and the engine expects no exception here
		result = lib.XJS_GetException(tls, ctx)
	}
	vm.free(result)
}

const valueSize = int(unsafe.Sizeof(value{}))

var undefined = value{Ftag: lib.EJS_TAG_UNDEFINED}

func immediate(tag int64, bits uint64) value {
	return value{Fu: lib.TJSValueUnion{Fuint641: bits}, Ftag: tag}
}

func failed(v value) bool { return v.Ftag == lib.EJS_TAG_EXCEPTION }

// at points into the engine's memory, which Go's collector does not manage.
func at[T any](address uintptr) *T { return (*T)(unsafe.Add(nil, address)) }

func view(address uintptr, size uint64) []byte { return unsafe.Slice(at[byte](address), size) }

// cString copies s into the engine's memory and ends it with a zero.
func cString[S ~string | ~[]byte](tls *libc.TLS, s S) uintptr {
	size := uint64(len(s)) + 1
	address := libc.Xmalloc(tls, size)
	chars := view(address, size)
	chars[copy(chars, s)] = 0
	return address
}

// callback returns the address of a top-level function as translated C code calls it.
func callback(f any) uintptr { return (*[2]uintptr)(unsafe.Pointer(&f))[1] }
