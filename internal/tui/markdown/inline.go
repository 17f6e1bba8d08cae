package markdown

import (
	"html"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/util"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
)

// inlines draws a node's children. Styles are applied to each run of text, never
// around other styles, so that they nest whichever way they end themselves.
func (r renderer) inlines(parent ast.Node, style tui.Style) string {
	var out strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		out.WriteString(r.inline(node, style))
	}
	return out.String()
}

func (r renderer) inline(node ast.Node, style tui.Style) string {
	switch node := node.(type) {
	case *ast.Text:
		run := style.Apply(unescape(node.Value.Bytes(r.src)))
		if node.SoftLineBreak() || node.HardLineBreak() {
			run += "\n"
		}
		return run
	case *ast.CodeSpan:
		return r.Styles.Code.Apply(node.Value.Value(r.src))
	case *ast.Strong:
		return r.emphasized(node, bold, style, r.Styles.Bold)
	case *ast.Emphasis:
		return r.emphasized(node, italic, style, r.Styles.Italic)
	case *gfm.Strikethrough:
		return r.emphasized(node, struck, style, r.Styles.Strikethrough)
	case *ast.Link:
		return r.link(r.inlines(node, r.linkStyle()), unescape(node.Destination.Bytes(r.src)))
	case *ast.Image:
		return r.link(r.inlines(node, r.linkStyle()), unescape(node.Destination.Bytes(r.src)))
	case *ast.AutoLink:
		label := node.Label.Value(r.src)
		return r.link(r.linkStyle().Apply(label), label)
	case *ast.RawHTML:
		return r.rawHTML(node, style)
	}
	return r.inlines(node, style)
}

// emphasis is a set of the styles that can occur inside themselves.
type emphasis uint8

const (
	bold emphasis = 1 << iota
	italic
	struck
)

// emphasized adds a style unless it is in force. Twice would not show, and deep nesting would take cubic time.
func (r renderer) emphasized(node ast.Node, kind emphasis, outer, inner tui.Style) string {
	if r.inForce&kind != 0 {
		return r.inlines(node, outer)
	}
	r.inForce |= kind
	return r.inlines(node, within(outer, inner))
}

// rawHTML shows a tag as text, since models write "List<T>" far more often than HTML.
func (r renderer) rawHTML(node *ast.RawHTML, style tui.Style) string {
	tag := node.Value.Value(r.src)
	if tag == "<br>" || tag == "<br/>" || tag == "<br />" {
		return "\n"
	}
	return style.Apply(tag)
}

func (r renderer) linkStyle() tui.Style { return within(r.Styles.Link, r.Styles.Underline) }

// link always shows the target, because a label can lie about it.
func (r renderer) link(label, target string) string {
	plain := text.Strip(label)
	if r.Hyperlinks && (strings.HasPrefix(target, "https://") || strings.HasPrefix(target, "http://")) {
		label = text.Link(label, target)
	}
	if target == "" || strings.TrimPrefix(target, "mailto:") == plain {
		return label
	}
	return label + r.Styles.LinkURL.Apply(" ("+target+")")
}

// unescape resolves backslash escapes and character references. A reference
// can name a control character, which is dropped.
func unescape(raw []byte) string {
	rest := string(raw)
	var out strings.Builder
	for {
		i := strings.IndexAny(rest, `\&`)
		if i < 0 {
			return out.String() + rest
		}
		out.WriteString(rest[:i])
		resolved, length := resolveEscape(rest[i:])
		out.WriteString(resolved)
		rest = rest[i+length:]
	}
}

func resolveEscape(s string) (resolved string, length int) {
	const longestReference = len("&CounterClockwiseContourIntegral;")
	if s[0] == '\\' && len(s) > 1 && util.IsPunct(s[1]) {
		return s[1:2], 2
	}
	end := 1 + strings.IndexAny(s[1:min(len(s), longestReference)], `;&=\ `)
	if s[0] == '&' && s[end] == ';' {
		return text.Sanitize(html.UnescapeString(s[:end+1])), end + 1
	}
	return s[:1], 1
}
