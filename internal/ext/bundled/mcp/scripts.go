package mcp

import (
	"context"
	"errors"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/mcpclient"
)

// scriptTool is the tool of the codemode extension, which must have loaded before this one.
const scriptTool = "codemode"

// offerWays switches on the tools by which the model reaches those that are not declared.
func (h *hub) offerWays(set *mcpclient.Set) {
	tools := h.session.Tools()
	wanted := !set.NoAutoCodemode && slices.ContainsFunc(set.Entries, func(e mcpclient.Entry) bool { return e.WantsCodemode() })
	// Registering it again, unlike activating it, leaves the last word to the user's choice of tools.
	if i := slices.IndexFunc(tools, func(t harness.Tool) bool { return t.Source.Path == "builtin:"+scriptTool }); i >= 0 {
		tools[i].Inactive = !wanted
		h.api.For(tools[i].Source).RegisterTool(tools[i])
	} else if wanted {
		h.switchOnReplacement(scriptTool)
	}
	h.search.register(slices.ContainsFunc(set.Entries, h.needsSearch))
}

// switchOnReplacement activates another extension's tool of this name, if that says that it reaches other tools.
func (h *hub) switchOnReplacement(name string) {
	for _, tool := range h.session.Tools() {
		var said struct {
			Reaches any `json:"reachesTools"`
		}
		if tool.Name == name && jsonx.Unmarshal(tool.Metadata, &said) == nil && said.Reaches != nil {
			tool.Inactive = false
			h.api.For(tool.Source).RegisterTool(tool)
		}
	}
}

func (h *hub) runsScripts() bool { return slices.Contains(h.session.ActiveTools(), scriptTool) }

// needsSearch reports whether a server has tools that the model is to find with tool_search. Where no script can run, all are.
func (h *hub) needsSearch(entry mcpclient.Entry) bool {
	return entry.Exposes(mcpclient.Deferred) || entry.Exposes(mcpclient.Codemode) && !h.runsScripts()
}

// announce lets scripts wait for a server's tools, until remove is called.
func (h *hub) announce(server *mcpclient.Server) (remove func()) {
	entry := server.Entry
	if !entry.Exposes(mcpclient.Deferred) && !entry.Exposes(mcpclient.Codemode) {
		return func() {}
	}
	wait := func(ctx context.Context) error {
		status := server.Wait(ctx)
		if status.State == mcpclient.Connecting {
			return ctx.Err()
		}
		return failureOf(status)
	}
	return h.api.RegisterNamespace(harness.Namespace{Name: entry.Namespace(), Description: entry.Description, Wait: wait})
}

// failureOf returns what the model may know of why a server is not connected, or nil.
func failureOf(status mcpclient.Status) error {
	if status.State != mcpclient.Failed && status.State != mcpclient.NeedsSignIn {
		return nil
	}
	// What a failed process printed may hold secrets, so only the user sees it.
	reason, _, _ := strings.Cut(status.Err.Error(), "; it printed")
	return errors.New(reason)
}

// resultSchema describes a CallToolResult whose structured content has the given schema, if any.
func resultSchema(structured any) map[string]any {
	text := map[string]string{"type": "string"}
	block := map[string]any{"properties": map[string]any{"type": text, "text": text}, "required": []string{"type"}}
	members := map[string]any{
		"content": map[string]any{"type": "array", "items": block}, "isError": map[string]string{"type": "boolean"}, "structuredContent": struct{}{},
	}
	schema := map[string]any{"type": "object", "required": []string{"content"}, "properties": members}
	if own, ok := structured.(map[string]any); ok {
		members["structuredContent"] = own
		if definitions := own["$defs"]; definitions != nil {
			schema["$defs"] = definitions // its references start from the root
		}
	}
	return schema
}

// wholeResult is what a script gets of a call, where the model gets a shortened text.
func wholeResult(from *sdk.CallToolResult) []byte {
	return encodeResult(struct {
		Content    []sdk.Content `json:"content"`
		Structured any           `json:"structuredContent,omitzero"`
		IsError    bool          `json:"isError,omitzero"`
	}{from.Content, from.StructuredContent, from.IsError})
}
