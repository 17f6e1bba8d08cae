// Package pin records what shapes an agent's behaviour in a file that a team
// can commit, and names what has drifted from it.
package pin

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/atomicfile"
	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/internal/workspace/config"
)

// format is the version of the file's layout and of how its hashes are made.
const format = 1

// Lock is the content of .pi/tau.lock. Each map holds hashes, or short values, by name.
type Lock struct {
	Format     int               `json:"format"`
	Tau        string            `json:"tau"`
	Model      map[string]string `json:"model"`
	Prompt     map[string]string `json:"prompt"`
	Tools      map[string]string `json:"tools"`
	Skills     map[string]string `json:"skills"`
	Templates  map[string]string `json:"templates"`
	Extensions map[string]string `json:"extensions"`
	Packages   map[string]string `json:"packages"`
}

// Path returns where the lock of the project in dir is.
func Path(dir string) string { return filepath.Join(config.ProjectDir(dir), "tau.lock") }

// Read returns the lock of the project in dir. Without one, the error matches [fs.ErrNotExist].
func Read(dir string) (*Lock, error) {
	if _, err := os.Stat(Path(dir)); err != nil {
		return nil, err
	}
	lock := new(Lock)
	if err := jsonfile.Read(Path(dir), lock); err != nil {
		return nil, err
	}
	if lock.Format != format {
		return nil, fmt.Errorf("%s has format %d, and this Tau reads format %d", Path(dir), lock.Format, format)
	}
	return lock, nil
}

// Write saves the lock of the project in dir.
func (l *Lock) Write(dir string) error {
	data, err := jsonx.MarshalIndent(l)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(config.ProjectDir(dir), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(Path(dir), append(data, '\n'), 0o644)
}

// Drift names what differs in today, an item each, such as "skill deploy changed".
func (l *Lock) Drift(today *Lock) []string {
	var drift []string
	if l.Tau != today.Tau {
		drift = append(drift, fmt.Sprintf("Tau changed from %s to %s", l.Tau, today.Tau))
	}
	return slices.Concat(drift,
		differences("model", l.Model, today.Model),
		differences("prompt", l.Prompt, today.Prompt),
		differences("tool", l.Tools, today.Tools),
		differences("skill", l.Skills, today.Skills),
		differences("template", l.Templates, today.Templates),
		differences("extension", l.Extensions, today.Extensions),
		differences("package", l.Packages, today.Packages),
	)
}

func differences(kind string, locked, today map[string]string) []string {
	names := maps.Clone(today)
	maps.Copy(names, locked)
	var found []string
	for _, name := range slices.Sorted(maps.Keys(names)) {
		was, had := locked[name]
		is, has := today[name]
		switch subject := kind + " " + name; {
		case !had:
			found = append(found, subject+" was added")
		case !has:
			found = append(found, subject+" was removed")
		case was != is && strings.HasPrefix(is, hashPrefix):
			found = append(found, subject+" changed")
		case was != is:
			found = append(found, fmt.Sprintf("%s changed from %s to %s", subject, was, is))
		}
	}
	return found
}

// Warning says in one line how a session's set-up has drifted from the project's lock. It is empty if nothing has.
func Warning(s *harness.Session, space *workspace.Workspace) string {
	lock, err := Read(s.Dir())
	if errors.Is(err, fs.ErrNotExist) {
		return ""
	} else if err != nil {
		return err.Error()
	}
	drift := lock.Drift(Of(s, space))
	if len(drift) == 0 {
		return ""
	}
	const shown = 3
	if len(drift) > shown {
		drift = append(drift[:shown], fmt.Sprintf("%d more", len(drift)-shown))
	}
	return "The set-up has drifted from .pi/tau.lock: " + strings.Join(drift, ", ") + ". See tau lock --check."
}
