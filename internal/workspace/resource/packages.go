package resource

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/jsonfile"
	"github.com/tau/tau/internal/base/textfile"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/pkgsource"
)

const manifestFile = "package.json"

// manifest is the "pi" member of package.json.
type manifest struct {
	Extensions []string `json:"extensions"`
	Skills     []string `json:"skills"`
	Prompts    []string `json:"prompts"`
	Themes     []string `json:"themes"`
}

// A pack is a package on disk: a folder, or the one file of an extension.
type pack struct {
	*finder
	path     string
	isFile   bool
	manifest *manifest
	main     string // as package.json has it
	// local marks a package that the user named by its path.
	local bool
}

func (f *finder) openPackage(path string) (pack, error) {
	p := pack{finder: f, path: path}
	info, err := os.Stat(path)
	if err != nil {
		return p, err
	}
	if p.isFile = !info.IsDir(); p.isFile {
		return p, nil
	}
	var file struct {
		Pi   *manifest `json:"pi"`
		Main any       `json:"main"` // some packages have false
	}
	name := filepath.Join(path, manifestFile)
	if err := jsonfile.Read(name, &file); err != nil {
		f.diagnostics.lose(true, "", "%v", err)
	} else if text, err := textfile.Read(name); err == nil && strings.TrimSpace(text) == "" {
		f.diagnostics.lose(true, name, "the file is empty, so what the package lists is not known; delete it, or write {} in it")
	}
	p.manifest = file.Pi
	p.main, _ = file.Main.(string)
	return p, nil
}

// files returns the package's resources of a kind.
func (p pack) files(kind Kind) []string {
	scan := scanner{finder: p.finder, kind: kind}
	switch {
	case p.manifest != nil:
		return p.declared(kind, pick(kind, p.manifest.Extensions, p.manifest.Skills, p.manifest.Prompts, p.manifest.Themes))
	case p.isFile && kind == Extensions:
		return []string{p.path}
	case p.isFile:
		return nil
	case slices.ContainsFunc(Kinds(), func(k Kind) bool { return fspath.IsDir(filepath.Join(p.path, string(k))) }):
		return scan.root(filepath.Join(p.path, string(kind)))
	}
	// With none of the usual folders, the package is itself an extension or a skill.
	entries, _ := os.ReadDir(p.path)
	files, found := scan.ownFiles(p.path, entries)
	if !found && kind == Extensions && p.local && p.main != "" {
		return p.mainFile() // In a package from npm or git, main is more likely to be a library's.
	}
	return files
}

// mainFile returns the file that main stands for. As on Node, its ending may be left out, or it may be a folder.
func (p pack) mainFile() []string {
	main := filepath.Join(p.path, p.main)
	for _, path := range []string{main, main + ".js", main + ".ts", filepath.Join(main, "index.js"), filepath.Join(main, "index.ts")} {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return []string{path}
		}
	}
	p.diagnostics.lose(true, filepath.Join(p.path, manifestFile), "its main, %s, does not exist", p.main)
	return nil
}

// declared returns the files that a list in the manifest stands for.
func (p pack) declared(kind Kind, list []string) []string {
	p.declaring = append(p.declaring, p.path)
	defer func() { p.declaring = p.declaring[:len(p.declaring)-1] }()

	entries, filter := splitList(p.path, list)
	var files []string
	for _, entry := range entries {
		found, err := p.expand(kind, p.path, entry)
		// Published manifests often name a folder for skills or prompts that was never made.
		if err != nil && kind == Extensions {
			p.diagnostics.lose(true, filepath.Join(p.path, manifestFile), "lists %s: %v", entry, cause(err))
		}
		files = append(files, found...)
	}
	return slices.DeleteFunc(files, func(path string) bool { return !filter.allows(path, true) })
}

// A Package is an entry of the packages setting.
type Package struct {
	config.Package
	Parsed pkgsource.Source
	// Scope is [ScopeUser] or [ScopeProject].
	Scope string
	// Root is the folder of the scope's settings, under which npm and git packages are installed.
	Root string
	// Overrides is the project's entry with autoload off that adjusts this one, if any.
	Overrides *config.Package
	// Shadowed marks an entry that does not load, because another stands for the same package.
	Shadowed bool
}

// Dir returns where the package is, or would be once installed.
func (p Package) Dir() string { return p.Parsed.Dir(p.Root) }

// Filtered reports whether the entry narrows what its package loads.
func (p Package) Filtered() bool {
	return p.Extensions != nil || p.Skills != nil || p.Prompts != nil || p.Themes != nil
}

func isDelta(entry config.Package) bool { return entry.Autoload != nil && !*entry.Autoload }

// Packages lists the entries of the settings, the project's first.
func Packages(opts Options) ([]Package, []Diagnostic) {
	var problems diagnostics
	packages := configured(opts.scopes(), &problems)
	return packages, problems
}

func configured(scopes []scope, problems *diagnostics) []Package {
	var packages []Package
	for _, scope := range scopes {
		for _, entry := range scope.settings.Packages {
			source, err := pkgsource.Parse(entry.Source, scope.dir)
			if err != nil {
				problems.lose(true, filepath.Join(scope.dir, "settings.json"), "%v", err)
				continue
			}
			p := Package{Package: entry, Parsed: source, Scope: scope.name, Root: scope.dir}
			if i := slices.IndexFunc(packages, func(other Package) bool { return !other.Shadowed && other.Parsed.Same(source) }); i >= 0 {
				if earlier := &packages[i]; earlier.Scope != p.Scope && isDelta(earlier.Package) {
					delta := earlier.Package
					earlier.Shadowed, p.Overrides = true, &delta
				} else {
					p.Shadowed = true
				}
			}
			packages = append(packages, p)
		}
	}
	return packages
}

func (f *finder) addPackages(scopes []scope, kinds []Kind) {
	for _, entry := range configured(scopes, &f.diagnostics) {
		if entry.Shadowed {
			continue
		}
		p, err := f.openPackage(entry.Dir())
		if err != nil {
			f.diagnostics.lose(entry.Extensions == nil || len(entry.Extensions) > 0, entry.Source, "the package is not loaded: %s: %v", entry.Dir(), cause(err))
			continue
		}
		p.local = entry.Parsed.Kind == pkgsource.Local
		from := SourceInfo{Source: entry.Source, Scope: entry.Scope, Origin: OriginPackage, BaseDir: p.path}
		if p.isFile {
			from.BaseDir = filepath.Dir(p.path)
		}
		for _, kind := range kinds {
			for _, path := range p.files(kind) {
				enabled := selects(entry.Package, kind, from.BaseDir, path, !isDelta(entry.Package))
				if entry.Overrides != nil {
					enabled = selects(*entry.Overrides, kind, from.BaseDir, path, enabled)
				}
				f.add(kind, path, from, enabled)
			}
		}
	}
}

// FilterOf returns an entry's filter for a kind.
func FilterOf(entry config.Package, kind Kind) []string {
	return pick(kind, entry.Extensions, entry.Skills, entry.Prompts, entry.Themes)
}

// selects applies an entry's filter to a file that is otherwise on or off.
func selects(entry config.Package, kind Kind, base, path string, otherwise bool) bool {
	list := FilterOf(entry, kind)
	globs, filter := splitList(base, list)
	switch {
	case isDelta(entry):
		otherwise = otherwise || filter.matches(globs, path)
	case len(globs) > 0:
		otherwise = filter.matches(globs, path)
	case list != nil && len(list) == 0:
		return false
	}
	return filter.allows(path, otherwise)
}
