package catalog

import (
	"embed"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

//go:generate go run ../../internal/workspace/modeldata/generate 1.11.0 data

// data holds one list of models a provider. Its README says where they come from.
//
//go:embed data/*.json
var data embed.FS

// A row is a model of a list, not yet decoded.
type row struct{ id, name, json string }

// builtinRows prefers a list in dir to the embedded one. A damaged list is
// passed over: the folder is a cache.
func builtinRows(dir, provider string) []row {
	if dir != "" {
		if text, err := os.ReadFile(filepath.Join(dir, provider+".json")); err == nil && json.Valid(text) {
			if rows := splitList(text); rows != nil {
				return rows
			}
		}
	}
	text, _ := data.ReadFile("data/" + provider + ".json") // a server of the user's own has no list
	return splitList(text)
}

// splitList relies on the layout that the generator writes: a JSON array with
// one model a line, each starting with its id and its name.
func splitList(text []byte) (rows []row) {
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(line, `{"id":"`); ok {
			id, rest, _ := strings.Cut(rest, `"`)
			name := ""
			if rest, named := strings.CutPrefix(rest, `,"name":"`); named {
				name, _, _ = strings.Cut(rest, `"`)
			}
			rows = append(rows, row{id, name, strings.TrimRight(line, ",\r\n")})
		}
	}
	return rows
}
