package harness

import (
	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/provider"
	"github.com/tau/tau/session"
)

// Options configure a session. The zero value is what `tau` does without flags,
// less Bedrock and the TypeScript and bundled extensions, which the command links.
type Options struct {
	// Dir is the working directory. It defaults to that of Store, or else the process's.
	Dir string
	// AgentDir holds the user's configuration. It defaults to $PI_CODING_AGENT_DIR or ~/.pi/agent.
	AgentDir string
	// Settings, if set, is JSON that overrides the settings files for this session.
	Settings string
	// Env, if set, is what [Session.Env] starts from, in place of the process's environment.
	Env *Env
	// Trust, if set, decides whether the project's .pi folder counts, in place of the user's saved choice.
	Trust *bool
	// Resources adds to and takes from what is found in the usual places.
	Resources Resources

	// Store is the stored session to continue, which the session then owns. By default a new one is made.
	Store *session.Session
	// SessionDir is the folder for new sessions, in place of the one that the settings give.
	SessionDir string
	// Ephemeral keeps new sessions in memory only.
	Ephemeral bool

	// Model is an id or part of one, as [provider/]id[:thinking]. It defaults
	// to the stored session's model, or else the one that the settings give.
	Model string
	// FixedModel, if set, is used as it is, in place of looking a model up.
	FixedModel *ai.Model
	Thinking   ai.ThinkingLevel
	// Scope lists patterns for the models to cycle through, in place of the enabledModels setting.
	Scope []string
	// APIKey is used for the provider of the model that Model or Scope selects. It is not saved.
	APIKey string
	// Provider, if set, answers every request, and no credentials are needed.
	Provider ai.Provider
	// Protocols are added to the built-in ones. Amazon Bedrock needs bedrock.Protocol() here.
	Protocols []provider.Protocol

	// MaxTurns, if above zero, fails a run that needs more replies for one message of the user's.
	MaxTurns int
	// MaxCost, if above zero, fails every run once this many dollars are spent, by tools and summaries too.
	// A model without a known price is then refused.
	MaxCost float64

	// Tools are added to the built-in ones, or replace those of the same name.
	Tools  []agent.Tool
	Select ToolSelection
	// Extensions are loaded in order.
	Extensions []Extension
	// Flags are the values of extensions' flags, by name.
	Flags map[string]string
}

// Resources are paths to load besides those that are found, and kinds not to look for.
type Resources struct {
	Extensions, Skills, Templates, Themes                         []string
	NoExtensions, NoSkills, NoTemplates, NoThemes, NoContextFiles bool
	// SystemPrompt and AppendSystemPrompt are text, or the paths of files with text.
	SystemPrompt       string
	AppendSystemPrompt []string
}
