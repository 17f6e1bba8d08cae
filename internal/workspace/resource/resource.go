// Package resource finds and reads what users add to Tau with files: context
// files, system prompts, skills, prompt templates, themes and extensions.
//
// It only reads. What it cannot use becomes a [Diagnostic], and the rest still loads.
package resource

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/internal/base/environ"
	"github.com/tau/tau/internal/workspace/config"
)

// Kind is a sort of resource. Its value is its key in settings and manifests, and the name of its folder.
type Kind string

// The kinds.
const (
	Extensions Kind = "extensions"
	Skills     Kind = "skills"
	Prompts    Kind = "prompts"
	Themes     Kind = "themes"
)

// Kinds returns all kinds.
func Kinds() []Kind { return []Kind{Extensions, Skills, Prompts, Themes} }

// The values of [SourceInfo.Scope] and [SourceInfo.Origin].
const (
	ScopeUser      = "user"
	ScopeProject   = "project"
	ScopeTemporary = "temporary"

	OriginPackage  = "package"
	OriginTopLevel = "top-level"
)

// BuiltinPrefix starts the path of a bundled extension.
const BuiltinPrefix = "builtin:"

// SourceInfo says where a resource comes from, in Pi's form.
type SourceInfo struct {
	// Path is absolute, or [BuiltinPrefix] and a name.
	Path string `json:"path"`
	// Source is a package's source as the settings have it, or "auto" for a
	// standard folder, "local" for a listed path, "cli", "builtin" or "extension:NAME".
	Source  string `json:"source"`
	Scope   string `json:"scope"`
	Origin  string `json:"origin"`
	BaseDir string `json:"baseDir,omitempty"`
}

// Builtin returns the name of the bundled extension that s stands for, if it does.
func (s SourceInfo) Builtin() (name string, ok bool) { return strings.CutPrefix(s.Path, BuiltinPrefix) }

// The values of [Diagnostic.Type].
const (
	// Error is for something that the command line asked for and that cannot be had.
	Error     = "error"
	Warning   = "warning"
	Collision = "collision"
)

// A Diagnostic tells the user about something that did not load as written.
type Diagnostic struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Path    string `json:"path,omitempty"`
	// HidesExtensions says that an extension may be left out because of this.
	HidesExtensions bool `json:"-"`
}

func (d Diagnostic) String() string {
	if d.Path == "" {
		return d.Message
	}
	return d.Path + ": " + d.Message
}

type diagnostics []Diagnostic

func (d *diagnostics) add(kind, path, format string, args ...any) {
	d.put(Diagnostic{Type: kind, Path: path, Message: fmt.Sprintf(format, args...)})
}

// lose warns of something that was not found or read, and says whether it may have held extensions.
func (d *diagnostics) lose(extensions bool, path, format string, args ...any) {
	d.put(Diagnostic{Type: Warning, Path: path, Message: fmt.Sprintf(format, args...), HidesExtensions: extensions})
}

func (d *diagnostics) put(next Diagnostic) {
	if !slices.Contains(*d, next) {
		*d = append(*d, next)
	}
}

// Flags are what the command line says about one kind.
type Flags struct {
	// Paths are extra files and folders. For extensions, they may be any package source or builtin:NAME.
	Paths []string
	// Only leaves out everything but Paths.
	Only bool
}

// Builtin is a bundled extension.
type Builtin struct {
	Name string
	// On says whether it loads when no setting names it.
	On bool
}

// Options say where to look. Cwd, AgentDir and Settings are required.
type Options struct {
	Cwd, AgentDir string
	// Settings also say whether the project is trusted.
	Settings *config.Store
	Builtins []Builtin
	// Env is the environment in which missing packages are fetched.
	Env *environ.Env
	// NoProject treats even a trusted project as untrusted.
	NoProject bool

	Extensions, Skills, Prompts, Themes Flags
	NoContextFiles                      bool
	// SystemPrompt and AppendSystemPrompt hold text or the paths of files. They
	// take the place of SYSTEM.md and APPEND_SYSTEM.md.
	SystemPrompt       string
	AppendSystemPrompt []string
}

func (o *Options) flags(kind Kind) Flags {
	return pick(kind, o.Extensions, o.Skills, o.Prompts, o.Themes)
}

// pick returns the value for a kind.
func pick[T any](kind Kind, extensions, skills, prompts, themes T) T {
	switch kind {
	case Extensions:
		return extensions
	case Skills:
		return skills
	case Prompts:
		return prompts
	}
	return themes
}

// File is the text of a file. Path is empty for text from the command line.
type File struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// A Set is all that was loaded, each list in the order of precedence. It does not change.
type Set struct {
	// ContextFiles go from the agent folder's, through the outermost folder's, to the working directory's.
	ContextFiles []File
	// SystemPrompt has no content unless the user replaces the default.
	SystemPrompt       File
	AppendSystemPrompt []File

	Extensions []SourceInfo
	Skills     []Skill
	Templates  []Template
	Themes     []SourceInfo

	Diagnostics []Diagnostic
}

// Load reads every resource that is enabled.
func Load(opts Options) *Set {
	f := newFinder(opts)
	f.findAll()
	set := &Set{}
	if !opts.NoContextFiles {
		set.ContextFiles = contextFiles(opts, &f.diagnostics)
	}
	set.SystemPrompt, set.AppendSystemPrompt = systemPrompts(opts, &f.diagnostics)
	set.load(f)
	return set
}

// Extend returns s with the skills, prompts or themes that the extension at a
// path contributes. Relative paths start at cwd.
func (s *Set) Extend(extension, cwd string, kind Kind, paths []string) *Set {
	f := newFinder(Options{Cwd: cwd})
	f.diagnostics = slices.Clone(s.Diagnostics)
	name := strings.TrimSuffix(filepath.Base(extension), filepath.Ext(extension))
	from := SourceInfo{Source: "extension:" + name, Scope: ScopeTemporary, Origin: OriginTopLevel}
	if filepath.IsAbs(extension) {
		from.BaseDir = filepath.Dir(extension)
	}
	f.addNamed(kind, paths, from)

	extended := *s
	extended.Skills, extended.Templates, extended.Themes = slices.Clip(s.Skills), slices.Clip(s.Templates), slices.Clip(s.Themes)
	extended.load(f)
	return &extended
}

func (s *Set) load(f *finder) {
	for _, entry := range f.entries {
		if !entry.Enabled {
			continue
		}
		switch entry.Kind {
		case Extensions:
			s.Extensions = append(s.Extensions, entry.SourceInfo)
		case Themes:
			s.Themes = append(s.Themes, entry.SourceInfo)
		case Skills:
			if skill, ok := loadSkill(entry, &f.diagnostics); ok {
				s.Skills = addUnique(s.Skills, skill, &f.diagnostics)
			}
		case Prompts:
			if template, ok := loadTemplate(entry, &f.diagnostics); ok {
				s.Templates = addUnique(s.Templates, template, &f.diagnostics)
			}
		}
	}
	s.Diagnostics = f.diagnostics
}

// A command is a resource that the user calls by name.
type command interface{ command() (name, path string) }

// addUnique appends item unless an earlier one has its name.
func addUnique[T command](list []T, item T, problems *diagnostics) []T {
	name, path := item.command()
	for _, earlier := range list {
		if taken, winner := earlier.command(); taken == name {
			if winner != path {
				problems.add(Collision, path, "not loaded, because %s also has the name %q", winner, name)
			}
			return list
		}
	}
	return append(list, item)
}
