package harness

import (
	"context"
	"slices"

	"github.com/tau/tau/harness/prompt"
)

// A Presentation is what a tool that runs other tools changes about how the active ones are declared.
type Presentation struct {
	// Descriptions replace those of the tools that they are listed under.
	Descriptions map[string]string `json:"descriptions"`
	// Hidden tools stay active and callable, but requests and the system prompt leave them out.
	Hidden []string `json:"hiddenDeclarations"`
}

// present returns the tools that a request declares, and the options of the prompt that goes with them.
func (p *prompter) present(ctx context.Context, options *prompt.Options) ([]Tool, *prompt.Options) {
	tools, shown := p.session.registry().tools.active(), *options
	for _, presenter := range tools {
		if presenter.Present == nil {
			continue
		}
		changes := presenter.Present(ctx)
		shown.HiddenTools = slices.Concat(shown.HiddenTools, changes.Hidden)
		for i := range tools {
			if description, changed := changes.Descriptions[tools[i].Name]; changed {
				tools[i].Description = description
			}
		}
	}
	return slices.DeleteFunc(tools, func(t Tool) bool { return slices.Contains(shown.HiddenTools, t.Name) }), &shown
}

// redirect returns the first advice that an active tool has for a call of a tool that was not declared.
func (c *toolCalls) redirect(ctx context.Context, name string) string {
	for _, tool := range c.session.registry().tools.active() {
		if tool.Redirect == nil {
			continue
		}
		if advice := tool.Redirect(ctx, name); advice != "" {
			return advice
		}
	}
	return ""
}
