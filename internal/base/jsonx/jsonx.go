// Package jsonx is JSON with the options that Tau uses everywhere.
//
// JavaScript writes lone surrogates and tolerates repeated keys, so both are
// accepted. Map keys are sorted, so that equal values give equal bytes and
// providers' prompt caches hit.
package jsonx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Options returns the options that the functions of this package use.
func Options() json.Options { return options }

var options = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true),
	jsontext.AllowDuplicateNames(true),
	json.Deterministic(true),
)

// Marshal returns v as compact JSON.
func Marshal(v any) ([]byte, error) { return json.Marshal(v, options) }

// MarshalWrite writes v to w as compact JSON, without a trailing newline.
func MarshalWrite(w io.Writer, v any) error { return json.MarshalWrite(w, v, options) }

// MarshalIndent returns v as JSON for people to read, indented by two spaces.
func MarshalIndent(v any) ([]byte, error) {
	return json.Marshal(v, options, jsontext.WithIndent("  "))
}

// Unmarshal decodes data into v. Names are matched case-sensitively.
func Unmarshal(data []byte, v any) error { return json.Unmarshal(data, v, options) }

// UnmarshalVerbatim is [Unmarshal] for a value that is to be changed and encoded
// again. A number in an interface is a [jsontext.Value], and so keeps its digits.
func UnmarshalVerbatim(data []byte, v any) error { return json.Unmarshal(data, v, options, verbatim()) }

var verbatim = sync.OnceValue(func() json.Options {
	return json.WithUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, value *any) error {
		if dec.PeekKind() != '0' {
			return errors.ErrUnsupported
		}
		number, err := dec.ReadValue()
		*value = number.Clone()
		return err
	}))
})

// Must is Marshal for values whose type always encodes. It panics otherwise.
func Must(v any) []byte {
	data, err := Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("jsonx: %T does not encode: %v", v, err))
	}
	return data
}

// Tagged encodes v, which must encode as an object, with the member key:tag
// in front. Neither key nor tag may need escaping.
func Tagged(key, tag string, v any) ([]byte, error) {
	out, _ := buffers.Get().(*bytes.Buffer)
	out.Reset()
	out.WriteString(`{"` + key + `":"` + tag + `"`)
	joint := out.Len()
	if err := MarshalWrite(out, v); err != nil {
		return nil, err
	}
	data := out.Bytes()
	if data[joint] = ','; len(data) == joint+len("{}") {
		data = append(data[:joint], '}')
	}
	if len(data) > maxPooled {
		return data, nil // a large buffer is given away, and so is neither copied nor kept
	}
	defer buffers.Put(out)
	return bytes.Clone(data), nil
}

const maxPooled = 64 << 10

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}
