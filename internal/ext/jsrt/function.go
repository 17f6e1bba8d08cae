package jsrt

import (
	"context"
	"fmt"
	"reflect"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/jsrt/quickjs"
	"github.com/tau/tau/internal/ext/jsrt/system"
)

// function adapts any Go function to calls from JavaScript, as [Config.Funcs] describes.
type function struct{ reflect.Value }

func newFunction(f any) function { return function{reflect.ValueOf(f)} }

// arguments copies args, so that the call itself can take place on another goroutine.
func (f function) arguments(ctx context.Context, args quickjs.Args) ([]reflect.Value, error) {
	in := make([]reflect.Value, f.Type().NumIn())
	next := 0
	for i := range in {
		param := f.Type().In(i)
		if param == reflect.TypeFor[context.Context]() {
			in[i] = reflect.ValueOf(ctx)
			continue
		}
		arg, err := args.Get(next)
		next++
		if err == nil {
			in[i], err = convert(arg, param)
		}
		if err != nil {
			return nil, &quickjs.Error{
				Message: fmt.Sprintf("argument %d: %v", next, err),
				Fields:  map[string]any{"code": "ERR_INVALID_ARG_TYPE"},
			}
		}
	}
	return in, nil
}

func convert(arg any, to reflect.Type) (reflect.Value, error) {
	out := reflect.New(to).Elem()
	if encoded, ok := arg.(quickjs.JSON); ok {
		return out, jsonx.Unmarshal(encoded, out.Addr().Interface())
	}
	if arg == nil {
		return out, nil
	}
	if v := reflect.ValueOf(arg); v.CanConvert(to) {
		return v.Convert(to), nil
	}
	return out, fmt.Errorf("want a %s, not a %T", to.Kind(), arg)
}

func (f function) call(in []reflect.Value) (any, error) {
	out := f.Call(in)
	if n := len(out); n > 0 && out[n-1].Type() == reflect.TypeFor[error]() {
		if err, ok := out[n-1].Interface().(error); ok {
			return nil, &quickjs.Error{Message: err.Error(), Fields: system.ErrorFields(err)}
		}
		out = out[:n-1]
	}
	if len(out) == 0 {
		return nil, nil
	}
	return export(out[0])
}

// export returns v as one of the types that the engine takes.
func export(v reflect.Value) (any, error) {
	switch x := v.Interface().(type) {
	case string, bool, float64, quickjs.Bytecode:
		return x, nil
	case []byte:
		if x == nil {
			return nil, nil
		}
		return x, nil
	}
	if v.CanInt() || v.CanUint() {
		return v.Convert(reflect.TypeFor[float64]()).Interface(), nil
	}
	encoded, err := jsonx.Marshal(v.Interface())
	return quickjs.JSON(encoded), err
}
