package jsonfile

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"
)

// List returns the elements of the array under a top-level key, each as standard JSON.
func (d *Doc) List(key string) ([]json.RawMessage, error) {
	value := trimmed(d.find([]string{key}))
	array, ok := value.(*hujson.Array)
	if !ok {
		if value != nil && value.Kind() != 'n' {
			return nil, d.Errorf([]string{key}, "expected a list in [ ]")
		}
		return nil, nil
	}
	elements := make([]json.RawMessage, len(array.Elements))
	for i, element := range array.Elements {
		elements[i] = minimized(element)
	}
	return elements, nil
}

// SetList puts an array under a top-level key. Elements that it had before
// keep their text, and no comment between elements is lost.
func (d *Doc) SetList(key string, elements []json.RawMessage) error {
	keys := []string{key}
	old, _ := trimmed(d.find(keys)).(*hujson.Array)
	if err := d.Set(keys, elements); err != nil || old == nil {
		return err
	}
	array, rest := d.find(keys).Value.(*hujson.Array), old.Elements
	for i := range array.Elements {
		element := &array.Elements[i]
		same := slices.IndexFunc(rest, func(v hujson.Value) bool { return bytes.Equal(minimized(v), elements[i]) })
		if same >= 0 {
			element.Value = rest[same].Value
			element.BeforeExtra = afterComments(commentsAround(rest[:same+1]), element.BeforeExtra)
			rest = rest[same+1:]
		}
	}
	comments := slices.Concat(commentsAround(rest), bytes.TrimRight(old.AfterExtra, " \t\n"))
	array.AfterExtra = afterComments(comments, array.AfterExtra)
	return nil
}

func minimized(value hujson.Value) []byte {
	value = value.Clone()
	value.Minimize()
	return value.Pack()
}

func commentsAround(values []hujson.Value) (comments []byte) {
	for _, value := range values {
		for _, extra := range []hujson.Extra{value.BeforeExtra, value.AfterExtra} {
			if extra = bytes.TrimRight(extra, " \t\n"); len(extra) > 0 {
				comments = afterComments(comments, extra)
			}
		}
	}
	return comments
}

// afterComments starts extra on a new line, because the last comment may run to the end of its own.
func afterComments(comments, extra []byte) hujson.Extra {
	if len(comments) == 0 {
		return extra
	}
	return slices.Concat(comments, []byte("\n"), bytes.TrimPrefix(extra, []byte("\n")))
}
