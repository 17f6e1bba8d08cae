package workspace

import (
	"errors"
	"slices"
	"strings"

	"github.com/tau/tau/harness/prompt"
	"github.com/tau/tau/internal/workspace/resource"
)

// Resources are what the command line says about resources. It converts from harness.Resources.
type Resources struct {
	Extensions, Skills, Templates, Themes                         []string
	NoExtensions, NoSkills, NoTemplates, NoThemes, NoContextFiles bool
	SystemPrompt                                                  string
	AppendSystemPrompt                                            []string
}

// Builtins lists the bundled extensions.
func Builtins() []resource.Builtin {
	return []resource.Builtin{
		{Name: "codemode", On: true}, // its tool is inactive until something asks for it
		{Name: "mcp", On: true},      // it does nothing without an mcp.json
		{Name: "permission-gate"},
		{Name: "protected-paths"},
		{Name: "plan-mode"},
		{Name: "subagent"},
		{Name: "auto-commit"},
		{Name: "memory"},
		{Name: "checkpoints"},
		{Name: "nested-context"},
		{Name: "remote"},
		{Name: "until", On: true}, // it does nothing until it is given a command
	}
}

// ResourceOptions returns where this workspace looks for resources.
func (w *Workspace) ResourceOptions() resource.Options {
	f := w.flags
	for _, builtin := range Builtins() {
		if _, on := w.turnedOn.Load(builtin.Name); on {
			f.Extensions = append(slices.Clip(f.Extensions), resource.BuiltinPrefix+builtin.Name)
		}
	}
	return resource.Options{
		Cwd: w.Dir, AgentDir: w.AgentDir, Settings: w.Settings, Builtins: Builtins(), Env: w.Env,
		Extensions:     resource.Flags{Paths: f.Extensions, Only: f.NoExtensions},
		Skills:         resource.Flags{Paths: f.Skills, Only: f.NoSkills},
		Prompts:        resource.Flags{Paths: f.Templates, Only: f.NoTemplates},
		Themes:         resource.Flags{Paths: f.Themes, Only: f.NoThemes},
		NoContextFiles: f.NoContextFiles, SystemPrompt: f.SystemPrompt, AppendSystemPrompt: f.AppendSystemPrompt,
	}
}

// LoadResources reads the resources again.
func (w *Workspace) LoadResources() { w.resources.Store(resource.Load(w.ResourceOptions())) }

// Resources returns what is loaded.
func (w *Workspace) Resources() *resource.Set { return w.resources.Load() }

// TurnOn makes a bundled extension load from the next reload on, as if -e had named it.
func (w *Workspace) TurnOn(name string) { w.turnedOn.Store(name, true) }

// BuiltinEnabled reports whether the bundled extension of that name is to load.
func (w *Workspace) BuiltinEnabled(name string) bool {
	return slices.ContainsFunc(w.Resources().Extensions, func(e resource.SourceInfo) bool { return e.Path == resource.BuiltinPrefix+name })
}

// AddResources loads what extensions contribute, and returns the problems with it.
func (w *Workspace) AddResources(skills, templates, themes []string) []string {
	if len(skills)+len(templates)+len(themes) == 0 {
		return nil
	}
	before := w.Resources()
	after := before.Extend("discovered", w.Dir, resource.Skills, skills).
		Extend("discovered", w.Dir, resource.Prompts, templates).
		Extend("discovered", w.Dir, resource.Themes, themes)
	w.resources.Store(after)
	return describe(after.Diagnostics[len(before.Diagnostics):])
}

func describe(diagnostics []resource.Diagnostic) []string {
	var lines []string
	for _, diagnostic := range diagnostics {
		if diagnostic.Type != resource.Error {
			lines = append(lines, diagnostic.String())
		}
	}
	return lines
}

// Unmet returns an error if the command line asks for a resource that cannot be had.
func (w *Workspace) Unmet() error {
	var errs []error
	for _, diagnostic := range w.Resources().Diagnostics {
		if diagnostic.Type == resource.Error {
			errs = append(errs, errors.New(diagnostic.String()))
		}
	}
	return errors.Join(errs...)
}

// PromptOptions returns the parts of the system prompt that come from files.
func (w *Workspace) PromptOptions() *prompt.Options {
	set := w.Resources()
	options := &prompt.Options{Custom: strings.TrimSpace(set.SystemPrompt.Content), Dir: w.Dir}
	var appended []string
	for _, file := range set.AppendSystemPrompt {
		appended = append(appended, strings.TrimSpace(file.Content))
	}
	options.Append = strings.Join(appended, "\n\n")
	for _, file := range set.ContextFiles {
		options.ContextFiles = append(options.ContextFiles, prompt.File(file))
	}
	for _, skill := range set.Skills {
		options.Skills = append(options.Skills, prompt.Skill{
			Name: skill.Name, Description: skill.Description, Path: skill.FilePath, Dir: skill.BaseDir,
			Source: prompt.Source(skill.SourceInfo), UserOnly: skill.DisableModelInvocation,
		})
	}
	return options
}
