package jsonx

import (
	"errors"
	"math"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// UnmarshalRounding is [Unmarshal] for what JavaScript wrote, which has no integers: a number
// that goes into an int or an int64 is rounded. Extensions estimate tokens by dividing, for example.
func UnmarshalRounding(data []byte, v any) error {
	// Fractions are rare and rounding slows every member down, so the plain way goes first.
	err := Unmarshal(data, v)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONKind == '0' {
		return json.Unmarshal(data, v, options, rounding())
	}
	return err
}

var rounding = sync.OnceValue(func() json.Options {
	return json.WithUnmarshalers(json.JoinUnmarshalers(json.UnmarshalFromFunc(round[int]), json.UnmarshalFromFunc(round[int64])))
})

func round[T int | int64](dec *jsontext.Decoder, whole *T) error {
	if dec.PeekKind() != '0' {
		return errors.ErrUnsupported
	}
	text, err := dec.ReadValue()
	if err != nil {
		return err
	}
	number, _ := strconv.ParseFloat(string(text), 64) // one that is too large is infinite, and fails below
	if math.Abs(number) >= 1<<63 {
		return &json.SemanticError{JSONKind: '0', Err: strconv.ErrRange}
	}
	*whole = T(math.Round(number))
	return nil
}
