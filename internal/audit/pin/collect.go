package pin

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/base/version"
	"github.com/tau/tau/internal/conversation/outline"
	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/pkgsource"
	"github.com/tau/tau/internal/workspace/resource"
)

// Of returns the lock of a started session's set-up.
func Of(s *harness.Session, space *workspace.Workspace) *Lock {
	c := collector{space}
	lock := &Lock{
		Format: format, Tau: version.Tau, Model: c.model(s), Prompt: c.prompt(s), Tools: map[string]string{},
		Skills: map[string]string{}, Templates: map[string]string{}, Extensions: map[string]string{}, Packages: map[string]string{},
	}
	active := s.ActiveTools()
	for _, tool := range s.Tools() {
		if slices.Contains(active, tool.Name) {
			lock.Tools[tool.Name] = hashText(c.portable(outline.DescribeTool(tool.Tool.Tool)))
		}
	}
	resources := space.Resources()
	for _, skill := range resources.Skills {
		if lock.Skills[skill.Name] = hashFiles(skill.BaseDir, []string{skill.FilePath}); filepath.Base(skill.FilePath) == "SKILL.md" {
			lock.Skills[skill.Name] = hashFolder(skill.BaseDir) // its scripts and references are part of it
		}
	}
	for _, template := range resources.Templates {
		lock.Templates[template.Name] = hashText(template.Content)
	}
	for _, extension := range resources.Extensions {
		if _, builtIn := extension.Builtin(); builtIn {
			lock.Extensions[extension.Path] = "on"
		} else if extension.Origin != resource.OriginPackage {
			lock.Extensions[c.name(extension.Path)] = hashFiles(filepath.Dir(extension.Path), withImports(extension.Path))
		}
	}
	packages, _ := resource.Packages(space.ResourceOptions()) // the start has reported their faults
	for _, p := range packages {
		name := p.Source
		if p.Parsed.Kind == pkgsource.Local {
			name = c.name(p.Dir())
		}
		if !p.Shadowed {
			lock.Packages[withoutCredentials(name)] = hashText(hashFolder(p.Dir()) + string(jsonx.Must([][]string{p.Extensions, p.Skills, p.Prompts, p.Themes})))
		}
	}
	return lock
}

func (c collector) model(s *harness.Session) map[string]string {
	model := s.Model()
	if model == nil {
		return map[string]string{}
	}
	// The address, headers and prices differ between machines, and do not change what the model does.
	definition := []any{model.API, model.Reasoning, model.ThinkingLevelMap, model.Input, model.ContextWindow, model.MaxTokens, model.Compat, model.Extra}
	settings := c.space.Settings.Get()
	return map[string]string{
		"id":         model.Ref(),
		"thinking":   string(s.Thinking()),
		"definition": hashText(outline.Canonical(jsonx.Must(definition))),
		"settings":   hashText(string(jsonx.Must([]any{settings.Compaction.For(model.Ref()), settings.ThinkingBudgets, settings.Images, settings.ShellCommandPrefix}))),
	}
}

type collector struct{ space *workspace.Workspace }

func (c collector) prompt(s *harness.Session) map[string]string {
	hashes := map[string]string{}
	options := s.PromptOptions()
	for _, file := range options.ContextFiles {
		hashes[c.name(file.Path)] = hashText(file.Content)
	}
	options.ContextFiles, options.Skills, options.Dir = nil, nil, "" // they have entries of their own, or are the machine's
	for _, section := range options.Sections() {
		hashes[section.Name] = hashText(c.portable(section.Text))
	}
	return hashes
}

// portable takes this machine's folders out of a text.
func (c collector) portable(text string) string {
	home, _ := os.UserHomeDir() // without one there is nothing to take out
	for _, folder := range [][2]string{{c.space.AgentDir, "<agent>"}, {c.space.Dir, "."}, {home, "~"}} {
		if len(folder[0]) > 1 {
			text = strings.ReplaceAll(text, folder[0], folder[1])
		}
	}
	return text
}

// name returns what a file is called on every machine.
func (c collector) name(path string) string {
	if rest, ok := below(c.space.AgentDir, path); ok {
		return "<agent>/" + rest
	}
	if rest, ok := below(c.space.Dir, path); ok {
		return rest
	}
	if rest, ok := below(config.ProjectDir(c.space.Dir), path); ok { // In a worktree, that folder is not below Dir.
		return ".pi/" + rest
	}
	if _, above := below(filepath.Dir(path), c.space.Dir); above {
		if rest, err := filepath.Rel(c.space.Dir, path); err == nil {
			return filepath.ToSlash(rest)
		}
	}
	return "<elsewhere>/" + filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
}

func below(dir, path string) (string, bool) {
	rest, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rest), err == nil && filepath.IsLocal(rest)
}

// withoutCredentials takes the user and password out of a package's URL.
func withoutCredentials(source string) string {
	scheme, rest, isURL := strings.Cut(source, "://")
	host, path, _ := strings.Cut(rest, "/")
	if at := strings.LastIndex(host, "@"); isURL && at >= 0 {
		return scheme + "://" + host[at+1:] + "/" + path
	}
	return source
}
