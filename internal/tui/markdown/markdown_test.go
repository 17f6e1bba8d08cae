package markdown

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tau/tau/internal/tui/text"
	"github.com/tau/tau/internal/tui/theme"
)

func palette() *theme.Theme { return theme.System(theme.Terminal{Depth: theme.Colors256}) }

func plain(lines []string) string {
	stripped := make([]string, len(lines))
	for i, line := range lines {
		stripped[i] = strings.TrimRight(text.Strip(line), " ")
	}
	return strings.Join(stripped, "\n")
}

func TestLayout(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"headings", "# One\n### Three", "One\n\n### Three"},
		{"inlines", "**a** *b* ~~c~~ `d\\*` \\*e &amp; ?a=1&copy=2", "a b c d\\* *e &\n?a=1&copy=2"},
		{"links", "[a](http://b) <http://c>", "a (http://b) http://c"},
		{"tags stay", "List<T> x<br>y", "List<T> x\ny"},
		{"lists", "9. one two three four five six\n   - [x] in\n10. ten", "9. one two three four\n   five six\n   - [x] in\n10. ten"},
		{"loose list", "- a\n\n- b", "- a\n\n- b"},
		{"quote", "> a\n>\n> b", "│ a\n│\n│ b"},
		{"code", "```go\nif x {\n\ty()\n}\n```", "```go\n  if x {\n  \ty()\n  }\n```"},
		{"reference", "[a]\n\nb\n\n[a]: http://c", "a (http://c)\n\nb"},
		{"table", "a|n\n-|-:\n你好|100", "┌──────┬─────┐\n│ a    │   n │\n├──────┼─────┤\n│ 你好 │ 100 │\n└──────┴─────┘"},
		{"wide table", "a|b|c\n-|-|-\nfirst one|second one|third one", "a: first one\nb: second one\nc: third one"},
	} {
		got := plain(New(c.source, Options{Styles: StylesOf(palette())}).Render(24))
		if strings.ReplaceAll(got, "\t", text.Tab) != strings.ReplaceAll(c.want, "\t", text.Tab) {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}

func TestEscapeSequencesNeverSurvive(t *testing.T) {
	source := "\x1b]2;title\x07a &#27;[2J &#x1b;]0;t&#7; [b](http://c/&#27;[2J) `\x1b[2J`\n\n```\n\x1b[2J\n```"
	if got := strings.Join(New(source, Options{}).Render(80), "\n"); strings.ContainsAny(got, "\x1b\a") {
		t.Errorf("got %q", got)
	}
}

func TestStreamingDrawsWhatTheWholeTextDraws(t *testing.T) {
	pieces := []string{
		"word 你好 ", "\n", "\n\n", "\n\n", "# ", "- ", "1. ", "2", "  ", "    ", "> ", "```", "```go\n", "---", "===",
		"|a|b|\n|-|-|\n", "|x|y|\n", "**", "`", "[r]", "\n[r]: /u\n", "<div>", "<!--", "-->",
	}
	random := rand.New(rand.NewPCG(1, 2))
	options := Options{Styles: StylesOf(palette()), PadX: 1}
	for range 120 {
		width, streamed, source := 12+random.IntN(40), New("", options), ""
		for range 30 {
			source += pieces[random.IntN(len(pieces))]
			streamed.SetText(source)
			lines := streamed.Render(width)
			if got, want := plain(lines), plain(New(source, options).Render(width)); got != want {
				t.Fatalf("%q streamed as\n%s\nbut whole as\n%s", source, got, want)
			}
			if slices.ContainsFunc(lines, func(line string) bool { return text.Width(line) > width }) {
				t.Fatalf("%q is wider than %d:\n%s", source, width, plain(lines))
			}
		}
	}
}

func TestStreamingLexesEachLineABoundedNumberOfTimes(t *testing.T) {
	lexed, styles := 0, Styles{}
	styles.Highlight = func(code, _ string) []string {
		lexed += len(code)
		return strings.Split(code, "\n")
	}
	source := strings.Repeat("text\n\n```go\n"+strings.Repeat("x := 1\n", 100)+"```\n\n", 3)
	m := New("", Options{Styles: styles})
	for end := 0; end < len(source); end += 20 {
		m.SetText(source[:end])
		m.Render(40)
	}
	if lexed > 3*len(source) {
		t.Errorf("lexed %d bytes of %d", lexed, len(source))
	}
}

func TestDeepEmphasisIsStyledOnce(t *testing.T) {
	source := strings.Repeat("*a _b ", 200) + "x" + strings.Repeat(" b_ a*", 200)
	if got := strings.Join(New(source, Options{Styles: StylesOf(palette())}).Render(80), ""); len(got) > 5*len(source) {
		t.Errorf("%d bytes were drawn as %d", len(source), len(got))
	}
}

func TestHighlight(t *testing.T) {
	p := palette()
	got := Highlight("return \"a\" /* b\nc */", LanguageOf("dir/main.go"), p)
	want := []string{
		p.Fg(theme.SyntaxKeyword, "return") + " " + p.Fg(theme.SyntaxString, `"a"`) + " " + p.Fg(theme.SyntaxComment, "/* b"),
		p.Fg(theme.SyntaxComment, "c */"),
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Highlight("a\n", "no-such-language", p); !slices.Equal(got, []string{"a", ""}) {
		t.Errorf("got %q", got)
	}
}

func TestDiffMarksChangedWords(t *testing.T) {
	diff := "  9 same\n-10 call(old, 1)\n-11 nothing alike\n+10 call(new, 1)\n+11 wholly other\n+12 extra"
	lines := Diff(diff, theme.System(theme.Terminal{}))
	got := strings.NewReplacer("\x1b[7m", "<", "\x1b[27m", ">").Replace(strings.Join(lines[1:], "\n"))
	if want := "-10 call(<old>, 1)\n-11 nothing alike\n+10 call(<new>, 1)\n+11 wholly other\n+12 extra"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func BenchmarkStreaming(b *testing.B) {
	source := strings.Repeat("## Step\n\nSome **bold** words and `code`.\n\n```go\nfunc main() { println(1) }\n```\n\n", 100)
	options := Options{Styles: StylesOf(palette()), PadX: 1}
	for b.Loop() {
		m := New("", options)
		for end := 0; end < len(source); end += 20 {
			m.SetText(source[:end])
			m.Render(120)
		}
	}
}
