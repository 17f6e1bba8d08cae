// Package install installs, updates and removes packages with the user's npm
// and git, and records in the settings which resources load.
//
// An operation that fails or is aborted leaves the files and settings as they were.
package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/pkgsource"
	"github.com/tau/tau/internal/workspace/resource"
)

// A Manager works on the packages of one user and project.
type Manager struct {
	Cwd, AgentDir string
	Settings      *config.Store
	// Env, if set, is the environment of npm and git, and says whether Tau is offline.
	Env *environ.Env
	// Progress, if set, gets a line for each step.
	Progress io.Writer
	// Terminal lets npm and git write to Progress and ask for passwords.
	// Otherwise their output shows only in errors, and they cannot ask.
	Terminal bool
}

func (m *Manager) say(format string, args ...any) {
	if m.Progress != nil {
		fmt.Fprintf(m.Progress, format+"\n", args...)
	}
}

// root returns the folder of a scope's settings and packages.
func (m *Manager) root(scope config.Scope) (string, error) {
	switch {
	case scope == config.User:
		return m.AgentDir, nil
	case !m.Settings.Trusted():
		return "", config.ErrUntrusted
	}
	return config.ProjectDir(m.Cwd), nil
}

// Package is a configured package and its state on disk.
type Package struct {
	Source   string `json:"source"`
	Scope    string `json:"scope"`
	Filtered bool   `json:"filtered"`
	// Path is empty if the package is missing.
	Path string `json:"installedPath,omitempty"`
	// Version is that of an npm package.
	Version string `json:"version,omitempty"`
}

// List returns the configured packages, the project's first, and what is wrong with the other entries.
func (m *Manager) List() ([]Package, []resource.Diagnostic) {
	entries, problems := m.configured()
	var packages []Package
	for _, entry := range entries {
		p := Package{Source: entry.Source, Scope: entry.Scope, Filtered: entry.Filtered()}
		// An entry that only adjusts the user's package has no files of its own.
		if i := slices.IndexFunc(entries, func(e resource.Package) bool { return e.Overrides != nil && e.Parsed.Same(entry.Parsed) }); i >= 0 {
			entry = entries[i]
		}
		if fspath.Exists(entry.Dir()) {
			p.Path = entry.Dir()
		}
		if entry.Parsed.Kind == pkgsource.NPM {
			p.Version = readManifest(entry.Dir()).Version
		}
		packages = append(packages, p)
	}
	return packages, problems
}

func (m *Manager) configured() ([]resource.Package, []resource.Diagnostic) {
	return resource.Packages(resource.Options{Cwd: m.Cwd, AgentDir: m.AgentDir, Settings: m.Settings})
}

// Install fetches a package and adds it to a scope's settings. An entry for
// another version of it is changed, and keeps its filters.
func (m *Manager) Install(ctx context.Context, text string, scope config.Scope) error {
	return m.install(ctx, text, scope, func() error { return m.Record(text, scope) })
}

// Fetch is Install without the change to the settings.
func (m *Manager) Fetch(ctx context.Context, text string, scope config.Scope) error {
	return m.install(ctx, text, scope, func() error { return nil })
}

// locate returns the folder of a scope, and the source that the user typed as text.
func (m *Manager) locate(text string, scope config.Scope) (root string, source pkgsource.Source, err error) {
	if root, err = m.root(scope); err == nil {
		source, err = pkgsource.Parse(text, m.Cwd)
	}
	return root, source, err
}

func (m *Manager) install(ctx context.Context, text string, scope config.Scope, record func() error) error {
	root, source, err := m.locate(text, scope)
	if err != nil {
		return err
	}
	m.say("Installing %s", text)
	if source.Kind != pkgsource.Local {
		err = m.fetch(ctx, root, source, record)
	} else if _, err = os.Stat(source.Name); err == nil {
		err = record()
	} else if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no %s; a package from elsewhere is written npm:NAME or git:HOST/USER/REPO", source.Name)
	}
	if err != nil {
		return fmt.Errorf("cannot install %s: %w", text, err)
	}
	m.say("Installed %s", text)
	return nil
}

// refresh is fetch for a package that may be up to date.
func (m *Manager) refresh(ctx context.Context, root string, source pkgsource.Source) error {
	if m.isNewest(ctx, root, source) {
		return nil
	}
	return m.fetch(ctx, root, source, nil)
}

// fetch brings an npm or git package to the newest version that its source
// allows. If that or the final step fails, it is undone.
func (m *Manager) fetch(ctx context.Context, root string, source pkgsource.Source, final func() error) error {
	return change(ctx, root, source, func(dir *guarded) error {
		var err error
		if source.Kind == pkgsource.NPM {
			err = m.npmAdd(ctx, dir, source)
		} else {
			err = m.gitSync(ctx, dir, source)
		}
		if err != nil || final == nil {
			return err
		}
		return final()
	})
}

