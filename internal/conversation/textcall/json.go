package textcall

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/internal/base/jsonx"
)

// jsonCall has the members under which models write a call. An object with
// any other member is data, such as a tool's definition or a package.json.
type jsonCall struct {
	ID         json.RawMessage `json:"id"`
	Type       string          `json:"type"`
	Name       string          `json:"name"`
	Tool       string          `json:"tool"`
	Arguments  json.RawMessage `json:"arguments"`
	Parameters json.RawMessage `json:"parameters"`
	Args       json.RawMessage `json:"args"`
	Input      json.RawMessage `json:"input"`
	Function   *jsonCall       `json:"function"`
	ToolCalls  []jsonCall      `json:"tool_calls"`
}

// value returns the JSON object or array that comes next, and the text after it.
func (s *scanner) value() (value jsontext.Value, rest string, ok bool) {
	if s.skipSpace(); !strings.HasPrefix(s.rest, "{") && !strings.HasPrefix(s.rest, "[") {
		return nil, "", false
	}
	decoder := jsontext.NewDecoder(strings.NewReader(s.rest))
	value, err := decoder.ReadValue()
	return value, s.rest[decoder.InputOffset():], err == nil
}

func (s *scanner) jsonCalls() bool {
	value, rest, ok := s.value()
	if !ok {
		return false
	}
	if value.Kind() == '{' {
		value = []byte("[" + string(value) + "]")
	}
	var written []jsonCall
	if jsonv2.Unmarshal(value, &written, jsonv2.RejectUnknownMembers(true)) != nil || len(written) == 0 {
		return false
	}
	if len(written) == 1 && len(written[0].ToolCalls) > 0 {
		written = written[0].ToolCalls
	}
	calls := make([]Call, len(written))
	for i := range written {
		if calls[i], ok = cmp.Or(written[i].Function, &written[i]).read(); !ok {
			return false
		}
	}
	s.calls, s.rest = append(s.calls, calls...), rest
	s.accept(";") // Llama puts one between calls
	return true
}

func (c *jsonCall) read() (Call, bool) {
	arguments := cmp.Or(string(c.Arguments), string(c.Parameters), string(c.Args), string(c.Input))
	if strings.HasPrefix(arguments, `"`) { // as in OpenAI's protocol, the object is inside a string
		_ = jsonx.Unmarshal([]byte(arguments), &arguments) // it was decoded as JSON already
	}
	call := Call{Name: cmp.Or(c.Name, c.Tool), Arguments: bytes.TrimSpace([]byte(arguments))}
	value := jsontext.Value(call.Arguments)
	return call, isName(call.Name) && value.Kind() == '{' && value.IsValid()
}

// startsAsJSONCall reports whether a text is broken JSON that begins with a name and its arguments.
func startsAsJSONCall(text string) bool {
	s := scanner{rest: text}
	if _, _, whole := s.value(); whole {
		return false
	}
	if s.accept("["); !s.accept("{") || !s.accept(`"name"`) {
		return false
	}
	_, more := s.upTo(",")
	return more && s.accept(`"arguments"`)
}
