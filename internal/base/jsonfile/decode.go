package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"

	"github.com/tau/tau/internal/base/jsonx"
)

// maxProblems bounds the work on a file: each problem costs one more pass.
const maxProblems = 100

// Decode decodes the object over *v. Each value of the wrong type is removed
// from d and named in the result, and the rest applies.
func (d *Doc) Decode(v any) []error {
	problems := d.misencoded()
	d.simplifyWholeNumbers()
	for len(problems) < maxProblems {
		data := d.JSON()
		// A trial keeps half-decoded values out of v.
		err := jsonx.Unmarshal(data, reflect.New(reflect.TypeOf(v).Elem()).Interface())
		if err == nil {
			if err = jsonx.Unmarshal(data, v); err == nil {
				return problems
			}
		}
		mismatch, ok := errors.AsType[*json.SemanticError](err)
		if !ok {
			return append(problems, d.Errorf(nil, "%w", err))
		}
		keys := slices.Collect(mismatch.JSONPointer.Tokens())
		problems = append(problems, d.Errorf(keys, "%s", expectation(mismatch)))
		if !d.Delete(keys...) {
			return problems
		}
	}
	return append(problems, d.Errorf(nil, "more than %d problems, so the file is not used", maxProblems))
}

// simplifyWholeNumbers lets 1e6 and 2.0 be whole numbers, as they are in JavaScript.
func (d *Doc) simplifyWholeNumbers() {
	for value := range d.root.All() {
		if literal, ok := value.Value.(hujson.Literal); ok && literal.Kind() == '0' && bytes.ContainsAny(literal, ".eE") {
			if n := literal.Float(); n == math.Trunc(n) && math.Abs(n) < 1<<53 {
				value.Value = hujson.Int(int64(n))
			}
		}
	}
}

// misencoded names the first string that holds bytes of another encoding than Unicode.
func (d *Doc) misencoded() []error {
	for value := range d.root.All() {
		if literal, ok := value.Value.(hujson.Literal); ok && bytes.ContainsRune(literal, utf8.RuneError) {
			return []error{d.notUnicode(value.StartOffset)}
		}
	}
	return nil
}

func (d *Doc) notUnicode(offset int) error {
	return fmt.Errorf("%s: not valid UTF-8; save the file as UTF-8", d.at(offset))
}

// expectation says what should stand in a place. It never quotes the value, which may be a secret.
func expectation(mismatch *json.SemanticError) string {
	if err := mismatch.Err; err != nil && !errors.Is(err, strconv.ErrSyntax) && !errors.Is(err, strconv.ErrRange) {
		return err.Error()
	}
	if mismatch.GoType == nil {
		return "unexpected value"
	}
	switch mismatch.GoType.Kind() {
	case reflect.Bool:
		return "expected true or false, without quotes"
	case reflect.String:
		return "expected text in double quotes"
	case reflect.Slice, reflect.Array:
		return "expected a list in [ ]"
	case reflect.Map, reflect.Struct:
		return "expected an object in { }"
	case reflect.Float32, reflect.Float64:
		return "expected a number, without quotes"
	default:
		return "expected a whole number, without quotes"
	}
}
