// Package argjson reads the JSON that a model writes as a tool call's arguments.
package argjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"github.com/tau/tau/internal/base/jsonx"
)

// Parse returns a call's arguments as a JSON object, or else {} and
// the reason. It mends only what can have one meaning. In particular it never
// closes what was left open: half a file must not be written.
func Parse(text string) (arguments json.RawMessage, problem string) {
	text = strings.TrimSpace(text)
	if text == "" || text == "null" {
		return json.RawMessage("{}"), ""
	}
	if tooDeep(text) {
		return json.RawMessage("{}"), fmt.Sprintf("the JSON nests more than %d deep", maxDepth)
	}
	object, err := readObject([]byte(text))
	if err == nil {
		return object, ""
	}
	if mended, err := readObject(mend(text)); err == nil && !hasBareWindowsPath(text) {
		return mended, ""
	}
	return json.RawMessage("{}"), err.Error()
}

// maxDepth stops a model that is caught in a loop. Deeper arguments could not be stored, or would exhaust the stack.
const maxDepth = 200

func tooDeep(text string) bool {
	depth, inString := 0, false
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > maxDepth
}

// readObject reads one object. Some servers put an empty one before or after
// it, or send it twice.
func readObject(data []byte) (json.RawMessage, error) {
	object := json.RawMessage("{}")
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), jsonx.Options())
	for {
		value, err := dec.ReadValue()
		switch {
		case errors.Is(err, io.EOF) && dec.InputOffset() > 0:
			return object, nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, errors.New("the JSON ends before it is complete")
		case err != nil:
			return nil, errors.New(strings.TrimPrefix(err.Error(), "jsontext: "))
		case value.Kind() != '{':
			return nil, errors.New("the JSON is not an object")
		case string(object) == "{}":
			object = json.RawMessage(value) // it points into data, which the decoder leaves alone
		case string(value) != "{}" && !bytes.Equal(value, object):
			return nil, errors.New("the JSON holds more than one object")
		}
	}
}

// mend undoes a Markdown fence, a second layer of encoding, unescaped
// characters in strings, comments and trailing commas.
func mend(text string) []byte {
	if inner, ok := strings.CutPrefix(text, "```"); ok {
		text = strings.TrimSuffix(strings.TrimPrefix(inner, "json"), "```")
	}
	var inner string
	if jsonx.Unmarshal([]byte(text), &inner) == nil && !tooDeep(inner) {
		text = inner
	}
	escaped := escapeStrings(text)
	if standard, err := hujson.Standardize(escaped); err == nil {
		return standard
	}
	return escaped
}

// escapeStrings escapes the control characters inside strings, and the backslashes that start no escape.
func escapeStrings(text string) []byte {
	out := make([]byte, 0, len(text))
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case inString && c == '\\' && startsEscape(text[i+1:]):
			i++
			out = append(out, c, text[i])
		case inString && (c == '\\' || c < ' '):
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			inString = inString != (c == '"')
			out = append(out, c)
		}
	}
	return out
}

func startsEscape(s string) bool {
	if len(s) >= len("u0000") && s[0] == 'u' {
		return strings.Trim(s[1:5], "0123456789abcdefABCDEF") == ""
	}
	return s != "" && strings.IndexByte(`"\/bfnrt`, s[0]) >= 0
}

// hasBareWindowsPath looks for a drive's colon and a single backslash. In such
// a path, mending one backslash would let the next, as in \new, pass for an escape.
func hasBareWindowsPath(text string) bool {
	for part := range strings.SplitSeq(text, ":") {
		if strings.HasPrefix(part, `\`) && !startsEscape(part[1:]) {
			return true
		}
	}
	return false
}
