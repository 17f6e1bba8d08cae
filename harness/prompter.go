package harness

import (
	"maps"
	"sync/atomic"

	"github.com/tau/tau/harness/prompt"
)

// prompter makes what a request sends besides the stored conversation.
type prompter struct {
	session *Session
	// forRun is the system prompt as extensions changed it for the current run, or nil.
	forRun atomic.Pointer[prompt.Options]
}

func (p *prompter) adopt(options *prompt.Options) { p.forRun.Store(options) }

func (p *prompter) forced() *string {
	if options := p.forRun.Load(); options != nil {
		return options.Force
	}
	return nil
}

// current returns the options for the next request.
func (p *prompter) current() *prompt.Options {
	if options := p.forRun.Load(); options != nil {
		return p.withCurrentTools(options)
	}
	return p.session.PromptOptions()
}

// withCurrentTools follows changes of the tools, which can come at any turn.
func (p *prompter) withCurrentTools(options *prompt.Options) *prompt.Options {
	updated := *options
	updated.Tools = p.session.ActiveTools()
	updated.ToolSnippets, updated.ToolGuidelines = map[string]string{}, map[string][]string{}
	for _, tool := range p.session.Tools() {
		if tool.PromptSnippet != "" {
			updated.ToolSnippets[tool.Name] = tool.PromptSnippet
		}
		if len(tool.PromptGuidelines) > 0 {
			updated.ToolGuidelines[tool.Name] = tool.PromptGuidelines
		}
	}
	maps.Copy(updated.ToolSnippets, options.ToolSnippets)
	maps.Copy(updated.ToolGuidelines, options.ToolGuidelines)
	return &updated
}

// PromptOptions returns what the system prompt is made from, before extensions change it for a run.
func (s *Session) PromptOptions() *prompt.Options {
	return s.prompter.withCurrentTools(s.workspace().PromptOptions())
}

// SystemPrompt returns the prompt, with extensions' changes during a run.
func (s *Session) SystemPrompt() string { return s.prompter.current().Text() }
