package jsonfile

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"github.com/tau/tau/internal/base/jsonx"
)

const defaultIndent = "  "

// Set puts value under keys, and makes the objects on the way that are missing.
func (d *Doc) Set(keys []string, value any) error {
	parent, depth := &d.root, 0
	for ; depth < len(keys)-1; depth++ {
		next := child(parent, keys[depth])
		if _, ok := trimmed(next).(*hujson.Object); !ok {
			break
		}
		parent = next
	}
	for _, key := range slices.Backward(keys[depth+1:]) {
		value = map[string]any{key: value}
	}
	unit := d.indentUnit()
	outer := strings.Repeat(unit, depth)
	data, err := json.Marshal(value, jsonx.Options(), jsontext.WithIndent(unit), jsontext.WithIndentPrefix(outer+unit))
	if err != nil {
		return fmt.Errorf("%s: %w", strings.Join(keys, "."), err)
	}
	parsed, err := hujson.Parse(data)
	if err != nil {
		return err
	}
	if old := child(parent, keys[depth]); old != nil {
		old.Value = parsed.Value
	} else {
		appendMember(parent.Value.(*hujson.Object), keys[depth], parsed.Value, outer, unit)
	}
	return nil
}

// appendMember adds a member on a line of its own. Comments that ended the
// object stay with the member that they followed.
func appendMember(object *hujson.Object, name string, value hujson.ValueTrimmed, outer, unit string) {
	member := hujson.ObjectMember{
		Name:  hujson.Value{Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: value},
	}
	if n := len(object.Members); n > 0 && object.Members[n-1].Value.AfterExtra != nil {
		member.Value.AfterExtra = hujson.Extra{} // the file's style is a trailing comma
	}
	comments := bytes.TrimRight(object.AfterExtra, " \t\n")
	member.Name.BeforeExtra = slices.Concat(comments, []byte("\n"+outer+unit))
	object.Members = append(object.Members, member)
	object.AfterExtra = hujson.Extra("\n" + outer)
}

// indentUnit returns the indentation of the file's first member.
func (d *Doc) indentUnit() string {
	if members := d.root.Value.(*hujson.Object).Members; len(members) > 0 {
		before := string(members[0].Name.BeforeExtra)
		if i := strings.LastIndexByte(before, '\n'); i >= 0 && i < len(before)-1 && strings.Trim(before[i+1:], " \t") == "" {
			return before[i+1:]
		}
	}
	return defaultIndent
}

// Delete removes the value under keys, and reports whether there was one.
func (d *Doc) Delete(keys ...string) bool {
	if len(keys) == 0 || d.find(keys) == nil {
		return false
	}
	last := keys[len(keys)-1]
	switch parent := d.find(keys[:len(keys)-1]).Value.(type) {
	case *hujson.Object:
		deleteMembers(parent, func(member hujson.ObjectMember) bool { return nameOf(member) == last })
	case *hujson.Array:
		i, _ := strconv.Atoi(last) // find has read it as an index
		parent.Elements = slices.Delete(parent.Elements, i, i+1)
	}
	return true
}

// DeleteNulls removes every member whose value is null.
func (d *Doc) DeleteNulls() {
	for value := range d.root.All() {
		if object, ok := value.Value.(*hujson.Object); ok {
			deleteMembers(object, func(member hujson.ObjectMember) bool { return member.Value.Value.Kind() == 'n' })
		}
	}
}

// deleteMembers hands the comments before each removed member to what follows it.
func deleteMembers(object *hujson.Object, drop func(hujson.ObjectMember) bool) {
	for i := len(object.Members) - 1; i >= 0; i-- {
		member := object.Members[i]
		if !drop(member) {
			continue
		}
		object.Members = slices.Delete(object.Members, i, i+1)
		following := &object.AfterExtra
		if i < len(object.Members) {
			following = &object.Members[i].Name.BeforeExtra
		} else if i > 0 && member.Value.AfterExtra == nil {
			// The new last member must not gain a trailing comma, which Pi rejects.
			previous := &object.Members[i-1].Value
			*following, previous.AfterExtra = slices.Concat(previous.AfterExtra, *following), nil
		}
		if comments := bytes.TrimRight(member.Name.BeforeExtra, " \t\n"); len(comments) > 0 {
			*following = slices.Concat(comments, []byte("\n"), bytes.TrimPrefix(*following, []byte("\n")))
		}
	}
}

func (d *Doc) find(keys []string) *hujson.Value {
	value := &d.root
	for _, key := range keys {
		value = child(value, key)
	}
	return value
}

// child returns a member or an element. As in JavaScript, the last of two equal names counts.
func child(parent *hujson.Value, key string) *hujson.Value {
	switch parent := trimmed(parent).(type) {
	case *hujson.Object:
		for i, member := range slices.Backward(parent.Members) {
			if nameOf(member) == key {
				return &parent.Members[i].Value
			}
		}
	case *hujson.Array:
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(parent.Elements) {
			return &parent.Elements[i]
		}
	}
	return nil
}

func trimmed(value *hujson.Value) hujson.ValueTrimmed {
	if value == nil {
		return nil
	}
	return value.Value
}

func nameOf(member hujson.ObjectMember) string {
	name := member.Name.Value.(hujson.Literal)
	if bytes.IndexByte(name, '\\') < 0 {
		return string(name[1 : len(name)-1])
	}
	return name.String()
}
