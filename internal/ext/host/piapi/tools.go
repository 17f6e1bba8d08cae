package piapi

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/tools"
)

// toolUse is a use of a built-in tool that an extension has made its own.
type toolUse struct {
	Name          string          `json:"name"`
	Dir           string          `json:"cwd"`
	ID            string          `json:"id"`
	Args          json.RawMessage `json:"args"`
	CommandPrefix string          `json:"commandPrefix"`
	KeepImageSize bool            `json:"keepImageSize"`
	// Seams is the object that takes updates, runs commands and, if Files is set, is the file system.
	Seams string `json:"seams"`
	Files bool   `json:"files"`
}

type pathInDir struct {
	Dir  string `json:"cwd"`
	Path string `json:"path"`
}

func toolsObject() protocol.Object {
	return protocol.Object{ // protocol: tools
		"declare": protocol.Func(func(_ context.Context, name string) (ai.Tool, error) {
			tool, err := builtinTool(name, tools.Options{})
			return tool.Tool, err
		}),
		"prepare": protocol.Func(func(ctx context.Context, use toolUse) (json.RawMessage, error) {
			tool, err := builtinTool(use.Name, tools.Options{})
			if err != nil || tool.PrepareArguments == nil {
				return use.Args, err
			}
			return tool.PrepareArguments(ctx, use.Args)
		}),
		"resolvePath": protocol.Pure(func(p pathInDir) string { return tools.ResolvePath(p.Dir, p.Path) }),
	}
}

func builtinTool(name string, options tools.Options) (agent.Tool, error) {
	for _, tool := range tools.New(options).All() {
		if tool.Name == name {
			return tool, nil
		}
	}
	return agent.Tool{}, fmt.Errorf("there is no built-in tool %q", name)
}

func executeTool(conn *protocol.Conn) protocol.Typed[toolUse, agent.Result] {
	return protocol.Func(func(ctx context.Context, use toolUse) (agent.Result, error) {
		options := tools.Options{
			Dir: use.Dir, Shell: Shell(conn, use.Seams), CommandPrefix: use.CommandPrefix,
			Images: func() tools.ImageLimits { return tools.ImageLimits{KeepSize: use.KeepImageSize} },
		}
		if use.Files {
			options.Files = foreignFiles{conn, use.Seams}
		}
		tool, err := builtinTool(use.Name, options)
		if err != nil {
			return agent.Result{}, err
		}
		update := func(partial agent.Result) { conn.Notify(use.Seams+".update", partial) }
		return tool.Execute(ctx, agent.Call{ID: use.ID, Arguments: use.Args, Update: update})
	})
}
