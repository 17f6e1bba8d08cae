package harness

import (
	"context"
	"fmt"
	"sync"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness/hook"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/toolkit/mask"
	"github.com/tau/tau/tools"
)

// builtInTools holds the options of Tau's own tools, which extensions can change.
type builtInTools struct {
	mu      sync.Mutex
	options tools.Options
}

// install changes the options and registers the tools that they give.
func (b *builtInTools) install(set *toolSet, change func(*tools.Options)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change(&b.options)
	for _, tool := range tools.New(b.options).All() {
		source := Source{Path: "builtin:" + tool.Name, Source: "builtin", Scope: "temporary", Origin: "top-level"}
		// The defaultTools setting is what activates them.
		set.register(Tool{Tool: tool, Label: tool.Name, Inactive: true, Source: source})
	}
}

func isBuiltIn(tool Tool) bool { return tool.Source.Path == "builtin:"+tool.Name }

func (s *Session) defaultToolOptions() tools.Options {
	settings := s.settings()
	return tools.Options{
		Dir:           s.Dir(),
		Shell:         tools.LocalShell{Path: s.workspace().ShellPath(), Env: s.Env()},
		CommandPrefix: settings.ShellCommandPrefix,
		Env:           s.commandEnvironment,
		Images:        s.imageLimits,
		Jobs:          s.jobs.Table,
		History:       s.history.toolUses,
		Secrets:       s.credentials,
	}
}

// imageLimits joins the user's setting and the model's inputLimits.images.resize.
func (s *Session) imageLimits() tools.ImageLimits {
	var limits struct {
		Images struct {
			Resize struct {
				MaxWidth    int `json:"maxWidth"`
				MaxHeight   int `json:"maxHeight"`
				MaxBytes    int `json:"maxBytes"`
				JPEGQuality int `json:"jpegQuality"`
			} `json:"resize"`
		} `json:"images"`
	}
	if model := s.Model(); model != nil {
		_ = jsonx.Unmarshal(model.Extra["inputLimits"], &limits) // without them, the defaults hold
	}
	resize := limits.Images.Resize
	return tools.ImageLimits{
		KeepSize: !s.settings().Images.AutoResize,
		MaxWidth: resize.MaxWidth, MaxHeight: resize.MaxHeight, MaxBytes: resize.MaxBytes, JPEGQuality: resize.JPEGQuality,
	}
}

// commandEnvironment tells a model's commands which session they are part of.
func (s *Session) commandEnvironment() []string {
	file := "PI_SESSION_FILE" // a name alone unsets what an outer session left
	if path := s.Store().Path(); path != "" {
		file += "=" + path
	}
	env := []string{file, "PI_SESSION_ID=" + s.Store().Header().ID, "PI_REASONING_LEVEL=" + string(s.Thinking())}
	if model := s.Model(); model != nil {
		env = append(env, "PI_PROVIDER="+model.Provider, "PI_MODEL="+model.ID)
	}
	return env
}

// ConfigureTools changes the options of the built-in tools and of the user's
// own commands, for example to run them on another machine.
func (a *API) ConfigureTools(change func(*tools.Options)) {
	a.registry.builtIn.install(a.registry.tools, change)
}

// ToolOptions returns the options of the built-in tools, for building variants of them.
func (s *Session) ToolOptions() tools.Options {
	b := &s.registry().builtIn
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.options
}

// Tools returns every registered tool.
func (s *Session) Tools() []Tool { return s.registry().tools.all() }

// ActiveTools returns the names of the tools that are declared to the model.
func (s *Session) ActiveTools() []string { return toolNames(s.registry().tools.active()) }

// SetActiveTools chooses the tools for the next request. It ignores names that it does not know.
func (s *Session) SetActiveTools(names []string) {
	s.registry().tools.setActive(names)
	s.recorder.picked.Store(true)
}

// Bash runs a command for the user and adds its record to the conversation,
// where the model sees it unless it is hidden. If not nil, onOutput gets the
// output as it comes. When ctx ends, the command is killed and recorded as cancelled.
func (s *Session) Bash(ctx context.Context, command string, hidden bool, onOutput func(text string)) (*ai.BashMessage, error) {
	registry, err := s.loader.loadedRegistry(ctx)
	if err != nil {
		return nil, err
	}
	event := &hook.UserBash{Command: command, ExcludeFromContext: hidden, Dir: s.Dir()}
	if err := registry.dispatch(ctx, event); err != nil {
		return nil, fmt.Errorf("the command did not run, because an extension that checks commands failed: %w", err)
	}
	masker := mask.New(s.credentials())
	onOutput, flush := maskedOutput(masker, onOutput)
	record := event.Result
	if record == nil {
		options := s.ToolOptions()
		if event.Shell != nil {
			options.Shell = event.Shell
		}
		if record, err = tools.New(options).RunCommand(ctx, command, onOutput); err != nil {
			return nil, err
		}
	} else if onOutput != nil {
		onOutput(record.Output)
	}
	flush()
	record.Output = masker.Text(record.Output)
	record.Command, record.ExcludeFromContext, record.Timestamp = command, hidden, ai.Now()
	s.storeBetweenTurns(ctx, record)
	return record, nil
}
