package markdown

import (
	"github.com/tau/tau/internal/tui"
	"github.com/tau/tau/internal/tui/theme"
)

// Styles is Pi's MarkdownTheme. A nil style leaves its text plain.
type Styles struct {
	Heading, Link, LinkURL, Code           tui.Style
	CodeBlock, CodeBlockBorder             tui.Style
	Quote, QuoteBorder, Rule, ListBullet   tui.Style
	Bold, Italic, Strikethrough, Underline tui.Style
	// Highlight returns the styled lines of code. Without it they get CodeBlock.
	Highlight func(code, language string) []string
	// CodeIndent goes before each line of a code block.
	CodeIndent string
}

// StylesOf returns the styles that a theme gives Markdown.
func StylesOf(t *theme.Theme) Styles {
	return Styles{
		Heading:         t.Style(theme.MdHeading),
		Link:            t.Style(theme.MdLink),
		LinkURL:         t.Style(theme.MdLinkURL),
		Code:            t.Style(theme.MdCode),
		CodeBlock:       t.Style(theme.MdCodeBlock),
		CodeBlockBorder: t.Style(theme.MdCodeBlockBorder),
		Quote:           t.Style(theme.MdQuote),
		QuoteBorder:     t.Style(theme.MdQuoteBorder),
		Rule:            t.Style(theme.MdHr),
		ListBullet:      t.Style(theme.MdListBullet),
		Bold:            theme.Bold,
		Italic:          theme.Italic,
		Strikethrough:   theme.Strikethrough,
		Underline:       theme.Underline,
		Highlight:       func(code, language string) []string { return Highlight(code, language, t) },
		CodeIndent:      "  ",
	}
}

// within returns the style that applies inner, and then outer around it.
func within(outer, inner tui.Style) tui.Style {
	return func(text string) string { return outer.Apply(inner.Apply(text)) }
}
