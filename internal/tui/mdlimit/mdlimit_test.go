package mdlimit

import (
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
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
		"long code":       {"```\n" + long("- ") + "\n```", "FencedCodeBlock"},
	} {
		source := []byte("# Before\n\n" + c.document + "\n\n# After")
		root := goldmark.New(Option(), goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
		var kinds []string
		for block := root.FirstChild(); block != nil; block = block.NextSibling() {
			kinds = append(kinds, block.Kind().String())
		}
		if want := []string{"Heading", c.kind, "Heading"}; !slices.Equal(kinds, want) {
			t.Errorf("%s: got %v, want %v", name, kinds, want)
		} else if kept := root.FirstChild().NextSibling().Lines().Value(source); c.kind == "HTMLBlock" && strings.TrimSpace(string(kept)) != strings.TrimSpace(c.document) {
			t.Errorf("%s: the text changed", name)
		}
	}
}
