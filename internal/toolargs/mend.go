package toolargs

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/tau/tau/internal/jsonx"
)

// A mender converts values to the types that a schema asks for, where the meaning is certain.
type mender struct{ changed bool }

func (m *mender) mend(schema *jsonschema.Schema, value any) any {
	if schema == nil {
		return value
	}
	if wanted := typesOf(schema); len(wanted) > 0 && !hasType(value, wanted) {
		value = m.convert(value, wanted)
	}
	switch value := value.(type) {
	case map[string]any:
		m.mendMembers(schema, value)
	case []any:
		for i := range value {
			value[i] = m.mend(schema.Items, value[i])
		}
	}
	return value
}

func (m *mender) mendMembers(schema *jsonschema.Schema, object map[string]any) {
	for name, member := range object {
		property, declared := schema.Properties[name]
		switch {
		case !declared:
			object[name] = m.mend(schema.AdditionalProperties, member)
		case member == nil && !slices.Contains(schema.Required, name) && rejectsNull(property):
			delete(object, name)
			m.changed = true
		default:
			object[name] = m.mend(property, member)
		}
	}
}

func rejectsNull(schema *jsonschema.Schema) bool {
	if schema == nil {
		return false
	}
	types := typesOf(schema)
	return len(types) > 0 && !slices.Contains(types, "null") || len(schema.Enum) > 0 && !slices.Contains(schema.Enum, nil)
}

// typesOf returns the types that a schema allows, or none if it does not say.
func typesOf(schema *jsonschema.Schema) []string {
	if schema == nil {
		return nil
	}
	if schema.Type != "" {
		return []string{schema.Type}
	}
	types := slices.Clone(schema.Types)
	for _, alternative := range slices.Concat(schema.AnyOf, schema.OneOf) {
		more := typesOf(alternative)
		if len(more) == 0 {
			return nil
		}
		types = append(types, more...)
	}
	return types
}

func hasType(value any, types []string) bool {
	switch value := value.(type) {
	case string:
		return slices.Contains(types, "string")
	case bool:
		return slices.Contains(types, "boolean")
	case float64:
		return slices.Contains(types, "number") || value == math.Trunc(value) && slices.Contains(types, "integer")
	case []any:
		return slices.Contains(types, "array")
	case map[string]any:
		return slices.Contains(types, "object")
	}
	return slices.Contains(types, "null")
}

func (m *mender) convert(value any, wanted []string) any {
	for _, candidate := range readings(value) {
		if hasType(candidate, wanted) {
			m.changed = true
			return candidate
		}
	}
	return value
}

// readings returns what else a model may have meant by a value, the likeliest first.
func readings(value any) []any {
	switch typed := value.(type) {
	case string:
		var parsed any
		if jsonx.Unmarshal([]byte(strings.TrimSpace(typed)), &parsed) == nil {
			return []any{parsed, []any{value}}
		}
	case float64:
		return []any{strconv.FormatFloat(typed, 'f', -1, 64), []any{value}}
	case bool:
		return []any{strconv.FormatBool(typed), []any{value}}
	case nil:
		return nil
	}
	return []any{[]any{value}}
}
