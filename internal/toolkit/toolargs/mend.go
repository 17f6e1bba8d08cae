package toolargs

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/tau/tau/internal/base/jsonx"
)

// mend converts a value to the types that a schema asks for, where the meaning
// is certain. Its numbers are as [jsonx.UnmarshalVerbatim] gives them.
func mend(schema *jsonschema.Schema, value any) any {
	if schema == nil {
		return value
	}
	if wanted := typesOf(schema); len(wanted) > 0 && !hasType(value, wanted) {
		value = convert(value, wanted)
	}
	switch value := value.(type) {
	case map[string]any:
		mendMembers(schema, value)
	case []any:
		for i := range value {
			value[i] = mend(schema.Items, value[i])
		}
	}
	return value
}

func mendMembers(schema *jsonschema.Schema, object map[string]any) {
	for name, member := range object {
		property, declared := schema.Properties[name]
		switch {
		case !declared:
			object[name] = mend(schema.AdditionalProperties, member)
		case !slices.Contains(schema.Required, name) && standsForNothing(member, property):
			delete(object, name)
		default:
			object[name] = mend(property, member)
		}
	}
}

// standsForNothing reports whether a value that the schema does not take is a model's way of leaving a member out.
func standsForNothing(value any, schema *jsonschema.Schema) bool {
	if text, ok := value.(string); ok {
		types := typesOf(schema)
		return slices.Contains([]string{"", "null", "None"}, text) && len(types) > 0 && !slices.Contains(types, "string")
	}
	return value == nil && rejectsNull(schema)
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
	case jsontext.Value:
		number, _ := strconv.ParseFloat(string(value), 64)
		return slices.Contains(types, "number") || number == math.Trunc(number) && slices.Contains(types, "integer")
	case []any:
		return slices.Contains(types, "array")
	case map[string]any:
		return slices.Contains(types, "object")
	}
	return slices.Contains(types, "null")
}

func convert(value any, wanted []string) any {
	for _, candidate := range readings(value) {
		if hasType(candidate, wanted) {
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
		if typed == "True" || typed == "False" { // as Python spells them
			typed = strings.ToLower(typed)
		}
		if jsonx.UnmarshalVerbatim([]byte(typed), &parsed) == nil {
			return []any{parsed, []any{value}}
		}
	case jsontext.Value:
		return []any{string(typed), []any{value}}
	case bool:
		return []any{strconv.FormatBool(typed), []any{value}}
	case nil:
		return nil
	}
	return []any{[]any{value}}
}
