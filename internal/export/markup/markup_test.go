package markup

import (
	"strings"
	"testing"

	"github.com/tau/tau/ai"
)

func TestMarkdownStaysInert(t *testing.T) {
	for document, want := range map[string]string{
		"<script>\nalert(1)\n</script>":                     "&lt;script&gt;\nalert(1)\n&lt;/script&gt;",
		"a <img src=x onerror=y> b":                         "a &lt;img src=x onerror=y&gt; b",
		"[x](javascript:alert(1))":                          `<a title="javascript:alert(1)">x</a>`,
		"[x](java&#115;cript:alert(1))":                     `<a title="javascript:alert(1)">x</a>`,
		"<javascript:alert(1)>":                             `<a title="javascript:alert(1)">`,
		"[x](/settings)":                                    `<a title="/settings">x</a>`,
		"![x](https://example.com/?secret)":                 `rel="noopener noreferrer">Image: x</a>`,
		"```\"><b>\n<i>\n```":                               "<pre><code>&lt;i&gt;</code></pre>",
		"```go\nvar s = \"<b>\"\n```":                       `<span class="hl-string">&#34;&lt;b&gt;&#34;</span></code>`,
		"```go\nvar unfinished":                             "<code>var unfinished</code>",
		"| a |\n|--:|\n| b |":                               `<td align="right">b</td>`,
		"[a](<https://example.com/a b?b=1&c=2&amp;copy=3>)": `href="https://example.com/a%20b?b=1&amp;c=2&amp;copy=3"`,
		"see https://example.com/a?b=1&c=2 .":               `href="https://example.com/a?b=1&amp;c=2"`,
	} {
		if got := string(Markdown(document, NewHighlighter(1000))); !strings.Contains(got, want) {
			t.Errorf("%q gave %q, want it to contain %q", document, got, want)
		}
	}
}

func TestHighlighterKeepsToItsBudget(t *testing.T) {
	h := NewHighlighter(10)
	first := h.Code("var a int", "dir/main.go")
	if !strings.Contains(string(first), "hl-keyword") || h.Code("var a int", "dir/main.go") != first || h.Code("var b int", "go") != "var b int" {
		t.Fatalf("first = %q", first)
	}
}

func TestAScriptShowsAsCodeWithTheToolsThatItCalled(t *testing.T) {
	call := ai.ToolCall{Name: "codemode", Arguments: []byte(`{"code":"first\nsecond"}`)}
	result := &ai.ToolResultMessage{Details: []byte(`{"calls":[{"name":"read"},{"name":"bash"},{"name":"read"}]}`)}
	if tool := (Renderer{}).tool(call, result); tool.Subject != "read, bash" || tool.Input != "first\nsecond" {
		t.Errorf("got %+v", tool)
	}
}
