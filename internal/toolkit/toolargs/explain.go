package toolargs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/tau/tau/internal/base/jsonx"
)

const (
	maxProblems = 5
	maxQuoted   = 60 // bytes of a value
	maxChoices  = 30
)

// explain says in sentences why the validator refused a value. The validator
// alone decides what is valid, but its errors are in its own notation.
func explain(schema *jsonschema.Schema, value any) error {
	problems := explainer{schema}.problems(schema, value, "")
	if len(problems) == 0 {
		return sentences(nil, "The arguments break a rule of the tool's schema. Compare them with it.")
	}
	return sentences(problems, "")
}

func sentences(problems []string, last string) error {
	if len(problems) > maxProblems {
		problems = append(problems[:maxProblems], "There is more of the kind.")
	}
	return errors.New(strings.TrimSpace(strings.Join(problems, " ") + " " + last))
}

// A place names a part of the arguments, as in edits[0].oldText. The whole is "".
type place string

func (p place) item(i int) place { return p + place("["+strconv.Itoa(i)+"]") }

func (p place) member(name string) place {
	if p == "" {
		return place(name)
	}
	return p + "." + place(name)
}

func (p place) String() string {
	if p == "" {
		return "The arguments"
	}
	return fmt.Sprintf("%.100q", string(p))
}

func (p place) mustBe(wanted string, value any) []string {
	return []string{fmt.Sprintf("%s must be %s, not %s.", p, wanted, show(value))}
}

type explainer struct{ root *jsonschema.Schema }

func (e explainer) problems(s *jsonschema.Schema, value any, at place) []string {
	if s = e.referredTo(s); s == nil {
		return nil
	}
	if choices := choicesOf(s); len(choices) > 0 && !slices.ContainsFunc(choices, func(c any) bool { return jsonschema.Equal(c, value) }) {
		return at.mustBe(list(choices, "or", func(c any) string { return string(jsonx.Must(c)) }), value)
	}
	if !fitsType(s, value) {
		return at.mustBe(list(slices.Compact(typesOf(s)), "or", typeName), value)
	}
	problems := slices.Concat(e.nearest(s.AnyOf, value, at), e.nearest(s.OneOf, value, at))
	for _, part := range s.AllOf {
		problems = append(problems, e.problems(part, value, at)...)
	}
	switch value := value.(type) {
	case float64:
		return append(problems, numberProblems(s, value, at)...)
	case string:
		return append(problems, stringProblems(s, value, at)...)
	case []any:
		return append(problems, e.listProblems(s, value, at)...)
	case map[string]any:
		return append(problems, e.objectProblems(s, value, at)...)
	}
	return problems
}

// referredTo follows a reference to one of the schema's own definitions.
func (e explainer) referredTo(s *jsonschema.Schema) *jsonschema.Schema {
	if s == nil || s.Ref == "" {
		return s
	}
	name := s.Ref[strings.LastIndexByte(s.Ref, '/')+1:]
	return cmp.Or(e.root.Defs[name], e.root.Definitions[name], s)
}

