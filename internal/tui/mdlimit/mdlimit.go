// Package mdlimit keeps the time to parse Markdown in proportion to its length.
// goldmark is quadratic in a line or paragraph of unclosed marks, which is what
// a model writes when it is stuck in a loop.
package mdlimit

import (
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

const maxBytes = 8 << 10

// NewParser returns a parser that makes an HTML block of each longer line or
// paragraph outside fenced code. Such a block is not parsed further, and Tau shows it as text.
func NewParser(extensions ...parser.Extension) parser.Parser {
	const first, afterTables = 0, 1000
	return parser.New(
		parser.WithExtensions(extensions...),
		parser.WithBlockParsers(util.Prioritized[parser.BlockParser](longLine{}, first)),
		parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](longParagraph{}, afterTables)))
}

// Start returns where a block starts in its source, or -1. goldmark's own answer is -1 for a paragraph of one line.
func Start(block ast.Node) int {
	if paragraph, ok := block.(*ast.Paragraph); ok && len(paragraph.Source()) > 0 {
		return paragraph.Source()[0].Start
	}
	return block.Pos()
}

type longLine struct{}

// Trigger names the marks of blocks that can nest, and of headings. Other lines become paragraphs.
func (longLine) Trigger() []byte { return []byte("-+*>#0123456789") }

func (longLine) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	_, line := reader.PeekLine()
	if line.Len() <= maxBytes {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	block := ast.NewHTMLBlock(ast.HTMLBlockKind7)
	block.Value.AppendSegment(line)
	return block, parser.NoChildren
}

func (longLine) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (longLine) Close(ast.Node, text.Reader, parser.Context)                 {}
func (longLine) CanInterruptParagraph() bool                                 { return true }
func (longLine) CanAcceptIndentedLine() bool                                 { return false }

type longParagraph struct{}

func (longParagraph) Transform(paragraph *ast.Paragraph, _ text.Reader, _ parser.Context) {
	lines := paragraph.Source()
	if len(lines) == 0 || lines[len(lines)-1].Stop-lines[0].Start <= maxBytes {
		return
	}
	block := ast.NewHTMLBlock(ast.HTMLBlockKind7)
	block.Value = text.NewLinesFromSegments(lines)
	block.SetPos(lines[0].Start)
	paragraph.Parent().ReplaceChild(paragraph, block)
}
