package main

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/testenv"
)

// referenceServer is the protocol's own test server, from the npm package @modelcontextprotocol/server-everything.
const referenceServer = "mcp-server-everything"

func TestMCPWithTheReferenceServer(t *testing.T) {
	testenv.Need(t, referenceServer)
	w := newWorld(t,
		aitest.Call("tool_search", map[string]any{"query": "sum of two numbers", "limit": 1}),
		aitest.Call("mcp__ref__get_sum", map[string]any{"a": 40, "b": 2}),
		aitest.Call("tool_search", map[string]any{"query": "mcp__ref__get_tiny_image list_mcp_resources"}),
		aitest.Call("mcp__ref__get_tiny_image", map[string]any{}),
		aitest.Call("list_mcp_resources", map[string]any{}),
		aitest.Say("done"), aitest.Say("again"))
	w.run("mcp", "add", "ref", "--description", "A test server", "--", referenceServer, "stdio")
	wantAll(t, w.run("mcp", "list").stdout, "ref: connected", "get-sum")

	w.run("-p", "go")
	first := string(w.model.Requests()[0].Body)
	wantAll(t, first, `"tool_search"`, "- ref: A test server")
	wantNone(t, first, "mcp__ref__")
	wantAll(t, w.sent(), "is 42", "data:image/png;base64,", "demo://resource/")
	wantNone(t, w.sent(), "mcp__ref__echo")

	w.run("-c", "-p", "more")
	wantAll(t, w.sent(), `"function":{"name":"mcp__ref__get_sum","description"`)
}

func TestMCPFromAnExtension(t *testing.T) {
	testenv.Need(t, referenceServer)
	w := newWorld(t, aitest.Call("mcp__added__echo", map[string]any{"message": "hello"}), aitest.Say("done"))
	w.extension("adds", fmt.Sprintf(`pi.registerMcpServer("added", {command: %q, toolExposure: {echo: "direct"}})`, referenceServer))
	w.run("-p", "go")
	wantAll(t, w.sent(), "Echo: hello")
}

func TestMCPStaysOff(t *testing.T) {
	const servers = `{"mcpServers": {"gone": {"command": "no-such-program"}}}`
	w := newWorld(t, aitest.Say("a"), aitest.Say("b"), aitest.Say("c"), aitest.Say("d"))
	w.write(".pi/mcp.json", servers)
	for _, args := range [][]string{{}, {"--approve", "--no-mcp"}} {
		w.run(append(args, "-p", "go")...)
		wantNone(t, w.sent(), "tool_search")
	}
	w.run("--approve", "-p", "go")
	wantAll(t, w.sent(), "tool_search")
	w.extension("other", `pi.registerCommand("mcp", {handler() {}})`)
	w.run("--approve", "-p", "go")
	wantNone(t, w.sent(), "tool_search")
}

func TestMCPFaultsAreNamedInPrintMode(t *testing.T) {
	w := newWorld(t, aitest.Call("tool_search", map[string]any{"query": "anything"}), aitest.Say("done"))
	w.write(filepath.Join(w.agent, "mcp.json"), `{"mcpServers": {"gone": {"command": "no-such-program"},`+"\n"+`"typo": {"comand": "x"}}}`)
	wantAll(t, w.run("-p", "go").stderr, "mcp.json: line 2: mcpServers.typo", "MCP server gone")
	wantAll(t, w.sent(), "The server gone is not connected")
	wantAll(t, w.run("-p", "/mcp").stderr, "gone: failed")
}

func TestMCPAddAndRemove(t *testing.T) {
	w := newWorld(t)
	file := w.write(filepath.Join(w.agent, "mcp.json"), "{\n  // mine\n  \"other\": 1\n}\n")
	w.run("mcp", "add", "docs", "--url", "https://docs.invalid/mcp", "--bearer-token-env-var", "NOT_SET")
	w.run("mcp", "add", "-l", "tools", "--env", "A=b=c", "--", "program", "--help")
	wantAll(t, w.read(file), "// mine", `"Authorization": "Bearer ${NOT_SET}"`)
	wantAll(t, w.read(".pi/mcp.json"), `"A": "b=c"`, `"--help"`)
	wantAll(t, w.fail("mcp", "list", "--json"), `"state":"failed"`, "NOT_SET is not set", "not trusted")
	wantAll(t, w.fail("mcp", "add", "a b", "--", "program"), "letters, digits")
	w.run("mcp", "remove", "docs")
	wantAll(t, w.fail("mcp", "remove", "docs"), `no server "docs"`)
}
