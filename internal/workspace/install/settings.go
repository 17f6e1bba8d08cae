package install

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/pkgsource"
)

// editList changes a list in a scope's settings, as the file has it at that moment.
func (m *Manager) editList(scope config.Scope, key string, edit func([]json.RawMessage) ([]json.RawMessage, error)) error {
	return m.Settings.Update(scope, func(doc *jsonfile.Doc) error {
		list, err := doc.List(key)
		if err == nil {
			list, err = edit(list)
		}
		if err != nil {
			return err
		}
		return doc.SetList(key, list)
	})
}

// entryOf returns a test for the entries of the packages setting that stand for source.
func entryOf(source pkgsource.Source, root string) func(json.RawMessage) bool {
	return func(element json.RawMessage) bool {
		var entry config.Package
		if jsonx.Unmarshal(element, &entry) != nil {
			return false
		}
		other, err := pkgsource.Parse(entry.Source, root)
		return err == nil && other.Same(source)
	}
}

// spelling returns how the settings in root name a source that was typed as text.
func spelling(source pkgsource.Source, text, root string) string {
	if source.Kind != pkgsource.Local {
		return strings.TrimSpace(text)
	}
	path := relative(root, source.Name)
	if !filepath.IsAbs(path) && !strings.HasPrefix(path, "../") {
		return "./" + path // so that a folder named "npm:x" or "~" stays a folder
	}
	return path
}

// relative returns path as seen from base, with slashes. A path on another drive stays absolute.
func relative(base, path string) string {
	if rel, err := filepath.Rel(base, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Record adds a package to a scope's settings, or changes its entry to another version.
func (m *Manager) Record(text string, scope config.Scope) error {
	root, source, err := m.locate(text, scope)
	if err != nil {
		return err
	}
	text = spelling(source, text, root)
	return m.editList(scope, "packages", func(list []json.RawMessage) (_ []json.RawMessage, err error) {
		switch i := slices.IndexFunc(list, entryOf(source, root)); {
		case i < 0:
			list = append(list, jsonx.Must(text))
		case list[i][0] == '"':
			list[i] = jsonx.Must(text)
		default:
			list[i], err = withMember(list[i], "source", text)
		}
		return list, err
	})
}

// Forget takes a package out of a scope's settings, if it is there.
func (m *Manager) Forget(text string, scope config.Scope) error {
	root, source, err := m.locate(text, scope)
	if err != nil {
		return err
	}
	return m.removeEntry(scope, root, source)
}

func (m *Manager) removeEntry(scope config.Scope, root string, source pkgsource.Source) error {
	return m.editList(scope, "packages", func(list []json.RawMessage) ([]json.RawMessage, error) {
		return slices.DeleteFunc(list, entryOf(source, root)), nil
	})
}

// withMember sets one member of an entry, and keeps the others in their order.
func withMember(entry json.RawMessage, key string, value any) (json.RawMessage, error) {
	if entry[0] == '"' {
		entry = jsonx.Must(map[string]json.RawMessage{"source": entry})
	}
	doc, err := jsonfile.Parse("packages", string(entry))
	if err != nil {
		return nil, err
	}
	err = doc.Set([]string{key}, value)
	return doc.JSON(), err
}
