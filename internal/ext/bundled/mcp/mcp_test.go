package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/ai/aitest"
	"github.com/tau/tau/harness"
	"github.com/tau/tau/internal/base/jsonx"
	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/internal/ext/bundled/codemode"
)

// start opens a session with one server, "docs", whose entry has more members.
func start(t *testing.T, members string, replies ...aitest.Reply) *harness.Session {
	t.Helper()
	return startAfter(t, nil, members, replies...)
}

// startAfter loads other extensions first.
func startAfter(t *testing.T, others []harness.Extension, members string, replies ...aitest.Reply) *harness.Session {
	t.Helper()
	server := sdk.NewServer(&sdk.Implementation{Name: "docs"}, &sdk.ServerOptions{Instructions: "Cite pages."})
	for name, parameter := range map[string]string{"findPages": "query", "delete-page": "id", "odd": "$filter"} {
		schema := map[string]any{"type": "object", "properties": map[string]any{parameter: map[string]any{"type": "string"}}}
		server.AddTool(&sdk.Tool{Name: name, InputSchema: schema}, func(_ context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "ran " + r.Params.Name}}}, nil
		})
	}
	for _, uri := range []string{"doc://a", "ui://app"} {
		server.AddResource(&sdk.Resource{URI: uri, Name: "r"}, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{Text: "page text"}}}, nil
		})
	}
	remote := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil))
	t.Cleanup(remote.Close)
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	testenv.WriteFiles(t, dir, map[string]string{"mcp.json": fmt.Sprintf(`{"mcpServers": {"docs": {"url": %q, %s}}}`, remote.URL, members)})
	session, err := harness.Open(t.Context(), harness.Options{
		Dir: dir, AgentDir: dir, Ephemeral: true, FixedModel: aitest.Model(), Provider: aitest.NewProvider(replies...),
		Extensions: append(others, new(Extension)),
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close(context.Background()) })
	return session
}

// prompt returns the text of each tool result so far.
func prompt(t *testing.T, session *harness.Session, text string) (results []string) {
	t.Helper()
	if _, err := session.Prompt(t.Context(), text); err != nil {
		t.Fatal(err)
	}
	for _, message := range session.Store().Context().Messages {
		if result, ok := message.(*ai.ToolResultMessage); ok {
			results = append(results, result.Content.Text())
		}
	}
	return results
}

func active(session *harness.Session) string { return strings.Join(session.ActiveTools()[4:], " ") }

func TestSearchLoadsOnlyWhatMatchesAndIsNotHidden(t *testing.T) {
	session := start(t, `"toolExposure": {"delete*": "hidden"}`,
		aitest.Call(searchName, map[string]any{"query": "find or delete a page", "limit": 1}),
		aitest.Call("mcp__docs__findPages", map[string]any{}),
		aitest.Call(searchName, map[string]any{"query": "delete odd"}),
		aitest.Call("mcp__docs__delete_page", map[string]any{}),
		aitest.Say("done"))
	results := prompt(t, session, "go")
	if !strings.Contains(results[0], "Cite pages.") || results[1] != "ran findPages" || !strings.HasPrefix(results[2], "None of") || strings.HasPrefix(results[3], "ran") {
		t.Errorf("got %q", results)
	}
	if got := active(session); got != "tool_search mcp__docs__findPages" {
		t.Error(got)
	}
}

func TestDirectToolsAndResources(t *testing.T) {
	session := start(t, `"exposure": "direct"`,
		aitest.Call("list_mcp_resources", map[string]any{}),
		aitest.Call(readName, map[string]any{"server": "docs", "uri": "doc://a"}),
		aitest.Call(readName, map[string]any{"server": "other", "uri": "doc://a"}),
		aitest.Say("done"))
	want := []string{`{"resources":[{"server":"docs","uri":"doc://a","name":"r"}]}`, "page text", "the servers with resources are: docs"}
	if got := prompt(t, session, "go"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := active(session); !strings.HasPrefix(got, "mcp__docs__delete_page mcp__docs__findPages list_") {
		t.Error(got)
	}
}

func TestTheCommandChangesTheSessionAndTheFile(t *testing.T) {
	session := start(t, `"enabled": false /* mine */`)
	for _, step := range [][2]string{{"enable", ""}, {"direct", "mcp__docs__findPages"}, {"disable", ""}} {
		prompt(t, session, "/mcp "+step[0]+" docs")
		if got := active(session); strings.Contains(got, "mcp__") != (step[1] != "") || strings.Contains(got, searchName) != (step[0] == "enable") {
			t.Errorf("after %s: %s", step[0], got)
		}
	}
	saved, _ := os.ReadFile(filepath.Join(session.Dir(), "mcp.json"))
	for _, want := range []string{`"enabled": false`, "/* mine */", `"exposure": "direct"`} {
		if !strings.Contains(string(saved), want) {
			t.Errorf("%s lacks %s", saved, want)
		}
	}
}

func TestNamesAreShortAndDistinct(t *testing.T) {
	long := strings.Repeat("x", 80)
	names := toolNames("mcp__s", []*sdk.Tool{{Name: "a.b"}, {Name: "a-b"}, {Name: long + "1"}, {Name: long + "2"}, {Name: "größe"}})
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) != 5 || len(names[2]) != maxName || names[4] != "mcp__s__gr__e" {
		t.Errorf("got %q", names)
	}
}

