// Package markdown draws Markdown, highlighted code and diffs as terminal lines.
package markdown

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/mdlimit"
	"github.com/tau/tau/internal/tui/text"
)

// Options say how a document looks.
type Options struct {
	Styles     Styles
	PadX, PadY int
	// Base styles ordinary text, and Background fills the lines.
	Base, Background tui.Style
	// Hyperlinks makes links clickable. Their targets are shown either way.
	Hyperlinks bool
	// KeepEscapes trusts the escape sequences in the text, which are otherwise dropped.
	KeepEscapes bool
}

// Markdown is a component that shows a document. When text is appended, it
// parses and draws again only the blocks that the new text can still change.
type Markdown struct {
	options Options
	text    string
	cache   tui.Cache
	code    highlighter
	settled settled
}

// settled is the start of a document, up to a block that no appended text can move.
type settled struct {
	width int
	text  string
	lines []string
}

// New returns a component that shows text.
func New(text string, options Options) *Markdown {
	return &Markdown{options: options, text: text}
}

// SetText replaces the document.
func (m *Markdown) SetText(text string) {
	if text != m.text {
		m.text = text
		m.cache.Invalidate()
	}
}

// Invalidate implements [tui.Component].
func (m *Markdown) Invalidate() { *m = Markdown{options: m.options, text: m.text} }

// Render implements [tui.Component].
func (m *Markdown) Render(width int) []string { return m.cache.Lines(width, m.render) }

var newParser = sync.OnceValue(func() parser.Parser {
	return mdlimit.NewParser(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewTaskListItemParser())
})

func (m *Markdown) render(width int) []string {
	document := m.text
	if !m.options.KeepEscapes {
		document = text.Sanitize(document)
	}
	if m.settled.width != width || !strings.HasPrefix(document, m.settled.text) {
		m.settled = settled{width: width}
	}
	root, src, hasReferences := parse(document[len(m.settled.text):])
	if hasReferences && m.settled.text != "" {
		// A link's definition changes the blocks before it.
		m.settled = settled{width: width}
		root, src, _ = parse(document)
	}

	r := renderer{Options: &m.options, src: src, code: &m.code, base: m.options.Base}
	offset, lines := len(m.settled.text), slices.Clone(m.settled.lines)
	for block := root.FirstChild(); block != nil; block = block.NextSibling() {
		if start, ok := settledStart(block, src); ok && !hasReferences {
			m.settled.text, m.settled.lines = document[:offset+start], slices.Clip(lines)
		}
		drawn := r.block(block, tui.Inner(width, m.options.PadX))
		if len(lines) > 0 && len(drawn) > 0 {
			drawn = slices.Insert(drawn, 0, "")
		}
		lines = append(lines, tui.Frame(drawn, width, m.options.PadX, 0, m.options.Background)...)
	}
	if m.options.PadY == 0 || len(lines) == 0 {
		return lines
	}
	margin := tui.Frame(make([]string, m.options.PadY), width, 0, 0, m.options.Background)
	return slices.Concat(margin, lines, margin)
}

func parse(document string) (root ast.Node, src []byte, hasReferences bool) {
	src = []byte(document)
	context := parser.NewContext()
	root = newParser().Parse(src, parser.WithContext(context))
	return root, src, len(context.LinkDefinitions()) > 0
}

// settledStart returns where a top-level block's line starts, if parsing can
// resume there for good: the line is complete, and the one above it is empty.
func settledStart(block ast.Node, src []byte) (start int, ok bool) {
	at := mdlimit.Start(block)
	if at < 0 || at > len(src) {
		return 0, false
	}
	start = bytes.LastIndexByte(src[:at], '\n') + 1
	return start, bytes.HasSuffix(src[:start], []byte("\n\n")) && bytes.IndexByte(src[at:], '\n') >= 0
}
