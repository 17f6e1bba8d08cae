package install

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tau/tau/internal/base/atomicfile"
	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/pkgsource"
)

// manifest is the part of package.json that concerns installing.
type manifest struct {
	Version              string         `json:"version"`
	Dependencies         map[string]any `json:"dependencies"`
	OptionalDependencies map[string]any `json:"optionalDependencies"`
	Workspaces           any            `json:"workspaces"`
	Scripts              map[string]any `json:"scripts"`
}

// readManifest returns what it can. Loading the package reports a broken file.
func readManifest(dir string) (m manifest) {
	_ = jsonfile.Read(filepath.Join(dir, "package.json"), &m)
	return m
}

// needsNPM reports whether npm has work to do. Other git packages install on a machine without Node.
func (m manifest) needsNPM() bool {
	return len(m.Dependencies)+len(m.OptionalDependencies) > 0 || m.Workspaces != nil ||
		m.Scripts["preinstall"] != nil || m.Scripts["install"] != nil || m.Scripts["postinstall"] != nil
}

// A dialect is the options of one package manager. Peers are never installed:
// they are the packages that Tau itself provides.
type dialect struct {
	folder     string // precedes the folder to work in
	production string
	install    []string
}

// npm returns the user's package manager, which may be wrapped, as in "mise exec -- pnpm".
func (m *Manager) npm() ([]string, dialect) {
	command := slices.Clone(m.Settings.Get().NPMCommand)
	if len(command) == 0 || command[0] == "" {
		command = []string{"npm"}
	}
	command[0] = config.ExpandHome(command[0])
	for _, word := range command {
		switch name := filepath.Base(word); strings.TrimSuffix(name, filepath.Ext(name)) {
		case "pnpm":
			return command, dialect{"--prefix", "--prod", []string{
				"--config.auto-install-peers=false", "--config.strict-peer-dependencies=false", "--config.strict-dep-builds=false",
			}}
		case "bun":
			return command, dialect{"--cwd", "--omit=dev", []string{"--omit=peer"}}
		}
	}
	return command, dialect{"--prefix", "--omit=dev", []string{"--legacy-peer-deps", "--no-audit", "--no-fund"}}
}

// npmSpec is never a bare name, which would stay within the range that npm saved the first time.
func npmSpec(source pkgsource.Source) string {
	return source.Name + "@" + cmp.Or(source.Version, "latest")
}

// isNewest reports whether the registry is known to have nothing newer for an
// installed npm package. Asking is far quicker than the copy that a change takes.
func (m *Manager) isNewest(ctx context.Context, root string, source pkgsource.Source) bool {
	if source.Kind != pkgsource.NPM || !isInstalled(root, source) {
		return false
	}
	var answer strings.Builder
	command, _ := m.npm()
	if m.run(ctx, guard(root, source).path, &answer, append(command, "view", npmSpec(source), "version", "--json")...) != nil {
		return false
	}
	// It is one version in quotes, or a list with the newest last.
	return strings.HasSuffix(strings.TrimRight(answer.String(), "] \r\n"), strconv.Quote(readManifest(source.Dir(root)).Version))
}

func (m *Manager) npmAdd(ctx context.Context, dir *guarded, source pkgsource.Source) error {
	if err := dir.save(); err != nil {
		return err
	}
	// Without this file, npm would install into a project further up.
	if file := filepath.Join(dir.path, "package.json"); !fspath.Exists(file) {
		if err := atomicfile.Write(file, []byte("{\n  \"name\": \"pi-extensions\",\n  \"private\": true\n}\n"), 0o666); err != nil {
			return err
		}
	}
	command, options := m.npm()
	if err := m.run(ctx, dir.path, nil, slices.Concat(command, []string{"install", npmSpec(source), options.folder, dir.path}, options.install)...); err != nil {
		return err
	}
	if installed := source.Dir(filepath.Dir(dir.path)); !fspath.Exists(installed) {
		return fmt.Errorf("%s reported success, but there is no %s", command[0], installed)
	}
	return nil
}

func (m *Manager) npmRemove(ctx context.Context, dir *guarded, source pkgsource.Source) error {
	if err := dir.save(); err != nil {
		return err
	}
	command, options := m.npm()
	return m.run(ctx, dir.path, nil, slices.Concat(command, []string{"uninstall", source.Name, options.folder, dir.path}, options.install)...)
}

// installDependencies installs what a checkout needs to run.
func (m *Manager) installDependencies(ctx context.Context, dir string) error {
	if !readManifest(dir).needsNPM() {
		return nil
	}
	command, options := m.npm()
	return m.run(ctx, dir, nil, slices.Concat(command, []string{"install", options.production}, options.install)...)
}
