package theme

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/base/jsonx"
)

// SystemName is the name of the [System] theme.
const SystemName = "system"

var (
	//go:embed dark.json
	darkJSON []byte
	//go:embed light.json
	lightJSON []byte
)

// Load reads a theme's file.
func Load(path string, terminal Terminal) (*Theme, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	var f file
	if err := jsonfile.Read(path, &f); err != nil {
		return nil, err
	}
	t, err := f.theme(terminal)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	t.Path = path
	return t, nil
}

// Info names a theme that can be chosen. Built-in themes have no path.
type Info struct{ Name, Path string }

// Library is the themes that can be chosen. The zero value holds the built-in ones.
type Library struct{ files []Info }

// Scan returns a library with the themes in the files, and what is wrong with
// those that it left out. Of two with one name the first wins, and a file wins over "dark" and "light".
func Scan(paths []string) (Library, []error) {
	var library Library
	var problems []error
	for _, path := range paths {
		t, err := Load(path, Terminal{})
		if err != nil {
			problems = append(problems, err)
		} else if earlier := library.path(t.Name); earlier != "" {
			problems = append(problems, fmt.Errorf("%s: the theme %q is already defined in %s", path, t.Name, earlier))
		} else {
			library.files = append(library.files, Info{t.Name, path})
		}
	}
	return library, problems
}

func (l Library) path(name string) string {
	if i := slices.IndexFunc(l.files, func(info Info) bool { return info.Name == name }); i >= 0 {
		return l.files[i].Path
	}
	return ""
}

// List returns the built-in themes, then the others.
func (l Library) List() []Info {
	var all []Info
	for _, name := range []string{SystemName, string(Dark), string(Light)} {
		if l.path(name) == "" {
			all = append(all, Info{Name: name})
		}
	}
	return append(all, l.files...)
}

// ErrNotFound says that no theme has a name.
var ErrNotFound = errors.New("no such theme")

// Get returns the theme that a setting selects: a name, or "LIGHT/DARK" for
// one of two by the terminal's appearance. It reads the theme's file afresh.
func (l Library) Get(setting string, terminal Terminal) (*Theme, error) {
	name := setting
	if light, dark, isPair := strings.Cut(setting, "/"); isPair {
		name = dark
		if terminal.Appearance() == Light {
			name = light
		}
	}
	name = strings.TrimSpace(name)
	if path := l.path(name); path != "" {
		return Load(path, terminal)
	}
	switch name {
	case "", SystemName:
		return System(terminal), nil
	case string(Dark):
		return builtIn(darkJSON, terminal)
	case string(Light):
		return builtIn(lightJSON, terminal)
	}
	return nil, fmt.Errorf("%w: %q", ErrNotFound, name)
}

func builtIn(data []byte, terminal Terminal) (*Theme, error) {
	var f file
	if err := jsonx.Unmarshal(data, &f); err != nil {
		return nil, err
	}
	return f.theme(terminal)
}
