package resource

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/fspath"
	"github.com/tau/tau/internal/base/typo"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/pkgsource"
)

// An Entry is a resource that was found, and whether the settings let it load.
type Entry struct {
	SourceInfo
	Kind    Kind `json:"kind"`
	Enabled bool `json:"enabled"`

	named bool // the user gave this very file
}

// Name returns a short name for people to read. It need not be unique.
func (e Entry) Name() string {
	if name, ok := e.Builtin(); ok {
		return name
	}
	if paths := aliases(e.Path); len(paths) > 1 {
		if e.Origin == OriginPackage && filepath.Dir(paths[1]) == e.BaseDir && slices.Contains([]string{"src", "dist", "lib", "build", "bundle"}, filepath.Base(paths[1])) {
			return filepath.Base(e.BaseDir)
		}
		return filepath.Base(paths[1])
	}
	return stem(e.Path)
}

// Find lists the resources that [Load] considers, disabled ones too, without reading them.
func Find(opts Options) ([]Entry, []Diagnostic) {
	f := newFinder(opts)
	f.findAll()
	return f.entries, f.diagnostics
}

// A scope is the user's or the project's share of the configuration.
type scope struct {
	name     string
	dir      string // where its relative paths start
	settings *config.Settings
}

func (s scope) list(kind Kind) []string {
	return pick(kind, s.settings.Extensions, s.settings.Skills, s.settings.Prompts, s.settings.Themes)
}

// scopes returns those that count, the one with precedence first.
func (o *Options) scopes() []scope {
	user := scope{ScopeUser, o.AgentDir, o.Settings.Scoped(config.User)}
	if o.NoProject || !o.Settings.Trusted() {
		return []scope{user}
	}
	return []scope{{ScopeProject, config.ProjectDir(o.Cwd), o.Settings.Scoped(config.Project)}, user}
}

// A finder collects entries. The first mention of a file decides about it.
type finder struct {
	opts        Options
	entries     []Entry
	seen        map[entryKey]bool
	diagnostics diagnostics
	// declaring holds the packages whose manifests are being followed: one may list its own folder.
	declaring []string
}

type entryKey struct {
	kind Kind
	file string
}

func newFinder(opts Options) *finder { return &finder{opts: opts, seen: map[entryKey]bool{}} }

func (f *finder) add(kind Kind, path string, from SourceInfo, enabled bool) {
	key := entryKey{kind, fspath.Real(path)}
	if from.Path = path; !f.seen[key] {
		f.seen[key] = true
		f.entries = append(f.entries, Entry{SourceInfo: from, Kind: kind, Enabled: enabled})
	}
}

func (f *finder) findAll() {
	for _, source := range f.opts.Extensions.Paths {
		f.addTrial(source)
	}
	scopes := f.opts.scopes()
	kinds := slices.DeleteFunc(Kinds(), func(kind Kind) bool { return f.opts.flags(kind).Only })
	for _, scope := range scopes {
		for _, kind := range kinds {
			f.addListed(scope, kind)
			f.addStandard(scope, kind)
		}
	}
	if len(kinds) > 0 {
		f.addPackages(scopes, kinds)
	}
	if !f.opts.Extensions.Only {
		f.addBuiltins(scopes)
	}
	for _, kind := range []Kind{Skills, Prompts, Themes} {
		f.addNamed(kind, f.opts.flags(kind).Paths, SourceInfo{Source: "local", Scope: ScopeTemporary, Origin: OriginTopLevel})
	}
}

// addTrial adds what one -e names.
func (f *finder) addTrial(text string) {
	if name, ok := strings.CutPrefix(text, BuiltinPrefix); ok {
		if names := f.builtinNames(); slices.Contains(names, name) {
			f.add(Extensions, text, SourceInfo{Source: "builtin", Scope: ScopeTemporary, Origin: OriginTopLevel}, true)
		} else {
			f.diagnostics.add(Error, text, "no such bundled extension; there are: %s", strings.Join(names, ", "))
		}
		return
	}
	source, err := pkgsource.Parse(text, f.opts.Cwd)
	if err != nil {
		f.diagnostics.add(Error, "", "%v", err)
		return
	}
	p, err := f.openPackage(source.Dir(source.TrialRoot()))
	if err != nil {
		f.diagnostics.add(Error, text, "cannot load the extension: %v", cause(err))
		return
	}
	p.local = source.Kind == pkgsource.Local
	found := 0
	for _, kind := range Kinds() {
		for _, path := range p.files(kind) {
			f.add(kind, path, SourceInfo{Source: "cli", Scope: ScopeTemporary, Origin: OriginTopLevel}, true)
			found++
		}
	}
	if found == 0 {
		f.diagnostics.add(Error, text, "holds no extension, skill, prompt or theme")
	}
}

