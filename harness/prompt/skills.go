package prompt

import (
	"slices"
	"strings"
)

// Skill is a set of instructions that the model reads when it needs them.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Path        string `json:"filePath"`
	Dir         string `json:"baseDir"`
	Source      Source `json:"sourceInfo"`
	// UserOnly keeps the skill out of the prompt; the user can still invoke it.
	UserOnly bool `json:"disableModelInvocation"`
}

// Source says where a skill, a template or an extension came from.
type Source struct {
	Path    string `json:"path"`
	Source  string `json:"source"` // "auto", "local", "cli", "builtin", "sdk" or a package's source
	Scope   string `json:"scope"`  // "user", "project" or "temporary"
	Origin  string `json:"origin"` // "top-level" or "package"
	BaseDir string `json:"baseDir,omitempty"`
}

// Text returns the skill's line in the prompt, in the markup of the Agent Skills specification.
func (s Skill) Text() string {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	return "<skill><name>" + escape(s.Name) + "</name><description>" + escape(s.Description) +
		"</description><location>" + escape(s.Path) + "</location></skill>"
}

func (o *Options) skills() string {
	if !slices.Contains(o.Tools, "read") && !slices.Contains(o.Tools, "bash") {
		return "" // the model could not open them
	}
	var lines []string
	for _, skill := range o.Skills {
		if !skill.UserOnly {
			lines = append(lines, skill.Text())
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return "When a task fits one of these skills, read its file first and follow it. Paths in a skill are relative to its folder.\n" +
		"<available_skills>\n" + strings.Join(lines, "\n") + "\n</available_skills>"
}
