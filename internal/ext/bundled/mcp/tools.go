package mcp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tau/tau/agent"
	"github.com/tau/tau/ai"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/mcpclient"
)

// maxName is the longest name of a tool or a parameter that every provider accepts.
const maxName = 64

// publish registers a server's tools, and withdraws those that it no longer has.
func (h *hub) publish(server *mcpclient.Server, status mcpclient.Status) {
	tools := map[string]harness.Tool{}
	for i, name := range toolNames(server.Entry.Namespace(), status.Tools) {
		tool, rejected := h.newTool(server, status.Tools[i], name, status.Instructions)
		if tools[name] = tool; rejected != nil && tool.Exposure != harness.ExposeHidden && !h.runsScripts() {
			h.warn(fmt.Sprintf("MCP server %s: the tool %s can be used only through %s, which is off: %v", server.Entry.Name, status.Tools[i].Name, scriptTool, rejected))
		}
	}
	h.replace(server, tools)
	h.publishResourceTools()
}

func (h *hub) withdraw(server *mcpclient.Server) {
	h.replace(server, nil)
	h.mu.Lock()
	delete(h.servers, server.Entry.Name)
	h.unannounce[server.Entry.Name]()
	h.mu.Unlock()
	h.publishResourceTools()
}

func (h *hub) replace(server *mcpclient.Server, tools map[string]harness.Tool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for name, old := range h.published[server.Entry.Name] {
		if _, kept := tools[name]; !kept {
			old.Exposure = harness.ExposeHidden
			h.api.RegisterTool(old)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		h.api.RegisterTool(tools[name])
	}
	h.published[server.Entry.Name] = tools
}

func (h *hub) declaredTools() (names []string) {
	for _, tool := range ai.CurrentSystem(h.session.Store().Context().Messages).ToolsAdded {
		names = append(names, tool.Name)
	}
	return names
}

// toolNames gives each tool a name that providers accept. Names that would be too long or the same end in a hash.
func toolNames(namespace string, tools []*sdk.Tool) []string {
	names, uses := make([]string, len(tools)), map[string]int{}
	for i, tool := range tools {
		names[i] = namespace + "__" + strings.Map(func(r rune) rune {
			if mcpclient.IsNameCharacter(r) {
				return r
			}
			return '_'
		}, tool.Name)
		uses[names[i]]++
	}
	for i, name := range names {
		if uses[name] > 1 || len(name) > maxName {
			hash := sha256.Sum256([]byte(namespace + "\x00" + tools[i].Name))
			names[i] = fmt.Sprintf("%.*s_%x", maxName-9, name, hash[:4])
		}
	}
	return names
}

// newTool also says why, if providers would reject the tool. Such a tool is left to scripts.
func (h *hub) newTool(server *mcpclient.Server, tool *sdk.Tool, name, instructions string) (_ harness.Tool, rejected error) {
	exposure := server.Entry.ExposureOf(tool.Name)
	schema, rejected := parameters(tool.InputSchema)
	if exposure == mcpclient.Codemode || rejected != nil && exposure != mcpclient.Hidden {
		exposure = mcpclient.Deferred // the prompt names the server, and not each tool
	}
	namespace := map[string]string{"name": server.Entry.Namespace(), "description": server.Entry.Description, "instructions": instructions}
	metadata := map[string]any{"namespace": namespace, "outputSchema": resultSchema(tool.OutputSchema)}
	if tool.Annotations != nil {
		metadata["annotations"] = tool.Annotations
	}
	execute := func(ctx context.Context, call agent.Call) (agent.Result, error) {
		result, err := server.Call(ctx, tool.Name, call.Arguments, func(progress string) { call.Update(agent.TextResult(progress)) })
		if err != nil {
			return agent.Result{}, err
		}
		return h.newAnswer().toolResult(server.Entry.Name, tool.Name, result), nil
	}
	return harness.Tool{
		Tool:  agent.Tool{Tool: ai.Tool{Name: name, Description: cmp.Or(tool.Description, tool.Title, tool.Name), Parameters: schema}, Execute: execute},
		Label: server.Entry.Name + " " + tool.Name, Exposure: harness.Exposure(exposure), Metadata: jsonx.Must(metadata),
		Undeclarable: rejected != nil,
	}, rejected
}

// parameters completes a schema as providers require. One that a provider rejects would fail every request.
func parameters(input any) (schema []byte, err error) {
	object := map[string]any{"type": "object", "properties": map[string]any{}}
	given, _ := input.(map[string]any)
	for key, value := range given {
		if value != nil && key != "type" {
			object[key] = value
		}
	}
	properties, _ := object["properties"].(map[string]any)
	for name := range properties {
		if name == "" || len(name) > maxName || strings.ContainsFunc(name, func(r rune) bool { return r != '.' && r != '-' && !mcpclient.IsNameCharacter(r) }) {
			err = fmt.Errorf("providers reject the name of its parameter %q", name)
		}
	}
	return jsonx.Must(object), err
}
