package gemini

import (
	"bytes"
	"encoding/json"

	"github.com/tau/tau/internal/jsonx"
)

// withoutConst writes each "const" of a schema as an "enum" of one value, the only form that Gemini knows.
func withoutConst(schema json.RawMessage) json.RawMessage {
	var tree any
	if !bytes.Contains(schema, []byte(`"const"`)) || jsonx.Unmarshal(schema, &tree) != nil {
		return schema
	}
	replaceConst(tree)
	return jsonx.Must(tree)
}

func replaceConst(node any) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			replaceConst(item)
		}
	case map[string]any:
		switch value := node["const"].(type) {
		case string, float64: // a property of that name has a schema instead
			node["enum"] = []any{value}
			delete(node, "const")
		}
		for _, member := range node {
			replaceConst(member)
		}
	}
}
