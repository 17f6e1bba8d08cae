package sdk

import (
	"context"
	"slices"
	"strings"

	"github.com/tau/tau/internal/workspace"
	"github.com/tau/tau/internal/workspace/config"
	"github.com/tau/tau/internal/workspace/resource"
)

// search holds the options of a DefaultResourceLoader that decide what is found.
type search struct {
	place
	Settings           string   `json:"settings"`
	Extensions         []string `json:"additionalExtensionPaths"`
	Skills             []string `json:"additionalSkillPaths"`
	Templates          []string `json:"additionalPromptTemplatePaths"`
	NoExtensions       bool     `json:"noExtensions"`
	NoSkills           bool     `json:"noSkills"`
	NoTemplates        bool     `json:"noPromptTemplates"`
	NoContextFiles     bool     `json:"noContextFiles"`
	SystemPrompt       string   `json:"systemPrompt"`
	AppendSystemPrompt []string `json:"appendSystemPrompt"`
}

// resources is what a ResourceLoader gives a session.
type resources struct {
	Skills             []resource.Skill    `json:"skills"`
	Templates          []resource.Template `json:"prompts"`
	ContextFiles       []resource.File     `json:"agentsFiles"`
	SystemPrompt       string              `json:"systemPrompt,omitempty"`
	AppendSystemPrompt []string            `json:"appendSystemPrompt"`
}

type discovery struct {
	resources
	Extensions  []resource.SourceInfo `json:"extensions"`
	Diagnostics []resource.Diagnostic `json:"diagnostics"`
}

func (s *Server) discover(_ context.Context, q search) (discovery, error) {
	space, err := s.open(q.place, workspace.Resources{
		Extensions: q.Extensions, Skills: q.Skills, Templates: q.Templates,
		NoExtensions: q.NoExtensions, NoSkills: q.NoSkills, NoTemplates: q.NoTemplates, NoThemes: true, NoContextFiles: q.NoContextFiles,
		SystemPrompt: q.SystemPrompt, AppendSystemPrompt: q.AppendSystemPrompt,
	})
	if err != nil {
		return discovery{}, err
	}
	if settings := find[config.Store](s, q.Settings); settings != nil {
		space.Settings = settings
		space.LoadResources()
	}
	set := space.Resources()
	found := discovery{
		resources:   resources{set.Skills, set.Templates, set.ContextFiles, set.SystemPrompt.Content, nil},
		Diagnostics: set.Diagnostics,
		// The bundled extensions belong to the command.
		Extensions: slices.DeleteFunc(set.Extensions, func(e resource.SourceInfo) bool { _, bundled := e.Builtin(); return bundled }),
	}
	for _, file := range set.AppendSystemPrompt {
		found.AppendSystemPrompt = append(found.AppendSystemPrompt, file.Content)
	}
	if waiting := space.Undecided(); len(waiting) > 0 && !space.Settings.Trusted() {
		message := "the project is not trusted, so these are left out: " + strings.Join(waiting, "; ")
		found.Diagnostics = append(found.Diagnostics, resource.Diagnostic{Type: resource.Warning, Message: message})
	}
	return found, nil
}

func (r resources) set() *resource.Set {
	set := &resource.Set{Skills: r.Skills, Templates: r.Templates, ContextFiles: r.ContextFiles, SystemPrompt: resource.File{Content: r.SystemPrompt}}
	for _, text := range r.AppendSystemPrompt {
		set.AppendSystemPrompt = append(set.AppendSystemPrompt, resource.File{Content: text})
	}
	return set
}
