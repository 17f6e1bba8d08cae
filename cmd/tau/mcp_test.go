package main

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/ext/mcpclient"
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

// serveReference starts the reference server on streamable HTTP, and returns once it listens.
func serveReference(t *testing.T, address *net.TCPAddr) (stop func()) {
	server := exec.Command(testenv.Need(t, referenceServer), "streamableHttp")
	server.Env = []string{"PATH=" + os.Getenv("PATH"), fmt.Sprint("PORT=", address.Port)}
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	stop = func() { _, _ = server.Process.Kill(), server.Wait() }
	t.Cleanup(stop)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.Contains(lines.Text(), "listening") {
			return stop
		}
	}
	t.Fatal("the reference server ended")
	return nil
}

func TestMCPOverHTTPOutlivesARestartOfTheServer(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	stop := serveReference(t, address)

	entry := mcpclient.Entry{Name: "ref", Config: mcpclient.Config{URL: fmt.Sprintf("http://%s/mcp", address)}}
	server := mcpclient.Open(entry, mcpclient.Options{Dir: t.TempDir(), AgentDir: t.TempDir()})
	defer server.Close()
	sum := func() {
		t.Helper()
		result, err := server.Call(t.Context(), "get-sum", []byte(`{"a":40,"b":2}`), func(string) {})
		if err != nil {
			t.Fatal(err)
		}
		wantAll(t, string(jsonx.Must(result)), "is 42")
	}
	sum()
	stop()
	serveReference(t, address)
	sum()

	w := newWorld(t, aitest.Call("read_mcp_resource", map[string]any{"server": "ref", "uri": "demo://resource/dynamic/blob/1"}), aitest.Say("done"))
	w.run("mcp", "add", "ref", "--url", entry.URL, "--exposure", "direct")
	w.run("-p", "go")
	wantAll(t, w.sent(), "mcp__ref__echo", "This is a base64 blob")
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
	wantAll(t, w.run("-p", "/mcp").stderr, "No MCP servers")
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

func TestAnMCPServerGetsOnlyTheKeysThatItsEntryNames(t *testing.T) {
	w := newWorld(t)
	w.env = append(w.env, "OPENAI_API_KEY=openai-key", "GROQ_API_KEY=groq-key", "XAI_API_KEY=xai-key", "SAVED=saved-key", "PLAIN=plain-value")
	w.write(filepath.Join(w.agent, "auth.json"), `{"mistral": {"type": "api_key", "key": "${SAVED}"}}`)
	w.write(filepath.Join(w.agent, "mcp.json"), `{"mcpServers": {"s": {
		"command": "sh", "args": ["-c", "env > seen", "XAI_API_KEY"], "env": {"MINE": "${GROQ_API_KEY}"}, "exposure": "direct"}}}`)
	for _, start := range []func(){func() { w.run("-p", "go") }, func() { w.fail("mcp", "list") }} {
		w.write("seen", "")
		start()
		wantAll(t, w.read("seen"), "PLAIN=plain-value", "MINE=groq-key", "XAI_API_KEY=xai-key")
		wantNone(t, w.read("seen"), "openai-key", "saved-key", "GROQ_API_KEY")
	}
}
