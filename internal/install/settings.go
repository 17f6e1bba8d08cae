package install

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/config"
	"github.com/tau/tau/internal/jsonfile"
	"github.com/tau/tau/internal/jsonx"
	"github.com/tau/tau/internal/pkgsource"
	"github.com/tau/tau/internal/resource"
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

func (m *Manager) addEntry(scope config.Scope, root string, source pkgsource.Source, text string) error {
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

// SetEnabled turns a resource from [resource.Find] on or off in a scope's
// settings. A project may override the user's resources, but not the reverse.
func (m *Manager) SetEnabled(entry resource.Entry, scope config.Scope, enabled bool) error {
	root, err := m.root(scope)
	if err != nil {
		return err
	}
	if entry.Scope == resource.ScopeProject && scope == config.User {
		return fmt.Errorf("%s belongs to the project, so only its settings can switch it", entry.Path)
	}
	if entry.Origin == resource.OriginPackage {
		return m.switchInPackage(entry, scope, root, enabled)
	}
	_, builtin := entry.Builtin()
	// A project must list a file of the user's before it can switch it.
	foreign := !builtin && entry.Scope == resource.ScopeUser && scope == config.Project
	base, name := root, entry.Path
	if entry.BaseDir != "" {
		base = entry.BaseDir
	}
	if !builtin && !foreign {
		name = relative(base, entry.Path)
	}
	return m.editList(scope, string(entry.Kind), func(list []json.RawMessage) ([]json.RawMessage, error) {
		list = slices.DeleteFunc(list, func(element json.RawMessage) bool {
			var text string
			return jsonx.Unmarshal(element, &text) == nil && resource.Switches(text, base, entry.Path)
		})
		if plain := jsonx.Must(name); foreign && !slices.ContainsFunc(list, func(e json.RawMessage) bool { return string(e) == string(plain) }) {
			list = append(list, plain)
		}
		return append(list, jsonx.Must(signed(name, enabled))), nil
	})
}

func signed(name string, enabled bool) string {
	if enabled {
		return "+" + name
	}
	return "-" + name
}

func (m *Manager) switchInPackage(entry resource.Entry, scope config.Scope, root string, enabled bool) error {
	owner := root
	if entry.Scope == resource.ScopeUser {
		owner = m.AgentDir
	}
	source, err := pkgsource.Parse(entry.Source, owner)
	if err != nil {
		return err
	}
	return m.editList(scope, "packages", func(list []json.RawMessage) ([]json.RawMessage, error) {
		i := slices.IndexFunc(list, entryOf(source, root))
		if i < 0 {
			// The project adjusts the user's package, without a copy of its own.
			i, list = len(list), append(list, jsonx.Must(config.Package{Source: spelling(source, entry.Source, root), Autoload: new(false)}))
		}
		var p config.Package
		err := jsonx.Unmarshal(list[i], &p)
		if err != nil {
			return nil, err
		}
		filter := resource.FilterOf(p, entry.Kind)
		if filter != nil && len(filter) == 0 && (p.Autoload == nil || *p.Autoload) {
			filter = []string{"!**"} // an empty list means none, but one of +paths alone means all
		}
		filter = slices.DeleteFunc(filter, func(text string) bool { return resource.Switches(text, entry.BaseDir, entry.Path) })
		list[i], err = withMember(list[i], string(entry.Kind), append(filter, signed(relative(entry.BaseDir, entry.Path), enabled)))
		return list, err
	})
}
