package schema

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tau/tau/internal/base/jsonx"
)

// An object keeps its members in their order, because models write arguments in the order of the schema.
type object []member

type member struct {
	name  string
	value json.RawMessage
}

func kind(value json.RawMessage) jsontext.Kind { return jsontext.Value(value).Kind() }

// parse returns the members of an object, and none for any other value.
func parse(value json.RawMessage) (members object) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(value), jsonx.Options())
	if open, err := dec.ReadToken(); err != nil || open.Kind() != '{' {
		return nil
	}
	for dec.PeekKind() == '"' {
		token, _ := dec.ReadToken() // a fault shows in the next read too
		name := token.String()
		inner, err := dec.ReadValue()
		if err != nil {
			return nil
		}
		members = append(members, member{name, json.RawMessage(inner.Clone())})
	}
	return members
}

// list returns the items of an array, and none for any other value.
func list(value json.RawMessage) (items []json.RawMessage) {
	_ = jsonx.Unmarshal(value, &items)
	return items
}

func (o object) index(name string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.name == name })
}

func (o object) get(name string) json.RawMessage {
	if i := o.index(name); i >= 0 {
		return o[i].value
	}
	return nil
}

func (o *object) set(name string, value json.RawMessage) {
	if i := o.index(name); i >= 0 {
		(*o)[i].value = value
	} else {
		*o = append(*o, member{name, value})
	}
}

func (o *object) remove(names ...string) {
	*o = slices.DeleteFunc(*o, func(m member) bool { return slices.Contains(names, m.name) })
}

func (o object) encode() json.RawMessage {
	data := []byte("{")
	for i, m := range o {
		if i > 0 {
			data = append(data, ',')
		}
		data = append(append(append(data, jsonx.Must(m.name)...), ':'), m.value...)
	}
	return append(data, '}')
}
