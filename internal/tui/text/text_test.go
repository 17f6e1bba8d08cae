package text

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tau/tau/internal/dev/testenv"
)

func TestWidth(t *testing.T) {
	for s, want := range map[string]int{
		"": 0, "plain": 5, "你好": 4, "e\u0301": 1, "👨‍👩‍👧": 2, "🇩🇪": 2, "❤️": 2, "1️⃣": 2, "a\tb": 5, "मराठी": 5, "\u1100\u1161": 2, "\a\x7f": 0,
		"\x1b[1;38;2;1;2;3mx\x1b[0m": 1, "\x1b]8;;http://x\x1b\\y\x1b]8;;\a": 1, "\x1b_pi:c\az": 1, "\x1b]never ended": 11,
	} {
		if got := Width(s); got != want {
			t.Errorf("Width(%q) = %d, want %d", s, got, want)
		}
	}
}

func TestWrap(t *testing.T) {
	for _, c := range []struct {
		text  string
		width int
		want  []string
	}{
		{"", 5, []string{""}},
		{"aaa bbb ccc", 7, []string{"aaa bbb", "ccc"}},
		{"  lead   spaces here  ", 8, []string{"  lead", "spaces", "here  "}},
		{"  indented", 9, []string{"", "indented"}},
		{"  abcdefgh", 5, []string{"  abc", "defgh"}},
		{"a abcdefghijkl b", 5, []string{"a", "abcde", "fghij", "kl b"}},
		{"ab 你好你好你好 c", 7, []string{"ab 你好", "你好你", "好 c"}},
		{"你好", 1, []string{"你", "好"}},
		{"a\r\n\nb\rc", 4, []string{"a", "", "b", "c"}},
		{"\x1b[1;38;5;1mab cd\x1b[0m e", 2, []string{"\x1b[1;38;5;1mab\x1b[22;39m", "\x1b[1;38;5;1mcd\x1b[0m", "e"}},
		{Link("ab cd", "u"), 2, []string{Link("ab", "u"), Link("cd", "u")}},
	} {
		if got := Wrap(c.text, c.width); !slices.Equal(got, c.want) {
			t.Errorf("Wrap(%q, %d) = %q, want %q", c.text, c.width, got, c.want)
		}
	}
}

func TestCutting(t *testing.T) {
	for _, c := range [][2]string{
		{Truncate("fits", 4, "…"), "fits"},
		{Truncate("\x1b[31mhello world\x1b[39m", 6, "…"), "\x1b[31mhello…\x1b[39m"},
		{Truncate("你好你好", 6, "…"), "你好…"},
		{Truncate("hello", 2, "..."), ".."},
		{Slice("\x1b[31ma你好b\x1b[0mc", 2, 3), "\x1b[31m好\x1b[39m"},
		{Strip(Overlay("你好你好", "xx", 1, 4)), " xx   好"},
		{Strip(Overlay("a", "xyz", 3, 2)), "a  xy"},
		{LinkAt("a"+Link("b", "http://x;y")+"c", 1), "http://x;y"},
		{LinkAt("a"+Link("b", "http://x")+"c", 2), ""},
		{Link("label", "x\x1b]2;title\a"), "label"},
		{Sanitize("\x1b]2;title\aa\x1b[2Jb\r\n\tc\u009b\xff\x1b]open\nd"), "ab\n\tc\uFFFDopen\nd"},
		{OneLine(" a\n\x1b[1m b "), "a b"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func styled(t *rapid.T) string {
	pieces := []string{"a", "word", " ", "  ", "\n", "\t", "你", "🙂", "e\u0301", "👨‍👩‍👧", "\x1b[1m", "\x1b[38;2;1;2;3m", "\x1b[0m", Link("li nk", "u")}
	return strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
}

func TestWrappingFitsAndLosesNothing(t *testing.T) {
	ink := func(s string) string { return strings.Join(strings.Fields(Strip(s)), "") }
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		s, width := styled(t), rapid.IntRange(2, 20).Draw(t, "width")
		lines := Wrap(s, width)
		for _, line := range lines {
			var pen style
			if pen.read(line); Width(line) > width || pen != (style{}) {
				t.Fatalf("%q is wider than %d or leaves a style on", line, width)
			}
		}
		if ink(strings.Join(lines, "")) != ink(s) {
			t.Fatalf("%q became %q", s, lines)
		}
	})
}

func TestCutsKeepTheirWidth(t *testing.T) {
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		s, start, width := styled(t), rapid.IntRange(0, 20).Draw(t, "start"), rapid.IntRange(0, 20).Draw(t, "width")
		if Width(Fit(s, width)) != width || Width(Slice(s, start, width)) > width {
			t.Fatalf("Fit gave %q and Slice %q", Fit(s, width), Slice(s, start, width))
		}
		if got := Overlay(s, "over你", start, width); Width(got) != max(Width(s), start+width) {
			t.Fatalf("Overlay gave %q", got)
		}
	})
}

func FuzzSanitize(f *testing.F) {
	for _, seed := range []string{"\x1b\x1b[[31m", "\x1bP+q\x1b\\", "\xc2\x1b[m\x9b", "\x1b]52;c;eA==\a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		clean := Sanitize(s)
		if !utf8.ValidString(clean) || strings.ContainsFunc(clean, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Fatalf("%q became %q", s, clean)
		}
	})
}

func BenchmarkWrap(b *testing.B) {
	s := strings.Repeat("Some \x1b[1mbold\x1b[22m words, and 你好 among them. ", 1000)
	b.SetBytes(int64(len(s)))
	for b.Loop() {
		Wrap(s, 100)
	}
}