// nearest returns the problems of the alternative that has the fewest.
func (e explainer) nearest(alternatives []*jsonschema.Schema, value any, at place) []string {
	var candidates [][]string
	for _, s := range alternatives {
		if fitsType(e.referredTo(s), value) {
			candidates = append(candidates, e.problems(s, value, at))
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	fewest := slices.MinFunc(candidates, func(a, b []string) int { return len(a) - len(b) })
	if len(candidates) > 1 && len(fewest) > 0 {
		fewest[0] = fmt.Sprintf("%s has none of the allowed forms. In the nearest, %s", cmp.Or(at, "the call"), fewest[0])
	}
	return fewest
}

func (e explainer) listProblems(s *jsonschema.Schema, items []any, at place) []string {
	problems := sizeProblems("The number of items in "+at.String(), len(items), s.MinItems, s.MaxItems)
	distinct := map[string]bool{}
	for i, item := range items {
		problems = append(problems, e.problems(s.Items, item, at.item(i))...)
		if s.UniqueItems {
			distinct[string(jsonx.Must(item))] = true
		}
	}
	if s.UniqueItems && len(distinct) < len(items) {
		problems = append(problems, at.String()+" must not hold the same item twice.")
	}
	return problems
}

func (e explainer) objectProblems(s *jsonschema.Schema, object map[string]any, at place) (problems []string) {
	for _, name := range s.Required {
		if _, given := object[name]; !given {
			problems = append(problems, at.member(name).String()+" is missing.")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		property, declared := s.Properties[name]
		if !declared && len(s.PatternProperties) == 0 {
			property = s.AdditionalProperties
		}
		// The library reads the schema "false" as one that negates everything.
		if !declared && property != nil && property.Not != nil {
			problems = append(problems, noSuchMember(s, at, name))
		}
		problems = append(problems, e.problems(property, object[name], at.member(name))...)
	}
	return problems
}

func noSuchMember(s *jsonschema.Schema, at place, name string) string {
	owner, names := "The tool", "no arguments"
	if at != "" {
		owner = at.String()
	}
	if len(s.Properties) > 0 {
		names = "only " + list(slices.Sorted(maps.Keys(s.Properties)), "and", strconv.Quote)
	}
	return fmt.Sprintf("There is no argument %s. %s takes %s.", at.member(name), owner, names)
}

func numberProblems(s *jsonschema.Schema, n float64, at place) []string {
	switch {
	case s.Minimum != nil && n < *s.Minimum:
		return at.mustBe("at least "+show(*s.Minimum), n)
	case s.Maximum != nil && n > *s.Maximum:
		return at.mustBe("at most "+show(*s.Maximum), n)
	case s.ExclusiveMinimum != nil && n <= *s.ExclusiveMinimum:
		return at.mustBe("more than "+show(*s.ExclusiveMinimum), n)
	case s.ExclusiveMaximum != nil && n >= *s.ExclusiveMaximum:
		return at.mustBe("less than "+show(*s.ExclusiveMaximum), n)
	case s.MultipleOf != nil && n / *s.MultipleOf != math.Trunc(n / *s.MultipleOf):
		return at.mustBe("a multiple of "+show(*s.MultipleOf), n)
	}
	return nil
}

func stringProblems(s *jsonschema.Schema, text string, at place) []string {
	problems := sizeProblems("The length of "+at.String(), utf8.RuneCountInString(text), s.MinLength, s.MaxLength)
	if matches, err := regexp.MatchString(s.Pattern, text); err == nil && !matches {
		problems = append(problems, fmt.Sprintf("%s must match the pattern %s.", at, s.Pattern))
	}
	return problems
}

func sizeProblems(subject string, size int, least, most *int) []string {
	switch {
	case least != nil && size < *least:
		return []string{fmt.Sprintf("%s must be at least %d, not %d.", subject, *least, size)}
	case most != nil && size > *most:
		return []string{fmt.Sprintf("%s must be at most %d, not %d.", subject, *most, size)}
	}
	return nil
}

// choicesOf returns the only values that a schema allows, or none if it does not list them.
func choicesOf(s *jsonschema.Schema) []any {
	if s.Const != nil {
		return []any{*s.Const}
	}
	choices := slices.Clone(s.Enum)
	for _, alternative := range slices.Concat(s.AnyOf, s.OneOf) {
		more := choicesOf(alternative)
		if len(more) == 0 {
			return s.Enum
		}
		choices = append(choices, more...)
	}
	return choices
}

func fitsType(s *jsonschema.Schema, value any) bool {
	types := typesOf(s)
	if n, ok := value.(float64); ok && len(types) > 0 {
		return slices.Contains(types, "number") || n == math.Trunc(n) && slices.Contains(types, "integer")
	}
	return len(types) == 0 || hasType(value, types)
}

func typeName(name string) string {
	names := map[string]string{"integer": "a whole number", "boolean": "true or false", "array": "a list", "object": "an object", "null": "null"}
	return cmp.Or(names[name], "a "+name)
}

// show quotes a short value, and names the kind of any other.
func show(value any) string {
	switch value := value.(type) {
	case []any:
		return "a list"
	case map[string]any:
		return "an object"
	case string:
		if len(value) > maxQuoted {
			return "a long string"
		}
	}
	return string(jsonx.Must(value))
}

// list joins items as a sentence does: a, b or c.
func list[T any](items []T, conjunction string, name func(T) string) string {
	var names []string
	for _, item := range items[:min(len(items), maxChoices)] {
		names = append(names, name(item))
	}
	if len(items) > maxChoices {
		names = append(names, "others that the schema lists")
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
	}
	return strings.Join(names, "")
}
