package wire

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/ai/internal/reply"
	"github.com/tau/tau/internal/base/jsonx"
)

// Unmarshal decodes an event into the struct that event points to. Vendors'
// clients check no types, so servers send 100.0 for a count or 7 for an id, and
// those are converted. An event that is not JSON was damaged or cut on its way.
func Unmarshal(data []byte, event any) error {
	if jsonx.Unmarshal(data, event) == nil {
		return nil
	}
	reflect.ValueOf(event).Elem().SetZero()
	if jsonv2.Unmarshal(data, event, jsonx.Options(), converting()) != nil {
		return reply.Transient("The stream ended with an event that cannot be read: " + excerpt(data))
	}
	return nil
}

var converting = sync.OnceValue(func() jsonv2.Options {
	return jsonv2.WithUnmarshalers(jsonv2.UnmarshalFromFunc(convert))
})

// convert reads a value of another type than pointer's, and leaves the rest to the decoder.
func convert(dec *jsontext.Decoder, pointer any) error {
	target, kind := reflect.ValueOf(pointer).Elem(), dec.PeekKind()
	switch {
	case kind == 'n':
	case target.Kind() == reflect.Int:
		value, err := dec.ReadValue()
		if number, _ := strconv.ParseFloat(strings.Trim(string(value), `"`), 64); math.Abs(number) <= math.MaxInt32 {
			target.SetInt(int64(number)) // any other count is unknown
		}
		return err
	case target.Kind() == reflect.String && kind != '"':
		value, err := dec.ReadValue()
		target.SetString(string(value))
		return err
	case target.Kind() == reflect.Struct && kind == '[': // PHP and Lua have one form for an empty list and an empty object
		return jsonv2.UnmarshalDecode(dec, new([0]struct{}))
	case target.Kind() == reflect.Slice && kind == '{' && target.Type().Elem().Kind() == reflect.Struct:
		target.Set(reflect.MakeSlice(target.Type(), 1, 1))
		return jsonv2.UnmarshalDecode(dec, target.Index(0).Addr().Interface())
	}
	return errors.ErrUnsupported
}

// Present reports whether a member was there and was not null.
func Present(member json.RawMessage) bool { return len(member) > 0 && string(member) != "null" }

// IsError reports whether an event's member for errors holds one. Some servers send it blank with every event.
func IsError(member json.RawMessage) bool {
	var value any
	return Present(member) && jsonx.Unmarshal(member, &value) == nil && !isBlank(value)
}

func isBlank(value any) bool {
	switch value := value.(type) {
	case Object:
		for _, member := range value {
			if !isBlank(member) {
				return false
			}
		}
		return true
	case []any:
		return len(value) == 0
	}
	return value == nil || reflect.ValueOf(value).IsZero()
}

// HitLimit reports whether a reason for stopping is the limit on output, in the
// word of any protocol: gateways pass on that of the provider behind them.
func HitLimit(reason string) bool {
	return slices.Contains([]string{"length", "max_tokens", "max_output_tokens", "model_length"}, strings.ToLower(reason))
}