// Remove takes a package out of a scope's settings, and deletes its files unless it is local.
func (m *Manager) Remove(ctx context.Context, text string, scope config.Scope) error {
	root, err := m.root(scope)
	if err != nil {
		return err
	}
	entries, err := m.matching(text)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(entries, func(entry resource.Package) bool { return entry.Root == root })
	if i < 0 {
		return fmt.Errorf("%s is in the %s's settings, not in %s", text, entries[0].Scope, m.Settings.Path(scope))
	}
	source := entries[i].Parsed
	if err := m.delete(ctx, root, source, func() error { return m.removeEntry(scope, root, source) }); err != nil {
		return fmt.Errorf("cannot remove %s: %w", text, err)
	}
	m.say("Removed %s", text)
	return nil
}

// Delete is Remove without the change to the settings.
func (m *Manager) Delete(ctx context.Context, text string, scope config.Scope) error {
	root, source, err := m.locate(text, scope)
	if err != nil {
		return err
	}
	return m.delete(ctx, root, source, func() error { return nil })
}

// delete removes a package's files. If that or the final step fails, it is undone.
func (m *Manager) delete(ctx context.Context, root string, source pkgsource.Source, final func() error) error {
	if source.Kind == pkgsource.Local || !fspath.Exists(source.Dir(root)) {
		return final()
	}
	return change(ctx, root, source, func(dir *guarded) (err error) {
		if source.Kind == pkgsource.NPM {
			err = m.npmRemove(ctx, dir, source)
		} else {
			err = dir.remove()
		}
		if err != nil {
			return err
		}
		return final()
	})
}

// Path returns where a scope has a package installed, or "".
func (m *Manager) Path(text string, scope config.Scope) string {
	root, err := m.root(scope)
	source, parseErr := pkgsource.Parse(text, root)
	if err != nil || parseErr != nil || !fspath.Exists(source.Dir(root)) {
		return ""
	}
	return source.Dir(root)
}

// matching returns the entries that the user means: by a source of any
// version, by the text in the settings, or by the bare name.
func (m *Manager) matching(text string) ([]resource.Package, error) {
	source, err := pkgsource.Parse(text, m.Cwd)
	if err != nil {
		return nil, err
	}
	all, _ := m.configured()
	for _, means := range []func(resource.Package) bool{
		func(entry resource.Package) bool { return entry.Parsed.Same(source) },
		func(entry resource.Package) bool { return entry.Source == text || entry.Parsed.Name == text },
	} {
		if found := slices.DeleteFunc(slices.Clone(all), func(entry resource.Package) bool { return !means(entry) }); len(found) > 0 {
			return found, nil
		}
	}
	return nil, fmt.Errorf("no package in the settings matches %s; `tau list` shows them", text)
}

// Update brings one package, or all if text is empty, to the newest version
// that its source allows. One that fails does not hold up the others.
func (m *Manager) Update(ctx context.Context, text string) error {
	entries, _ := m.configured()
	if text != "" {
		var err error
		if entries, err = m.matching(text); err != nil {
			return err
		}
	}
	entries = slices.DeleteFunc(entries, func(entry resource.Package) bool {
		return entry.Parsed.Kind == pkgsource.Local || entry.Shadowed
	})
	if len(entries) == 0 {
		m.say("No npm or git packages to update")
	}
	var failures []error
	for _, entry := range entries {
		if err := m.update(ctx, entry); err != nil {
			failures = append(failures, fmt.Errorf("cannot update %s: %w", entry.Source, err))
		}
		if ctx.Err() != nil {
			break
		}
	}
	return errors.Join(failures...)
}

func (m *Manager) update(ctx context.Context, entry resource.Package) error {
	source, before := entry.Parsed, m.version(ctx, entry.Root, entry.Parsed)
	if source.ExactVersion() != "" && isInstalled(entry.Root, source) {
		m.say("%s is pinned", entry.Source)
		return nil
	}
	m.say("Updating %s", entry.Source)
	if err := m.refresh(ctx, entry.Root, source); err != nil {
		return err
	}
	switch after := m.version(ctx, entry.Root, source); before {
	case after:
		m.say("%s is up to date (%s)", entry.Source, after)
	case "":
		m.say("Installed %s (%s)", entry.Source, after)
	default:
		m.say("Updated %s (%s -> %s)", entry.Source, before, after)
	}
	return nil
}

// version returns the installed version or commit, or "".
func (m *Manager) version(ctx context.Context, root string, source pkgsource.Source) string {
	if source.Kind == pkgsource.NPM {
		return readManifest(source.Dir(root)).Version
	}
	commit, _ := repository{m, source.Dir(root)}.output(ctx, "rev-parse", "--short", "HEAD")
	return commit
}

// isInstalled reports whether a package is whole, and of the exact version that its source may name.
func isInstalled(root string, source pkgsource.Source) bool {
	dir := source.Dir(root)
	if interrupted(root, source) {
		return false
	}
	if source.Kind == pkgsource.Git {
		return fspath.Exists(filepath.Join(dir, ".git"))
	}
	pinned := source.ExactVersion()
	return fspath.Exists(dir) && (pinned == "" || pinned == readManifest(dir).Version)
}
