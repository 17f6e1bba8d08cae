package draw

import (
	"context"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/text"

	"github.com/tau/tau/internal/tui/mdlimit"
)

// token is a top-level block, in the form that the marked library gives it.
// The raw texts of a document's tokens add up to the document.
type token struct {
	Type  string `json:"type"`
	Raw   string `json:"raw"`
	Text  string `json:"text"`
	Lang  string `json:"lang,omitzero"`
	Depth int    `json:"depth,omitzero"`
}

func parseGFM(source []byte) ast.Node {
	return parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse(source)
}

func toHTML(_ context.Context, document string) (string, error) {
	var out strings.Builder
	source := []byte(document)
	err := html.New(html.WithUnsafe(), html.WithExtensions(extension.NewGFMHTMLRenderer())).Render(&out, source, parseGFM(source))
	return out.String(), err
}

func lex(document string) (tokens []token) {
	source, start := []byte(document), 0
	for block := parseGFM(source).FirstChild(); block != nil; block = block.NextSibling() {
		end := len(document)
		if next := block.NextSibling(); next != nil {
			end = max(strings.LastIndexByte(document[:max(mdlimit.Start(next), 0)], '\n')+1, start)
		}
		t := describeBlock(block, source)
		t.Raw = strings.TrimRight(document[start:end], "\n")
		tokens = append(tokens, t)
		if space := document[start+len(t.Raw) : end]; space != "" {
			tokens = append(tokens, token{Type: "space", Raw: space})
		}
		start = end
	}
	return tokens
}

func describeBlock(block ast.Node, source []byte) token {
	t := token{Type: strings.ToLower(block.Kind().String())}
	var lines text.Lines
	switch block := block.(type) {
	case *ast.Paragraph:
		lines = text.NewLinesFromSegments(block.Source())
	case *ast.CodeBlock:
		t.Type, t.Lang, lines = "code", block.Info.Str(source), block.Value
	case *ast.Heading:
		t.Depth, lines = block.Level, text.NewLinesFromSegments(block.Source())
	case *ast.ThematicBreak:
		t.Type = "hr"
	case *ast.HTMLBlock:
		t.Type, lines = "html", block.Value
	}
	t.Text = strings.TrimSuffix(lines.Str(source), "\n")
	return t
}
