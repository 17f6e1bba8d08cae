// Package toolargs checks a model's arguments against a tool's JSON Schema,
// after mending the types that models get wrong.
package toolargs

import (
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/tau/tau/internal/base/jsonx"
)

// Check returns the arguments with their types mended, or what is wrong with
// them. Arguments that need no mending come back byte for byte.
func Check(schema, arguments []byte) ([]byte, error) {
	var value any
	if err := jsonx.Unmarshal(arguments, &value); err != nil {
		return nil, err
	}
	compiled := compile(schema)
	if compiled == nil || compiled.Validate(value) == nil {
		return arguments, nil
	}
	var written, mended any
	_ = jsonx.UnmarshalVerbatim(arguments, &written) // it has just been decoded
	arguments = jsonx.Must(mend(compiled.Schema(), written))
	if err := jsonx.Unmarshal(arguments, &mended); err != nil {
		return nil, err
	}
	if compiled.Validate(mended) != nil {
		return nil, explain(compiled.Schema(), mended)
	}
	return arguments, nil
}

var schemas sync.Map // schema text → *jsonschema.Resolved

// compile returns nil for a schema that the validator cannot use, such as one
// with a JavaScript-only pattern. Refusing every call would make the tool
// useless, so its arguments go unchecked.
func compile(text []byte) *jsonschema.Resolved {
	if known, ok := schemas.Load(string(text)); ok {
		return known.(*jsonschema.Resolved)
	}
	var resolved *jsonschema.Resolved
	var schema jsonschema.Schema
	if err := schema.UnmarshalJSON(text); err == nil {
		schema.Schema = "" // the keywords that tools use mean the same in every draft
		resolved, _ = schema.Resolve(nil)
	}
	schemas.Store(string(text), resolved)
	return resolved
}
