package markup

import (
	"bytes"
	"html"
	"html/template"
	"net/url"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/tau/tau/internal/tui/mdlimit"
)

// highlighterKey is where a document keeps its highlighter, so that all can share one converter.
const highlighterKey = "highlighter"

var converter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		mdlimit.Option(),
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough, extension.TaskList, extension.Linkify),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(untrusted{}, 0))))
})

// Markdown renders a document. HTML in it shows as text, and an image as a
// link, since loading one would let a model send data anywhere.
func Markdown(document string, h *Highlighter) template.HTML {
	source := []byte(document)
	root := converter().Parser().Parse(text.NewReader(source))
	root.OwnerDocument().AddMeta(highlighterKey, h)
	var out strings.Builder
	_ = converter().Renderer().Render(&out, source, root) // neither the builder nor a node fails
	return template.HTML(out.String())
}

// untrusted renders the nodes that could otherwise act on the page.
type untrusted struct{}

func (untrusted) RegisterFuncs(nodes renderer.NodeRendererFuncRegisterer) {
	register := func(kind ast.NodeKind, render func(source []byte, node ast.Node, entering bool) string) {
		nodes.Register(kind, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			_, err := w.WriteString(render(source, node, entering))
			return ast.WalkContinue, err
		})
	}
	register(ast.KindFencedCodeBlock, renderCode)
	register(ast.KindHTMLBlock, renderHTML)
	register(ast.KindRawHTML, renderHTML)
	register(ast.KindLink, renderLink)
	register(ast.KindImage, renderLink)
	register(ast.KindAutoLink, renderLink)
}

func renderCode(source []byte, node ast.Node, entering bool) string {
	if !entering {
		return "</code></pre>\n"
	}
	h, _ := node.OwnerDocument().Meta()[highlighterKey].(*Highlighter)
	lines := node.Lines()
	if lines.Len() > 0 && len(bytes.TrimSpace(source[lines.At(lines.Len()-1).Stop:])) == 0 {
		h = nil // no fence closes the block yet, so it would be lexed again with each new word
	}
	code := strings.TrimSuffix(string(lines.Value(source)), "\n")
	return "<pre><code>" + string(h.Code(code, string(node.(*ast.FencedCodeBlock).Language(source))))
}

func renderHTML(source []byte, node ast.Node, entering bool) string {
	if !entering {
		return ""
	}
	if inline, ok := node.(*ast.RawHTML); ok {
		return html.EscapeString(string(inline.Segments.Value(source)))
	}
	block := node.(*ast.HTMLBlock)
	literal := string(block.Lines().Value(source))
	if block.HasClosure() {
		literal += string(block.ClosureLine.Value(source))
	}
	return `<p class="plain">` + html.EscapeString(strings.TrimSuffix(literal, "\n")) + "</p>\n"
}

func renderLink(source []byte, node ast.Node, entering bool) string {
	if !entering {
		return "</a>"
	}
	var target, label string
	switch n := node.(type) {
	case *ast.Link:
		target = string(util.URLEscape(n.Destination, true))
	case *ast.Image:
		target, label = string(util.URLEscape(n.Destination, true)), "Image: "
	case *ast.AutoLink:
		target, label = string(n.URL(source)), html.EscapeString(string(n.Label(source)))
	}
	if u, err := url.Parse(target); err != nil || (u.Scheme != "http" && u.Scheme != "https" && u.Scheme != "mailto") {
		return `<a title="` + html.EscapeString(target) + `">` + label
	}
	return `<a href="` + html.EscapeString(target) + `" target="_blank" rel="noopener noreferrer">` + label
}
