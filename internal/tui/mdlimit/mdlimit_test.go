package mdlimit

import (
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
)

func TestOnlyLongTextIsLeftUnparsed(t *testing.T) {
	long := func(unit string) string { return strings.Repeat(unit, maxBytes) }
	for name, c := range map[string]struct{ document, kind string }{
		"short paragraph": {"*a*", "Paragraph"},
		"long line":       {long("[a]("), "HTMLBlock"},
		"long paragraph":  {long("*a_\n"), "HTMLBlock"},
		"nested lists":    {long("- ") + "a", "HTMLBlock"},
		"heading":         {"# " + long("[a]("), "HTMLBlock"},
		"long list":       {long("- a\n"), "List"},
		"long table":      {"a|b\n-|-\n" + long("1|2\n"), "Table"},
		"long code":       {"```\n" + long("- ") + "\n```", "CodeBlock"},
	} {
		source := []byte("# Before\n\n" + c.document + "\n\n# After")
		root := NewParser(extension.NewTableParser()).Parse(source)
		var kinds []string
		for block := root.FirstChild(); block != nil; block = block.NextSibling() {
			kinds = append(kinds, block.Kind().String())
		}
		if want := []string{"Heading", c.kind, "Heading"}; !slices.Equal(kinds, want) {
			t.Errorf("%s: got %v, want %v", name, kinds, want)
		} else if kept, ok := root.FirstChild().NextSibling().(*ast.HTMLBlock); ok && strings.TrimSpace(kept.Value.Str(source)) != strings.TrimSpace(c.document) {
			t.Errorf("%s: the text changed", name)
		}
	}
}

func TestEveryKindOfBlockHasItsStart(t *testing.T) {
	blocks := []string{"one line", "two\nlines", "# h", "h\n=", "```\nx\n```", "> q", "- a", "---", "a|b\n-|-", "<div>", "[a]: b"}
	document := strings.Join(blocks, "\n\n")
	block, want := NewParser(extension.NewTableParser()).Parse([]byte(document)).FirstChild(), 0
	for _, written := range blocks {
		if got := Start(block); got != want {
			t.Errorf("%q starts at %d, want %d", written, got, want)
		}
		block, want = block.NextSibling(), want+len(written)+len("\n\n")
	}
}