// addListed adds the paths that a scope's settings list.
func (f *finder) addListed(scope scope, kind Kind) {
	paths, filter := splitList(scope.dir, scope.list(kind))
	for _, listed := range paths {
		if strings.HasPrefix(listed, BuiltinPrefix) {
			continue
		}
		files, err := f.expand(kind, scope.dir, listed)
		if err != nil {
			f.diagnostics.lose(kind == Extensions, config.ResolvePath(scope.dir, listed), "listed under %q in the %s's settings: %v", kind, scope.name, cause(err))
		}
		for _, path := range files {
			f.add(kind, path, SourceInfo{Source: "local", Scope: scope.name, Origin: OriginTopLevel}, filter.allows(path, true))
		}
	}
}

// addStandard adds what is in a scope's standard folders.
func (f *finder) addStandard(scope scope, kind Kind) {
	bases := []string{scope.dir}
	if kind == Skills {
		bases = append(bases, f.agentsDirs(scope)...)
	}
	for _, base := range bases {
		_, filter := splitList(base, scope.list(kind))
		scan := scanner{finder: f, kind: kind, flat: true, shared: base != scope.dir}
		for _, path := range scan.root(filepath.Join(base, string(kind))) {
			f.add(kind, path, SourceInfo{Source: "auto", Scope: scope.name, Origin: OriginTopLevel, BaseDir: base}, filter.allows(path, true))
		}
	}
}

// agentsDirs returns the .agents folders, which agents share: the user's, or a
// project's from the working directory up to the top of its repository.
func (f *finder) agentsDirs(scope scope) []string {
	home := config.ExpandHome("~")
	if scope.name == ScopeUser {
		if !filepath.IsAbs(home) {
			return nil
		}
		return []string{filepath.Join(home, ".agents")}
	}
	var dirs []string
	for _, dir := range ancestors(f.opts.Cwd) {
		if dir != home {
			dirs = append(dirs, filepath.Join(dir, ".agents"))
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	return dirs
}

// ancestors returns dir and the folders above it, the nearest first.
func ancestors(dir string) []string {
	dirs := []string{dir}
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		dirs = append(dirs, parent)
	}
	return dirs
}

func (f *finder) builtinNames() (names []string) {
	for _, builtin := range f.opts.Builtins {
		names = append(names, builtin.Name)
	}
	return names
}

// checkBuiltins names a misspelt bundled extension, which may be a gate that the user relies on.
// Names that are not near one of Tau's may be Pi's.
func (f *finder) checkBuiltins(scope scope) {
	for _, entry := range scope.list(Extensions) {
		if name, ok := strings.CutPrefix(strings.TrimLeft(entry, " +-"), BuiltinPrefix); ok && !strings.Contains(name, "*") {
			if hint := typo.Hint(name, f.builtinNames()); hint != "" {
				f.diagnostics.lose(!strings.HasPrefix(entry, "-"), entry, "listed in the %s's settings: no such bundled extension%s", scope.name, hint)
			}
		}
	}
}

func (f *finder) addBuiltins(scopes []scope) {
	for _, scope := range scopes {
		f.checkBuiltins(scope)
	}
	for _, builtin := range f.opts.Builtins {
		path, enabled := BuiltinPrefix+builtin.Name, builtin.On
		for _, scope := range slices.Backward(scopes) {
			listed, filter := splitList(scope.dir, scope.list(Extensions))
			enabled = filter.allows(path, enabled || slices.Contains(listed, path))
		}
		f.add(Extensions, path, SourceInfo{Source: "builtin", Scope: ScopeTemporary, Origin: OriginTopLevel}, enabled)
	}
}

// addNamed adds paths from a flag or an extension. They load even where the settings disable them.
func (f *finder) addNamed(kind Kind, paths []string, from SourceInfo) {
	for _, named := range paths {
		files, err := f.expand(kind, f.opts.Cwd, named)
		if named = config.ResolvePath(f.opts.Cwd, named); err != nil {
			f.diagnostics.add(Warning, named, "cannot load %s: %v", kind, cause(err))
		}
		for _, path := range files {
			info := from
			if info.Path = path; info.BaseDir == "" {
				info.BaseDir = filepath.Dir(path)
			}
			if !slices.ContainsFunc(f.entries, func(e Entry) bool { return e.Enabled && e.Kind == kind && e.Path == path }) {
				f.entries = append(f.entries, Entry{SourceInfo: info, Kind: kind, Enabled: true, named: path == named})
			}
		}
	}
}
