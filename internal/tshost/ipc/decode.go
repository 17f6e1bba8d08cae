package ipc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/internal/jsonx"
)

// Decode is how results and parameters are read.
func Decode(data []byte, value any) error {
	err := jsonx.Unmarshal(data, value)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONKind == '0' {
		err = jsonx.Unmarshal(roundCounts(data), value)
	}
	return explain(err)
}

// roundCounts makes whole numbers of what Go counts in integers. JavaScript has
// none, and extensions estimate tokens by dividing.
func roundCounts(data []byte) []byte {
	var rounded []byte
	copied := 0
	for in := jsontext.NewDecoder(bytes.NewReader(data), jsonx.Options()); ; {
		token, err := in.ReadToken()
		if err != nil {
			return append(rounded, data[copied:]...)
		}
		if token.Kind() != '0' || !isCount(in.StackPointer()) {
			continue
		}
		text, end := token.String(), int(in.InputOffset())
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			rounded = strconv.AppendFloat(append(rounded, data[copied:end-len(text)]...), math.Round(number), 'f', 0, 64)
			copied = end
		}
	}
}

func isCount(at jsontext.Pointer) bool {
	for name := range at.Tokens() {
		if slices.Contains([]string{"details", "data", "arguments", "structuredContent"}, name) {
			return false // the extension's own
		}
	}
	return at.Parent().LastToken() == "usage" || slices.Contains([]string{"timestamp", "tokensBefore", "contextWindow", "maxTokens"}, at.LastToken())
}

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
