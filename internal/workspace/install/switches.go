package install

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/pkgsource"
	"github.com/tau/tau/internal/workspace/resource"
)

// Switches turn single resources on and off.
type Switches struct {
	*Manager
	Builtins []resource.Builtin
}

// List returns the resources as a scope leaves them: the user's alone, or with the project's on top.
func (s Switches) List(scope config.Scope) ([]resource.Entry, []resource.Diagnostic) {
	entries, problems := resource.Find(resource.Options{
		Cwd: s.Cwd, AgentDir: s.AgentDir, Settings: s.Settings, Builtins: s.Builtins, NoProject: scope == config.User,
	})
	slices.SortStableFunc(entries, func(a, b resource.Entry) int {
		return slices.Index(resource.Kinds(), a.Kind) - slices.Index(resource.Kinds(), b.Kind)
	})
	return entries, problems
}

// Set turns a resource from [Switches.List] on or off in a scope's
// settings. A project may override the user's resources, but not the reverse.
func (s Switches) Set(entry resource.Entry, scope config.Scope, enabled bool) error {
	root, err := s.root(scope)
	if err != nil {
		return err
	}
	if entry.Scope == resource.ScopeProject && scope == config.User {
		return fmt.Errorf("%s belongs to the project, so only its settings can switch it", entry.Path)
	}
	if entry.Origin == resource.OriginPackage {
		return s.switchInPackage(entry, scope, root, enabled)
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
	return s.editList(scope, string(entry.Kind), func(list []json.RawMessage) ([]json.RawMessage, error) {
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

func (s Switches) switchInPackage(entry resource.Entry, scope config.Scope, root string, enabled bool) error {
	owner := root
	if entry.Scope == resource.ScopeUser {
		owner = s.AgentDir
	}
	source, err := pkgsource.Parse(entry.Source, owner)
	if err != nil {
		return err
	}
	return s.editList(scope, "packages", func(list []json.RawMessage) ([]json.RawMessage, error) {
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
