package jsonfile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/typo"
)

// Misspelt names the members under keys that type T does not have, but nearly has.
// Other unknown members are no fault: they may be Pi's, or an extension's.
func Misspelt[T any](d *Doc, keys ...string) []error {
	return d.misspelt(d.find(keys), reflect.TypeFor[T](), keys)
}

func (d *Doc) misspelt(value *hujson.Value, t reflect.Type, keys []string) (problems []error) {
	below := func(value *hujson.Value, t reflect.Type, key string) {
		problems = append(problems, d.misspelt(value, t, append(slices.Clip(keys), key))...)
	}
	switch v := trimmed(value).(type) {
	case *hujson.Array:
		for i := 0; i < len(v.Elements) && t.Kind() == reflect.Slice; i++ {
			below(&v.Elements[i], t.Elem(), strconv.Itoa(i))
		}
	case *hujson.Object:
		names, types := membersOf(t)
		for i := 0; i < len(v.Members) && len(problems) < maxProblems; i++ {
			name := nameOf(v.Members[i])
			if known := slices.Index(names, name); known >= 0 {
				below(&v.Members[i].Value, types[known], name)
			} else if t.Kind() == reflect.Map {
				below(&v.Members[i].Value, t.Elem(), name)
			} else if advice := spellingAdvice(name, names); advice != "" {
				problems = append(problems, d.Errorf(append(slices.Clip(keys), name), "has no effect; %s", advice))
			}
		}
	}
	return problems
}

// membersOf returns the JSON names of a struct's fields, and their types.
func membersOf(t reflect.Type) (names []string, types []reflect.Type) {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if name, _, _ := strings.Cut(t.Field(i).Tag.Get("json"), ","); name != "" && name != "-" {
			names, types = append(names, name), append(types, t.Field(i).Type)
		}
	}
	return names, types
}

func spellingAdvice(name string, names []string) string {
	if outer, inner, dotted := strings.Cut(name, "."); dotted && slices.Contains(names, outer) {
		return fmt.Sprintf("write it as %q: { %q: … }", outer, inner)
	}
	if meant := typo.OneSlipAway(name, names); meant != "" {
		return fmt.Sprintf("did you mean %q?", meant)
	}
	return ""
}

// DecodeStrictly decodes the setting of a name, and fails at the first member that v does not have.
func DecodeStrictly(name string, data []byte, v any) error {
	err := json.Unmarshal(data, v, jsonx.Options(), json.RejectUnknownMembers(true))
	mismatch, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case err == nil:
		return nil
	case !ok:
		return fmt.Errorf("%s is wrong: %w", name, err)
	}
	place := strings.Join(slices.AppendSeq([]string{name}, mismatch.JSONPointer.Tokens()), ".")
	if errors.Is(err, json.ErrUnknownName) {
		names, _ := membersOf(mismatch.GoType)
		return fmt.Errorf("%s is wrong: the names there are %s", place, strings.Join(names, ", "))
	}
	return fmt.Errorf("%s is wrong: %s", place, expectation(mismatch))
}
