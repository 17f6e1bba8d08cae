package protocol

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/tau/tau/internal/base/jsonx"
)

var errUnavailable = errors.New("not available")

// A Method answers JavaScript. Each is a [Typed].
type Method interface {
	invoke(ctx context.Context, params []byte) ([]byte, error)
}

// Typed is a method with the types from which its TypeScript is generated. Absent parameters are the zero P.
// Its result is sent as JSON, except that [None] becomes undefined. Its error is thrown there.
type Typed[P, R any] func(context.Context, P) (R, error)

// None stands for no parameters, or for no result.
type None = struct{}

// An Object is a group of methods, by name. The package's documentation says how to declare one.
type Object map[string]Method

// With adds the methods of more to o, and returns o.
func (o Object) With(more Object) Object {
	maps.Copy(o, more)
	return o
}

// Objects holds objects by name.
type Objects map[string]Object

// Func adapts a function with parameters and a result.
func Func[P, R any](f func(context.Context, P) (R, error)) Typed[P, R] { return f }

// Action adapts a function without a result.
func Action[P any](f func(context.Context, P) error) Typed[P, None] {
	return func(ctx context.Context, params P) (None, error) { return None{}, f(ctx, params) }
}

// Pure adapts a function that neither waits nor fails.
func Pure[P, R any](f func(P) R) Typed[P, R] {
	return func(_ context.Context, params P) (R, error) { return f(params), nil }
}

// Setter adapts a function that neither waits, fails nor has a result.
func Setter[P any](f func(P)) Typed[P, None] {
	return func(_ context.Context, params P) (None, error) { f(params); return None{}, nil }
}

// Getter adapts a function without parameters.
func Getter[R any](f func() R) Typed[None, R] {
	return func(context.Context, None) (R, error) { return f(), nil }
}

// Invoke runs "object.method" in this process and returns the JSON of its result.
func (o Objects) Invoke(ctx context.Context, name string, params []byte) ([]byte, error) {
	return o.find(name).invoke(ctx, params)
}

func (o Objects) find(name string) Method {
	object, method, _ := strings.Cut(name, ".")
	if found := o[object][method]; found != nil {
		return found
	}
	return Action(func(context.Context, any) error { return fmt.Errorf("%s is %w", name, errUnavailable) })
}

// invoke turns a panic into an error: no argument from an extension may end the agent.
func (f Typed[P, R]) invoke(ctx context.Context, data []byte) (_ []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	var params P
	if len(data) > 0 {
		if err := Decode(data, &params); err != nil {
			return nil, fmt.Errorf("invalid argument: %w", err)
		}
	}
	result, err := f(ctx, params)
	if err != nil {
		return nil, err
	}
	return encode(result)
}

func encode(value any) ([]byte, error) {
	if _, none := value.(None); none || value == nil {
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
