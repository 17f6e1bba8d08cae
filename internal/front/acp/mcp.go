package acp

import (
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/ext/mcpclient"
)

// mcpServers writes an editor's servers as entries of mcp.json. The MCP
// extension tells the user of any that it cannot connect to, such as one over SSE.
func mcpServers(given []sdk.McpServer) (servers []harness.MCPServer) {
	add := func(name string, entry map[string]any) {
		name = strings.Map(func(r rune) rune {
			if r == '-' || mcpclient.IsNameCharacter(r) {
				return r
			}
			return '_' // An editor's names are for people, and may have blanks.
		}, name)
		servers = append(servers, harness.MCPServer{Name: name, Config: jsonx.Must(entry), Extension: "the editor"})
	}
	for _, server := range given {
		values := map[string]string{}
		switch {
		case server.Stdio != nil:
			for _, variable := range server.Stdio.Env {
				values[variable.Name] = literal(variable.Value)
			}
			add(server.Stdio.Name, map[string]any{"command": server.Stdio.Command, "args": server.Stdio.Args, "env": values})
		case server.Http != nil:
			for _, header := range server.Http.Headers {
				values[header.Name] = literal(header.Value)
			}
			add(server.Http.Name, map[string]any{"url": server.Http.Url, "headers": values})
		case server.Sse != nil:
			add(server.Sse.Name, map[string]any{"type": "sse", "url": server.Sse.Url})
		case server.Acp != nil:
			add(server.Acp.Name, map[string]any{"type": "acp"})
		}
	}
	return servers
}

// literal escapes a value, which mcp.json would otherwise search for $variables or run as a !command.
func literal(value string) string { return strings.NewReplacer("$", "$$", "!", "$!").Replace(value) }
