package jsonx

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// Tag returns the string member key of the object in data, or "" if it has
// none. It reads no further than that member, which is usually the first.
func Tag(data []byte, key string) (string, error) {
	if tag, ok := leadingTag(data, key); ok {
		return tag, nil
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), options)
	if token, err := dec.ReadToken(); err != nil || token.Kind() != '{' {
		return "", errors.New("expected a JSON object")
	}
	for dec.PeekKind() == '"' {
		name, err := dec.ReadToken()
		if err != nil {
			return "", err
		}
		if name.String() == key && dec.PeekKind() == '"' {
			value, err := dec.ReadToken()
			return value.String(), err
		}
		if err := dec.SkipValue(); err != nil {
			return "", err
		}
	}
	return "", nil
}

// leadingTag handles compact objects that start with the tag, without a decoder.
func leadingTag(data []byte, key string) (string, bool) {
	rest, ok := bytes.CutPrefix(data, []byte(`{"`+key+`":"`))
	if !ok {
		return "", false
	}
	end := bytes.IndexAny(rest, `"\`)
	if end < 0 || rest[end] != '"' {
		return "", false
	}
	return string(rest[:end]), true
}
