// Package prompt builds the system prompt. It holds nothing that changes by
// itself, such as a date, so that providers' caches keep hitting.
package prompt

import (
	_ "embed"
	"html"
	"maps"
	"slices"
	"strings"

	"github.com/tau/tau/ai"
)

var (
	//go:embed preamble.md
	preamble string
	//go:embed rules.md
	rules string
)

const docs = "For questions about Tau itself, or to write an extension for it, run `tau docs`."

// Options is everything that a prompt is made from. It encodes as Pi's BuildSystemPromptOptions.
type Options struct {
	// Custom replaces Tau's own instructions, but not the project's context.
	Custom string `json:"customPrompt,omitempty"`
	// Force, if not nil, is sent in place of the whole prompt.
	Force *string `json:"forceSystemPrompt,omitzero"`
	// Tools are the names of the active tools.
	Tools []string `json:"selectedTools"`
	// HiddenTools are the active tools that are not declared to the model.
	HiddenTools []string `json:"hiddenTools"`
	// ToolSnippets and ToolGuidelines, by tool name, appear while that tool is declared.
	ToolSnippets   map[string]string   `json:"toolSnippets"`
	ToolGuidelines map[string][]string `json:"toolGuidelines"`
	Guidelines     []string            `json:"promptGuidelines"`
	Append         string              `json:"appendSystemPrompt"`
	// Extra holds further sections by tag name. One with the name of a standard section replaces it.
	Extra        map[string]string `json:"sections"`
	Dir          string            `json:"cwd"`
	ContextFiles []File            `json:"contextFiles"`
	Skills       []Skill           `json:"skills"`
}

// File is a context file such as AGENTS.md.
type File struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// Text returns the prompt as a model reads it.
func (o *Options) Text() string {
	if o.Force != nil {
		return *o.Force
	}
	return (&ai.SystemMessage{Sections: o.Sections()}).Prompt()
}

// Sections returns the parts of the prompt in order, whatever Force says.
// All but the first are wrapped in a tag of their name.
func (o *Options) Sections() ai.Sections {
	bodies := map[string]string{
		"preamble":        o.Custom,
		"addendum":        o.Append,
		"project_context": o.projectContext(),
		"skills":          o.skills(),
		"cwd":             o.Dir,
	}
	if o.Custom == "" {
		bodies["preamble"], bodies["tools"], bodies["rules"], bodies["docs"] = strings.TrimSpace(preamble), o.toolList(), o.rules(), docs
	}
	maps.Copy(bodies, o.Extra)
	order := []string{"preamble", "tools", "rules", "docs", "addendum", "project_context", "skills", "cwd"}
	var sections ai.Sections
	for _, name := range append(order, slices.Sorted(maps.Keys(o.Extra))...) {
		text := bodies[name]
		if text == "" {
			continue
		}
		delete(bodies, name)
		if name != "preamble" {
			text = "<" + name + ">\n" + text + "\n</" + name + ">"
		}
		sections = append(sections, ai.Section{Name: name, Text: text})
	}
	return sections
}

func (o *Options) declaredTools() []string {
	return slices.DeleteFunc(slices.Clone(o.Tools), func(name string) bool { return slices.Contains(o.HiddenTools, name) })
}

func (o *Options) toolList() string {
	var lines []string
	for _, name := range o.declaredTools() {
		if snippet := o.ToolSnippets[name]; snippet != "" {
			lines = append(lines, name+": "+snippet)
		}
	}
	return bullets(lines)
}

func (o *Options) rules() string {
	lines := strings.Split(rules, "\n")
	for _, name := range o.declaredTools() {
		lines = append(lines, o.ToolGuidelines[name]...)
	}
	return bullets(append(lines, o.Guidelines...))
}

func bullets(lines []string) string {
	var list []string
	for _, line := range lines {
		if line = strings.TrimSpace(line); line != "" && !slices.Contains(list, "- "+line) {
			list = append(list, "- "+line)
		}
	}
	return strings.Join(list, "\n")
}

func (o *Options) projectContext() string {
	if len(o.ContextFiles) == 0 {
		return ""
	}
	parts := []string{"Follow these instructions from the user and the project. Where they disagree, the later one wins."}
	for _, file := range o.ContextFiles {
		parts = append(parts, file.Text())
	}
	return strings.Join(parts, "\n")
}

// Text returns the file as it stands in the prompt.
func (f File) Text() string {
	return `<file path="` + html.EscapeString(f.Path) + "\">\n" + strings.TrimSpace(f.Content) + "\n</file>"
}
