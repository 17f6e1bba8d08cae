package markdown

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/text"
)

const (
	maxRuleWidth = 80
	// minNestedWidth is the room below which lists and quotes stop indenting.
	minNestedWidth = 8
)

// A renderer draws the nodes of one parsed text.
type renderer struct {
	*Options
	src  []byte
	code *highlighter
	// base styles the text of the enclosing block.
	base tui.Style
	// inForce has the emphases that enclose what is being drawn.
	inForce emphasis
}

func (r renderer) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.Paragraph:
		return text.Wrap(r.checkBox(node)+r.inlines(node, r.base), width)
	case *ast.Heading:
		return text.Wrap(r.heading(node), width)
	case *ast.CodeBlock:
		return r.codeBlock(node, width)
	case *ast.List:
		return r.list(node, width)
	case *ast.Blockquote:
		r.base = within(r.Styles.Quote, r.Styles.Italic)
		bar := r.Styles.QuoteBorder.Apply("│") + " "
		return r.nested(node, bar, bar, width, true)
	case *ast.ThematicBreak:
		return []string{r.Styles.Rule.Apply(strings.Repeat("─", min(width, maxRuleWidth)))}
	case *ast.HTMLBlock:
		return text.Wrap(r.base.Apply(strings.TrimRight(node.Value.Str(r.src), "\n")), width)
	case *gfm.Table:
		return r.table(node, width)
	}
	return nil
}

// checkBox returns the box in front of the first paragraph of a task, or "".
func (r renderer) checkBox(node *ast.Paragraph) string {
	status, isTask := extension.TaskStatusOf(node.Parent())
	switch {
	case !isTask || node.PreviousSibling() != nil:
		return ""
	case status == extension.TaskStatusCompleted:
		return r.Styles.ListBullet.Apply("[x]") + " "
	}
	return r.Styles.ListBullet.Apply("[ ]") + " "
}

func (r renderer) heading(node *ast.Heading) string {
	style := within(r.Styles.Heading, r.Styles.Bold)
	switch node.Level {
	case 1:
		return r.inlines(node, within(style, r.Styles.Underline))
	case 2:
		return r.inlines(node, style)
	}
	return style(strings.Repeat("#", node.Level)+" ") + r.inlines(node, style)
}

func (r renderer) codeBlock(node *ast.CodeBlock, width int) []string {
	segments := node.Value.Segments()
	code := strings.TrimSuffix(string(node.Value.Bytes(r.src)), "\n")
	language, _ := node.Language(r.src)
	language = strings.Clone(text.Sanitize(language)) // a character reference can name a control character
	var styled []string
	switch {
	case len(segments) == 0:
	case r.Styles.Highlight == nil:
		styled = styleLines(code, r.Styles.CodeBlock)
	case language != "" && segments[len(segments)-1].Stop >= len(r.src): // no closing fence yet
		styled = r.code.openBlock(snippet{code, language}, r.Styles.Highlight)
	default:
		styled = r.code.block(snippet{code, language}, r.Styles.Highlight)
	}

	indent := r.Styles.CodeIndent
	if width-text.Width(indent) < minNestedWidth {
		indent = ""
	}
	lines := text.Wrap(r.Styles.CodeBlockBorder.Apply("```"+language), width)
	for _, line := range styled {
		for _, row := range text.Wrap(line, width-text.Width(indent)) {
			lines = append(lines, indent+row)
		}
	}
	return append(lines, text.Wrap(r.Styles.CodeBlockBorder.Apply("```"), width)...)
}

func styleLines(code string, style tui.Style) []string {
	lines := strings.Split(code, "\n")
	for i, line := range lines {
		lines[i] = style.Apply(line)
	}
	return lines
}

func (r renderer) list(node *ast.List, width int) []string {
	var lines []string
	number := node.Start
	for item := node.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "-"
		if node.IsOrdered() {
			marker = strconv.Itoa(number) + "."
			number++
		}
		if !node.IsTight && lines != nil {
			lines = append(lines, "")
		}
		lines = append(lines, r.nested(item, r.Styles.ListBullet.Apply(marker)+" ", text.Spaces(len(marker)+1), width, !node.IsTight)...)
	}
	return lines
}

// nested draws a container's blocks, with one prefix on the first line and another on the rest.
func (r renderer) nested(parent ast.Node, first, rest string, width int, spaced bool) []string {
	if width-text.Width(rest) < minNestedWidth {
		first, rest = "", ""
	}
	var lines []string
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		if spaced && lines != nil {
			lines = append(lines, "")
		}
		lines = append(lines, r.block(child, width-text.Width(rest))...)
	}
	if lines == nil {
		return []string{first}
	}
	for i := range lines {
		lines[i], first = first+lines[i], rest
	}
	return lines
}
