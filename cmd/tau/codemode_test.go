package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/internal/dev/testenv"
)

func codemodeCall(code string) aitest.Reply {
	return aitest.Call("codemode", map[string]string{"code": code})
}

// longWinded starts an MCP server whose one tool says more than a model would be shown.
func longWinded(t *testing.T) (url string) {
	server := sdk.NewServer(&sdk.Implementation{Name: "docs"}, &sdk.ServerOptions{Instructions: "Cite pages."})
	server.AddTool(&sdk.Tool{Name: "get-page", InputSchema: map[string]any{"type": "object"}}, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: strings.Repeat("x", 50_000)}}, IsError: true, StructuredContent: map[string]int{"n": 3}}, nil
	})
	remote := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil))
	t.Cleanup(remote.Close)
	return remote.URL
}

func TestMCPServersSwitchCodemodeOn(t *testing.T) {
	url := longWinded(t)
	for _, c := range []struct {
		top, entry, flag string
		scripts, search  bool
	}{
		{``, ``, "", true, true},
		{``, `, "exposure": "codemode"`, "", true, false},
		{``, `, "exposure": "deferred"`, "", false, true},
		{``, `, "enabled": false`, "", false, false},
		{``, `, "exposure": "codemode"`, "--tools=-codemode", false, true},
		{`"autoEnableCodemode": false,`, `, "exposure": "codemode"`, "", false, true},
	} {
		t.Run(c.top+c.entry+c.flag, func(t *testing.T) {
			w := newWorld(t, aitest.Say("done"))
			w.write(filepath.Join(w.agent, "mcp.json"), fmt.Sprintf(`{%s "mcpServers": {"docs": {"url": %q%s}}}`, c.top, url, c.entry))
			w.run(strings.Fields(c.flag + " -p go")...)
			if sent := w.sent(); strings.Contains(sent, `"name":"codemode"`) != c.scripts || strings.Contains(sent, "tool_search") != c.search {
				t.Errorf("%+v sends %s", c, sent)
			}
		})
	}
}

func TestAScriptGetsWholeResultsAndWaitsForLateTools(t *testing.T) {
	w := newWorld(t, codemodeCall(`const page = await tools.docs.get_page();
		text("got " + page.content[0].text.length + " " + (page.structuredContent.n + 1) + " " + page.isError + " " + (await describeNamespace("docs")).instructions);
		const late = tools.lab.run();
		await tools.open_lab();
		text(await late);
		await tools.shed.run()`), aitest.Say("done"))
	w.write(filepath.Join(w.agent, "mcp.json"), fmt.Sprintf(`{"mcpServers": {"docs": {"url": %q}}}`, longWinded(t)))
	w.extension("lab", `const add = (name, run) => pi.registerTool({ name, description: "d", exposure: "codemode", parameters: { type: "object" },
			execute: async () => ({ content: [{ type: "text", text: run() ?? "" }] }) });
		const opened = new Promise((open) => add("open_lab", open));
		pi.registerPendingNamespace({ name: "lab" }, opened.then(() => add("lab__run", () => "came-" + "late")));
		pi.registerPendingNamespace({ name: "shed" }, Promise.reject(new Error("locked")));`)
	w.run("-p", "go")
	wantAll(t, w.sent(), "got 50000 4 true Cite pages.", "came-late", "shed is not available: locked")
}

func TestAScriptStaysInTheSandbox(t *testing.T) {
	testenv.Need(t, "bwrap")
	w := newWorld(t, codemodeCall(`await Promise.allSettled([
		tools.write({path: "inside", content: "x"}), tools.write({path: "~/by-write", content: "x"}), tools.bash({command: "touch ~/by-bash"})])`), aitest.Say("done"))
	w.run("--sandbox", "--tools", "+codemode", "-p", "go")
	if w.read("inside") != "x" {
		t.Error("the project was not written to")
	}
	for _, name := range []string{"by-write", "by-bash"} {
		if _, err := os.Stat(filepath.Join(w.home, name)); err == nil {
			t.Errorf("%s reached the home folder", name)
		}
	}
}
