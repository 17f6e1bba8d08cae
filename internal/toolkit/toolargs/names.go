package toolargs

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/tau/tau/internal/base/jsonx"
)

// CheckNames refuses arguments that the schema does not declare, at any depth.
// A tool would ignore them, and so do something else than the model asked for.
// Those that certainly ask for nothing pass.
func CheckNames(schema, arguments []byte) error {
	var value any
	compiled := compile(schema)
	if err := jsonx.Unmarshal(arguments, &value); err != nil || compiled == nil {
		return err
	}
	problems := undeclared(compiled.Schema(), value, "")
	if len(problems) == 0 {
		return nil
	}
	return sentences(problems, "Nothing was done.")
}

func undeclared(schema *jsonschema.Schema, value any, at place) (problems []string) {
	if schema == nil {
		return nil
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			problems = append(problems, undeclared(schema.Items, item, at.item(i))...)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if property, declared := schema.Properties[name]; declared {
				problems = append(problems, undeclared(property, value[name], at.member(name))...)
			} else if listsAllMembers(schema) && !asksForNothing(name, value[name]) {
				problems = append(problems, noSuchMember(schema, at, name))
			}
		}
	}
	return problems
}

func listsAllMembers(s *jsonschema.Schema) bool {
	return len(s.Properties) > 0 && s.AdditionalProperties == nil && s.Ref == "" &&
		len(s.PatternProperties)+len(s.AllOf)+len(s.AnyOf)+len(s.OneOf) == 0
}

// asksForNothing reports whether an argument that a model learned from another
// agent is blank, a remark for the user, or a switch that is off. Not every
// false is harmless: "overwrite": false asks for something.
func asksForNothing(name string, value any) bool {
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	switch value := value.(type) {
	case string:
		return value == "" || slices.Contains([]string{"description", "explanation", "justification", "reason", "thought", "comment"}, name)
	case bool:
		return !value && slices.Contains([]string{"replaceall", "runinbackground", "background", "isbackground", "append", "dryrun", "tty"}, name)
	}
	return value == nil
}
