package host

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/tools"
)

// A registration is what ts/host/api.ts says of a handler, a tool, a command, a shortcut or a flag.
type registration struct {
	Source      harness.Source `json:"source"`
	Event       string         `json:"event"`
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Completes   bool           `json:"completes"`
	IsBoolean   bool           `json:"isBoolean"`

	Label            string           `json:"label"`
	Parameters       json.RawMessage  `json:"parameters"`
	PromptSnippet    string           `json:"promptSnippet"`
	PromptGuidelines []string         `json:"promptGuidelines"`
	Exposure         harness.Exposure `json:"exposure"`
	Metadata         json.RawMessage  `json:"metadata"`
	Inactive         bool             `json:"inactive"`
	Sequential       bool             `json:"sequential"`
	Prepares         bool             `json:"prepares"`
	Presents         bool             `json:"presents"`
	Redirects        bool             `json:"redirects"`
	Reaches          bool             `json:"reaches"`
	HasPath          bool             `json:"hasPath"`
}

// An invocation asks the ExtensionSet to run what was registered.
type invocation struct {
	Path     string `json:"path"`
	Name     string `json:"name"`
	Args     any    `json:"args"`
	ID       string `json:"id,omitempty"`
	Progress string `json:"progress,omitempty"`
}

func (g registration) with(args any) invocation {
	return invocation{Path: g.Source.Path, Name: g.Name, Args: args}
}

// registry returns the object that takes a link's registrations.
func (set *extensionSet) registry(l *link) protocol.Object {
	return set.providers.object(l).With(set.namespaceMethods()).With(protocol.Object{ // protocol: <registry>
		"subscribe":  protocol.Setter(set.subscribe),
		"tool":       protocol.Setter(set.registerTool),
		"command":    protocol.Setter(set.registerCommand),
		"shortcut":   protocol.Setter(set.registerShortcut),
		"flag":       protocol.Pure(set.registerFlag),
		"mcpServers": protocol.Setter(l.session.workspace().MCPServers.Set),
	})
}

// run calls the ExtensionSet, and says where in TypeScript an error came from.
func (set *extensionSet) run(ctx context.Context, method string, params invocation) error {
	l, err := set.link(ctx)
	if err != nil {
		return err
	}
	l.commands.RLock()
	defer l.commands.RUnlock()
	// A command may wait for an event of a run that it started.
	noEventExpected := func() bool { return l.unattended() && l.session.Idle() }
	err = l.unlessStalled(ctx, noEventExpected, func(ctx context.Context) error { return l.invoke(ctx, method, params, nil) })
	if errors.Is(err, protocol.ErrClosed) && l.dismissed.Load() {
		return nil // Tau is ending
	}
	if err != nil {
		l.explainFailure(params.Path)
	}
	return l.locate(err)
}

func (set *extensionSet) registerCommand(g registration) {
	command := harness.Command{Name: g.Name, Description: g.Description, Run: func(ctx context.Context, args string) error {
		return set.run(ctx, "command", g.with(args))
	}}
	if g.Completes {
		command.Complete = func(ctx context.Context, prefix string) (items []harness.Completion) {
			if l, err := set.link(ctx); err == nil {
				_ = l.Conn.Call(ctx, l.name+".complete", g.with(prefix), &items) // a fault leaves no suggestions
			}
			return items
		}
	}
	set.api.For(g.Source).RegisterCommand(command)
}

func (set *extensionSet) registerShortcut(g registration) {
	set.api.For(g.Source).RegisterShortcut(harness.Shortcut{Key: g.Name, Description: g.Description, Run: func(ctx context.Context) error {
		return set.run(ctx, "shortcut", g.with(nil))
	}})
}

func (set *extensionSet) registerFlag(g registration) *string {
	if value, given := set.api.RegisterFlag(harness.Flag{Name: g.Name, Description: g.Description, Boolean: g.IsBoolean}); given {
		return &value
	}
	return nil
}

func (set *extensionSet) registerTool(g registration) {
	tool := agent.Tool{
		Tool:       ai.Tool{Name: g.Name, Description: g.Description, Parameters: g.Parameters},
		Sequential: g.Sequential,
		Execute:    func(ctx context.Context, call agent.Call) (agent.Result, error) { return set.execute(ctx, g, call) },
	}
	// A tool with a path takes its turn with the built-in ones that work on that file.
	if g.HasPath {
		tool.Resource = tools.New(set.api.Session().ToolOptions()).Edit().Resource
	}
	if g.Prepares {
		tool.PrepareArguments = func(ctx context.Context, args json.RawMessage) (json.RawMessage, error) {
			l, err := set.link(ctx)
			if err != nil {
				return nil, err
			}
			var prepared json.RawMessage
			if err := l.invoke(ctx, "prepare", g.with(args), &prepared); err != nil || prepared == nil {
				return args, err
			}
			return prepared, nil
		}
	}
	registered := harness.Tool{
		Tool: tool, Label: g.Label, PromptSnippet: g.PromptSnippet, PromptGuidelines: g.PromptGuidelines,
		Exposure: g.Exposure, Inactive: g.Inactive, Metadata: g.Metadata,
	}
	set.offerLoadout(g, &registered)
	set.api.For(g.Source).RegisterTool(registered)
}

// execute leaves what a tool throws on purpose as it is: that is how tools tell the model of a failure.
func (set *extensionSet) execute(ctx context.Context, g registration, call agent.Call) (result agent.Result, err error) {
	if g.Reaches {
		if set.awaitReached(ctx, g, call.Arguments); ctx.Err() != nil {
			return result, context.Cause(ctx)
		}
	}
	l, err := set.link(ctx)
	if err != nil {
		return result, err
	}
	var updates queue // their handlers run in JavaScript too, so they cannot be awaited by a note
	defer updates.await(ctx)
	progress, remove := l.Conn.Expose(protocol.Object{"update": protocol.Setter(func(partial agent.Result) { // protocol: <progress>
		updates.add(func() { call.Update(partial) })
	})})
	defer remove()
	params := g.with(call.Arguments)
	params.ID, params.Progress = call.ID, progress
	err = l.unlessStalled(ctx, l.unattended, func(ctx context.Context) error { return l.invoke(ctx, "execute", params, &result) })
	if (err != nil || result.IsError) && ctx.Err() == nil {
		l.explainFailure(g.Source.Path)
	}
	if isBug(err) {
		err = l.locate(err)
	}
	return result, err
}
