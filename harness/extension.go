package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/harness/prompt"
)

// An Extension adds tools, commands and behaviour to a session. If it is also
// an [io.Closer], [Session.Close] closes it.
type Extension interface {
	// Load registers what the extension adds. It runs at the start, and again
	// after every reload and every move to another session, when all earlier
	// registrations are gone.
	Load(ctx context.Context, api *API) error
}

// ExtensionFunc adapts a function to [Extension].
type ExtensionFunc func(ctx context.Context, api *API) error

// Load calls f.
func (f ExtensionFunc) Load(ctx context.Context, api *API) error { return f(ctx, api) }

// Source says where an extension, a skill or a template came from.
type Source = prompt.Source

// API is an extension's means to register things, at any time until the next
// [Extension.Load]. It is safe for concurrent use.
type API struct {
	session  *Session
	registry *registry
	source   Source
}

// Session returns the session that the extension is part of.
func (a *API) Session() *Session { return a.session }

// Reason says why extensions were loaded: "startup", "reload", "new", "resume"
// or "fork", or "trust" if only to be asked whether the project is trusted.
func (a *API) Reason() string { return a.registry.reason }

// For returns an API whose registrations and faults are attributed to source.
func (a *API) For(source Source) *API {
	return &API{session: a.session, registry: a.registry, source: source}
}

// Report tells the user of a fault that no handler can return. Event names what the extension was doing;
// "load" means that it is not running, and then no tool runs until the user enters /skip-broken or a reload
// succeeds. An error with a method ExtensionPath() string names its own source.
func (a *API) Report(event string, err error) {
	path := a.source.Path
	var sourced interface{ ExtensionPath() string }
	if errors.As(err, &sourced) {
		path = sourced.ExtensionPath()
	}
	if event == "load" && !a.noteMissing(path, err.Error()) {
		return
	}
	a.session.bus.publish(&ExtensionError{Path: path, Event: event, Error: err.Error()})
}

// Handle calls handler for each event of the named type, after the handlers
// that were registered before it, until remove is called. An error is reported
// to the user. No lock is held meanwhile, so a handler may use the session.
//
// During a run the context is the run's. A handler must return soon after it
// ends, and is still called, with an ended context, for the events that follow an abort.
func (a *API) Handle(eventType string, handler func(context.Context, Event) error) (remove func()) {
	return a.registry.addHandler(eventType, &registeredHandler{api: a, handle: handler})
}

// On is [API.Handle] for the type of event that handler takes: one from package
// hook, or one from package agent unless hook has an event of the same name.
func On[E Event](api *API, handler func(context.Context, E) error) (remove func()) {
	var kind E
	return api.Handle(kind.Type(), func(ctx context.Context, event Event) error {
		typed, ok := event.(E)
		if !ok {
			return fmt.Errorf("the handler takes a %T, but this event is a %T", kind, event)
		}
		return handler(ctx, typed)
	})
}

// Tool is a tool with what a session needs to know about it.
type Tool struct {
	agent.Tool
	Label string
	// PromptSnippet and PromptGuidelines join the system prompt while the tool is active.
	PromptSnippet    string
	PromptGuidelines []string
	Exposure         Exposure
	// Inactive keeps the tool from the model until it is selected by name.
	Inactive bool
	// Undeclarable says that providers reject the tool's schema. It is never active, but other tools can call it.
	Undeclarable bool
	// Present, if set, is asked before each turn in which the tool is active.
	Present func(ctx context.Context) Presentation
	// Redirect, if set, may give the error text for the model's call of an undeclared tool, while this one is active.
	Redirect func(ctx context.Context, name string) string
	// Metadata is a JSON object of further members for listings of tools, such as "annotations".
	Metadata json.RawMessage
	// Source is set when the tool is registered.
	Source Source
}

// Exposure is how a tool can be reached.
type Exposure string

// The exposures. The empty one is ExposeDirect.
const (
	ExposeDirect    Exposure = "direct"     // declared to the model, and callable by other tools
	ExposeModelOnly Exposure = "model-only" // declared to the model only
	ExposeDeferred  Exposure = "deferred"   // callable by other tools; declared once it is activated
	ExposeCodemode  Exposure = "codemode"   // like ExposeDeferred, and codemode names it in the system prompt
	ExposeHidden    Exposure = "hidden"     // withdrawn
)

// OnDemand reports whether other tools can call such a tool while it is not declared.
func (e Exposure) OnDemand() bool { return e == ExposeDeferred || e == ExposeCodemode }

// RegisterTool adds a tool, in place of any with its name.
func (a *API) RegisterTool(tool Tool) {
	tool.Source = a.source
	a.registry.tools.register(tool)
}

// Command is a slash command.
type Command struct {
	// Name has no slash. Commands that share one are listed as name:1, name:2 and so on.
	Name        string
	Description string
	// Run carries the command out. It is nil for the templates and skills in [Session.Commands].
	Run func(ctx context.Context, arguments string) error
	// Complete, if set, suggests arguments that start with prefix.
	Complete func(ctx context.Context, prefix string) []Completion
	// Kind and Source are set when the command is registered.
	Kind   string // "extension", "prompt" or "skill"
	Source Source
	// ArgumentHint shows what to type after the name.
	ArgumentHint string
}

// Completion is a suggestion for a command's arguments.
type Completion struct {
	Value       string `json:"value"`
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// RegisterCommand adds a command, in place of any of the same name and source.
func (a *API) RegisterCommand(command Command) {
	command.Kind, command.Source = "extension", a.source
	a.registry.commands.put(command, func(c Command) bool { return c.Name == command.Name && c.Source == a.source })
}

// Shortcut binds a key in the terminal.
type Shortcut struct {
	Key         string // such as "ctrl+shift+p"
	Description string
	Run         func(ctx context.Context) error
	// Source is set when the shortcut is registered.
	Source Source
}

// RegisterShortcut adds a shortcut, in place of any for its key.
func (a *API) RegisterShortcut(shortcut Shortcut) {
	run := shortcut.Run
	shortcut.Source = a.source
	shortcut.Run = func(ctx context.Context) error {
		err := protect(func() error { return run(ctx) })
		if err != nil {
			a.Report("shortcut", err)
		}
		return err
	}
	a.registry.shortcuts.put(shortcut, func(s Shortcut) bool { return s.Key == shortcut.Key })
}

// Flag is an option of the command line.
type Flag struct {
	Name        string // without dashes
	Description string
	Boolean     bool // the flag takes no value
}

// RegisterFlag adds a flag. It returns the value that the user gave it, which
// is "true" for a flag without one, and whether the user gave it at all.
func (a *API) RegisterFlag(flag Flag) (value string, given bool) {
	a.registry.flags.put(flag, func(f Flag) bool { return f.Name == flag.Name })
	value, given = a.session.options.Flags[flag.Name]
	if given && flag.Boolean && value != "false" {
		value = "true"
	}
	return value, given
}