func TestACredentialIsMaskedBeforeAResultIsCutOrSaved(t *testing.T) {
	const key = "sk-made-up-4f9a1c7e2b8d6035"
	t.Setenv("OPENAI_API_KEY", key)
	a := (&hub{session: start(t, `"enabled": false`)}).newAnswer()
	a.say(strings.Repeat("x", maxText/2-20) + key + strings.Repeat("x", maxText))
	text := a.result().Content.Text()
	_, path, _ := strings.Cut(text, "saved in ")
	path, _, _ = strings.Cut(path, "]")
	if saved, err := os.ReadFile(path); err != nil || strings.Contains(text+string(saved), "4f9a1c") {
		t.Errorf("the credential got through, or %v", err)
	}
}

func TestLargeAndBinaryResultsGoToFiles(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	whole := "start" + strings.Repeat("é", maxText) + "end"
	text := new(answer).toolResult("s", "t", &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: whole}}}).Content.Text()
	_, path, _ := strings.Cut(text, "saved in ")
	path, _, _ = strings.Cut(path, "]")
	if saved, _ := os.ReadFile(path); string(saved) != whole || len(text) > maxText+300 || !utf8.ValidString(text) || !strings.HasSuffix(text, "end") {
		t.Errorf("got %d bytes, and %d in %q", len(text), len(saved), path)
	}
	result := new(answer).toolResult("s", "t", &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.ImageContent{MIMEType: "image/png", Data: []byte("damaged")}}})
	if got := string(jsonx.Must(result.Content)); !strings.Contains(got, "saved in") || strings.Contains(got, `"type":"image"`) || !result.IsError {
		t.Error(got)
	}
	if got := new(answer).toolResult("s", "t", &sdk.CallToolResult{StructuredContent: map[string]any{"n": json.Number("1")}}).Content.Text(); got != `{"n":1}` {
		t.Error(got)
	}
}

func TestAToolThatProvidersRejectIsLeftToScripts(t *testing.T) {
	session := startAfter(t, []harness.Extension{harness.ExtensionFunc(codemode.Load)}, `"description": "d"`,
		aitest.Call(searchName, map[string]any{"query": "odd"}),
		aitest.Call(scriptTool, map[string]any{"code": `return (await tools.mcp__docs__odd({$filter: "x"})).content[0].text`}),
		aitest.Say("done"))
	results := prompt(t, session, "go")
	if !strings.Contains(results[0], "only a codemode script") || !strings.Contains(results[1], "ran odd") {
		t.Errorf("got %q", results)
	}
	if session.SetActiveTools([]string{"read", "mcp__docs__odd"}); !slices.Equal(session.ActiveTools(), []string{"read"}) {
		t.Errorf("the active tools are %q", session.ActiveTools())
	}
}

func TestAReplacementIsSwitchedOnOnlyIfItReachesTools(t *testing.T) {
	for metadata, want := range map[string]string{`{"reachesTools": "all"}`: "codemode", `{}`: "tool_search"} {
		own := harness.ExtensionFunc(func(_ context.Context, api *harness.API) error {
			tool := harness.Tool{Inactive: true, Metadata: []byte(metadata)}
			tool.Name = scriptTool
			api.RegisterTool(tool)
			return nil
		})
		if got := active(startAfter(t, []harness.Extension{own}, `"exposure": "codemode"`)); got != want {
			t.Errorf("%s: got %q, want %q", metadata, got, want)
		}
	}
}
