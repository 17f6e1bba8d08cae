package ipc

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tau/tau/internal/jsonx"
)

var errUnavailable = errors.New("not available")

// A Method answers JavaScript. Its result is sent as JSON, except that an
// untyped nil becomes undefined. Its error is thrown there.
type Method func(ctx context.Context, params []byte) (any, error)

// An Object is a group of methods, by name.
type Object map[string]Method

// Objects holds objects by name.
type Objects map[string]Object

// Func adapts a function with parameters and a result. Absent parameters are the zero P.
func Func[P, R any](f func(context.Context, P) (R, error)) Method {
	return func(ctx context.Context, data []byte) (any, error) {
		var params P
		if len(data) > 0 {
			if err := Decode(data, &params); err != nil {
				return nil, fmt.Errorf("invalid argument: %w", err)
			}
		}
		return f(ctx, params)
	}
}

// Action adapts a function without a result.
func Action[P any](f func(context.Context, P) error) Method {
	return Func(func(ctx context.Context, params P) (any, error) { return nil, f(ctx, params) })
}

// Pure adapts a function that neither waits nor fails.
func Pure[P, R any](f func(P) R) Method {
	return Func(func(_ context.Context, params P) (R, error) { return f(params), nil })
}

// Setter adapts a function that neither waits, fails nor has a result.
func Setter[P any](f func(P)) Method {
	return Action(func(_ context.Context, params P) error { f(params); return nil })
}

// Getter adapts a function without parameters.
func Getter[R any](f func() R) Method {
	return func(context.Context, []byte) (any, error) { return f(), nil }
}

// Invoke runs "object.method" in this process and returns the JSON of its result.
func (o Objects) Invoke(ctx context.Context, name string, params []byte) ([]byte, error) {
	return o.find(name).run(ctx, params)
}

func (o Objects) find(name string) Method {
	object, method, _ := strings.Cut(name, ".")
	if found := o[object][method]; found != nil {
		return found
	}
	return func(context.Context, []byte) (any, error) { return nil, fmt.Errorf("%s is %w", name, errUnavailable) }
}

// run turns a panic into an error: no argument from an extension may end the agent.
func (m Method) run(ctx context.Context, params []byte) (data []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	result, err := m(ctx, params)
	if err != nil {
		return nil, err
	}
	return encode(result)
}

func encode(value any) ([]byte, error) {
	if value == nil {
		return nil, nil
	}
	return jsonx.Marshal(value)
}

// Error is something that JavaScript threw.
type Error struct {
	Name    string `json:"name,omitzero"` // such as "TypeError"
	Message string `json:"message"`
	Stack   string `json:"stack,omitzero"`
}

func (e *Error) Error() string { return e.Message }
