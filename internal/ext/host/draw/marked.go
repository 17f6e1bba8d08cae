package draw

import (
	"context"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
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

func markedDialect() goldmark.Markdown {
	return goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
}

func toHTML(_ context.Context, document string) (string, error) {
	var out strings.Builder
	err := markedDialect().Convert([]byte(document), &out)
	return out.String(), err
}

func lex(document string) (tokens []token) {
	source, start := []byte(document), 0
	for block := markedDialect().Parser().Parse(text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
		end := len(document)
		if next := block.NextSibling(); next != nil {
			end = max(strings.LastIndexByte(document[:max(next.Pos(), 0)], '\n')+1, start)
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
	t := token{Type: strings.ToLower(block.Kind().String()), Text: strings.TrimSuffix(string(block.Lines().Value(source)), "\n")}
	switch block := block.(type) {
	case *ast.FencedCodeBlock:
		if t.Type = "code"; block.Info != nil {
			t.Lang = string(block.Info.Value(source))
		}
	case *ast.CodeBlock:
		t.Type = "code"
	case *ast.Heading:
		t.Depth = block.Level
	case *ast.ThematicBreak:
		t.Type = "hr"
	case *ast.HTMLBlock:
		t.Type = "html"
	}
	return t
}
