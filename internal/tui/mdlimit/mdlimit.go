// Package mdlimit keeps the time to parse Markdown in proportion to its length.
// goldmark is quadratic in a line or paragraph of unclosed marks, which is what
// a model writes when it is stuck in a loop.
package mdlimit

import (
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const maxBytes = 8 << 10

// Option makes an HTML block of each longer line or paragraph outside fenced
// code. Such a block is not parsed further, and Tau shows it as text.
func Option() goldmark.Option {
	const first, afterTables = 0, 1000
	return goldmark.WithParserOptions(
		parser.WithBlockParsers(util.Prioritized(longLine{}, first)),
		parser.WithParagraphTransformers(util.Prioritized(longParagraph{}, afterTables)))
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
	block := ast.NewHTMLBlock(ast.HTMLBlockType7)
	block.Lines().Append(line)
	return block, parser.NoChildren
}

func (longLine) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (longLine) Close(ast.Node, text.Reader, parser.Context)                 {}
func (longLine) CanInterruptParagraph() bool                                 { return true }
func (longLine) CanAcceptIndentedLine() bool                                 { return false }

type longParagraph struct{}

func (longParagraph) Transform(paragraph *ast.Paragraph, _ text.Reader, _ parser.Context) {
	lines := paragraph.Lines()
	if lines.Len() == 0 || lines.At(lines.Len()-1).Stop-lines.At(0).Start <= maxBytes {
		return
	}
	block := ast.NewHTMLBlock(ast.HTMLBlockType7)
	block.SetLines(lines)
	block.SetPos(paragraph.Pos())
	paragraph.Parent().ReplaceChild(paragraph.Parent(), paragraph, block)
}
