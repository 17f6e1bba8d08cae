package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/internal/base/jsonx"
)

// Decode is how results and parameters are read. The type of value alone decides what is accepted.
func Decode(data []byte, value any) error { return explain(jsonx.UnmarshalRounding(data, value)) }

// explain words a decoding error for the author of an extension, who knows no Go types.
func explain(err error) error {
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok || wrong.JSONKind == 0 {
		return err
	}
	kind := map[jsontext.Kind]string{'"': "a string", '0': "this number", '{': "an object", '[': "an array"}[wrong.JSONKind]
	what := cmp.Or(strings.ReplaceAll(strings.TrimPrefix(string(wrong.JSONPointer), "/"), "/", "."), "it")
	return fmt.Errorf("%s cannot be %s", what, cmp.Or(kind, "a boolean"))
}
