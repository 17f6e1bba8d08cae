package markup

import (
	"bytes"
	"html"
	"html/template"
	"io"
	"net/url"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	htmlrenderer "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

	"github.com/tau/tau/internal/tui/mdlimit"
)

// highlighterKey is where a document keeps its highlighter, so that all can share one renderer.
const highlighterKey = "highlighter"

var markdownParser = sync.OnceValue(func() parser.Parser { return mdlimit.NewParser(extension.NewGFMParser()) })

// markdownRenderer has its own way with the nodes that could otherwise act on the page.
var markdownRenderer = sync.OnceValue(func() htmlrenderer.Renderer {
	return htmlrenderer.New(
		htmlrenderer.WithExtensions(
			extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.NewStrikethroughHTMLRenderer(), extension.NewTaskListItemHTMLRenderer()),
		htmlrenderer.WithNodeRenderers(map[ast.NodeKind]htmlrenderer.NodeRenderer{
			ast.KindCodeBlock: writing(renderCode),
			ast.KindHTMLBlock: writing(renderHTML),
			ast.KindRawHTML:   writing(renderHTML),
			ast.KindLink:      writing(renderLink),
			ast.KindImage:     writing(renderLink),
			ast.KindAutoLink:  writing(renderLink),
		}))
})

// Markdown renders a document. HTML in it shows as text, and an image as a
// link, since loading one would let a model send data anywhere.
func Markdown(document string, h *Highlighter) template.HTML {
	source := []byte(document)
	root := markdownParser().Parse(source)
	root.OwnerDocument().AddMeta(highlighterKey, h)
	var out strings.Builder
	out.Grow(2 * len(source))
	_ = markdownRenderer().Render(&out, source, root) // neither the builder nor a node fails
	return template.HTML(out.String())
}

func writing(render func(source []byte, node ast.Node, entering bool) string) htmlrenderer.NodeRenderer {
	return htmlrenderer.NodeRendererFunc(func(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
		_, err := io.WriteString(w, render(source, node, entering))
		return ast.WalkContinue, err
	})
}

func renderCode(source []byte, node ast.Node, entering bool) string {
	if !entering {
		return "</code></pre>\n"
	}
	block := node.(*ast.CodeBlock)
	h, _ := node.OwnerDocument().Metadata()[highlighterKey].(*Highlighter)
	if lines := block.Value.Segments(); len(lines) > 0 && len(bytes.TrimSpace(source[lines[len(lines)-1].Stop:])) == 0 {
		h = nil // no fence closes the block yet, so it would be lexed again with each new word
	}
	language, _ := block.Language(source)
	return "<pre><code>" + string(h.Code(strings.TrimSuffix(block.Value.Str(source), "\n"), language))
}

func renderHTML(source []byte, node ast.Node, entering bool) string {
	if !entering {
		return ""
	}
	if inline, ok := node.(*ast.RawHTML); ok {
		return html.EscapeString(inline.Value.Str(source))
	}
	return `<p class="plain">` + html.EscapeString(strings.TrimSuffix(node.(*ast.HTMLBlock).Value.Str(source), "\n")) + "</p>\n"
}

func renderLink(source []byte, node ast.Node, entering bool) string {
	if !entering {
		return "</a>"
	}
	var target, label string
	switch n := node.(type) {
	case *ast.Link:
		target = address(n.Destination.Value(source))
	case *ast.Image:
		target, label = address(n.Destination.Value(source)), "Image: "
	case *ast.AutoLink:
		target, label = n.Destination.Value(source), html.EscapeString(n.Label.Value(source))
	}
	if u, err := url.Parse(target); err != nil || (u.Scheme != "http" && u.Scheme != "https" && u.Scheme != "mailto") {
		return `<a title="` + html.EscapeString(target) + `">` + label
	}
	return `<a href="` + html.EscapeString(target) + `" target="_blank" rel="noopener noreferrer">` + label
}

// address percent-encodes a link's destination. goldmark escapes it for HTML too, which is left to the caller here.
func address(destination string) string {
	return html.UnescapeString(string(util.URLEscape([]byte(destination))))
}
