package tools_test

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/tau/tau/internal/dev/testenv"
	"github.com/tau/tau/tools"
)

func oneEdit(old, replacement string) args {
	return args{"path": "f", "edits": []args{{"oldText": old, "newText": replacement}}}
}

func TestEditChangesTheMatchedBytesAndNoOthers(t *testing.T) {
	for name, test := range map[string][4]string{
		"BOM and CRLF":               {"\ufeffa\r\nb\r\nc\r\n", "a\nb", "x\ny\nz", "\ufeffx\r\ny\r\nz\r\nc\r\n"},
		"CRLF from the model":        {"a\nb\n", "a\r\nb", "x\r\ny", "x\ny\n"},
		"mixed line ends":            {"a\r\nb\nc\r\n", "b", "B\nB", "a\r\nB\nB\nc\r\n"},
		"last line of CRLF":          {"a\r\nb", "b", "b\nc", "a\r\nb\r\nc"},
		"starts at a line end":       {"a\r\nb\r\n", "\nb", "", "a\r\n"},
		"half a line end":            {"a\r\nb\r\n", "a\r", "x\r", "x\r\nb\r\n"},
		"blanks at the very end":     {"a\nb", "b ", "x", "a\nx"},
		"CR alone":                   {"a\rb\rc", "a\nb", "x\ry", "x\ry\rc"},
		"not UTF-8":                  {"caf\xe9\nold\n", "old", "new", "caf\xe9\nnew\n"},
		"UTF-16":                     {"\xff\xfea\x00\r\x00\n\x00b\x00", "a\nb", "é\n", "\xff\xfe\xe9\x00\r\x00\n\x00"},
		"curly quotes":               {"“a”  \nsay(“hi”)   \nnext\n— \n", "say(\"hi\")\nnext", "gone", "“a”  \ngone\n— \n"},
		"blanks that are not":        {"one\ntwo\nthree", "one  \ntwo ", "x", "x\nthree"},
		"blanks after a match":       {"a–b  \nc", "a-b", "x", "x  \nc"},
		"decomposed accent":          {"e\u0301 cafe\u0301!", "café", "tea", "e\u0301 tea!"},
		"exact beats tolerant":       {"“a” \"a\"", `"a"`, "x", "“a” x"},
		"quoted context":             {"“a”\u00a01 \r\nb\nv1\r\n", "\"a\" 1\nb\nv1", "\"a\" 1\nb\nv2", "“a”\u00a01 \r\nb\nv2\r\n"},
		"added after context":        {"a  \r\nb\n", "a", "a\nx", "a  \r\nx\r\nb\n"},
		"removed after context":      {"a \r\nb\nc", "a\nb", "a", "a \r\nc"},
		"moved line":                 {"“a”\nb\nc\n", "\"a\"\nb\nc", "b\nc\n\"a\"", "b\nc\n“a”\n"},
		"context not UTF-8":          {"\x95\x5c\x8e\xa6\nold\n", "\uFFFD\\\uFFFD\nold", "\uFFFD\\\uFFFD\nnew", "\x95\x5c\x8e\xa6\nnew\n"},
		"UTF-8 in Windows-1252":      {"caf\xe9\nold", "old", "été", "caf\xe9\nold"},
		"half of a Shift-JIS letter": {"\x95\x5c", "\\", "/", "\x95\x5c"},
		"UTF-16 without a mark":      {"a\x00b\x00", "a", "xy", "a\x00b\x00"},
		"dollars are just text":      {"a", "a", "$& $1", "$& $1"},
	} {
		p := newProject(t, files{"f": test[0]})
		if text := p.call(p.Edit(), oneEdit(test[1], test[2])).Content.Text(); p.content("f") != test[3] {
			t.Errorf("%s: got %q, want %q (%s)", name, p.content("f"), test[3], text)
		}
	}
}

func TestAFailedEditSaysWhyAndChangesNothing(t *testing.T) {
	content := strings.Repeat("zero\n", 40) + "if (ready) {\n\tlaunch(rocket);\n}\naaa caf\xe9\n"
	p := newProject(t, files{"f": content})
	p.fails(p.Edit(), oneEdit("if (ready) {\n    launch(rockets);\n}", "x"), "41|if (ready) {\n42|\tlaunch(rocket);\n43|}")
	p.fails(p.Edit(), oneEdit("something else entirely", "x"), "read the file again")
	p.fails(p.Edit(), oneEdit("zero", "x"), "lines 1, 2, ", "and others")
	p.fails(p.Edit(), oneEdit("aa", "x"), "lines 44, 44")
	p.fails(p.Edit(), oneEdit("caf\uFFFD", "caf\uFFFD!"), "not UTF-8")
	p.fails(p.Edit(), oneEdit("", "x"), "is empty")
	p.fails(p.Edit(), oneEdit("ready", "ready"), "change nothing")
	p.fails(p.Edit(), args{"path": "f", "edits": []args{}}, "edits is empty")
	p.fails(p.Edit(), args{"path": "f", "edits": []args{{"oldText": "ready", "newText": "x"}, {"oldText": "absent", "newText": "y"}}}, "edits[1]")
	p.fails(p.Edit(), args{"path": "f", "edits": []args{{"oldText": "launch(r", "newText": "x"}, {"oldText": "rocket", "newText": "y"}}}, "overlap at line 42")
	if p.content("f") != content {
		t.Errorf("the file is now %q", p.content("f"))
	}
	p.save("f", "\xff\xfea\x00\x00\xd8")
	p.fails(p.Edit(), oneEdit("a", "b"), "UTF-16")
}

// The model sees neither line ends nor trailing blanks nor the kind of a quote,
// and sends its edits in any order. Still, exactly the lines that it meant change.
func TestEditProperty(t *testing.T) {
	p := newProject(t, nil)
	asSeen := strings.NewReplacer("“", `"`, "—", "-", "\u00a0", " ")
	word := rapid.StringOf(rapid.SampledFrom([]rune("ab \t“—\u00a0é😀")))
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		before := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "BOM")
		want := before
		var edits []args
		for i := range rapid.IntRange(1, 8).Draw(t, "pieces") {
			end := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")
			first, second := fmt.Sprintf("<%d%s|", i, word.Draw(t, "first")), word.Draw(t, "second")+">"
			piece := first + rapid.SampledFrom([]string{"", " ", " \t"}).Draw(t, "blanks") + end + second
			junk := rapid.SampledFrom([]string{"", "\n", "  \r\n", "\xff\x80;", "“;"}).Draw(t, "between")
			before += piece + junk
			if i == 0 || rapid.Bool().Draw(t, "edit") {
				edits = append(edits, args{"oldText": asSeen.Replace(first + "\n" + second), "newText": "new\ntext"})
				piece = "new" + end + "text"
			}
			want += piece + junk
		}
		p.save("f", before)
		result := p.call(p.Edit(), args{"path": "f", "edits": rapid.Permutation(edits).Draw(t, "order")})
		if got := p.content("f"); got != want {
			t.Fatalf("got %q, want %q (%s)", got, want, result.Content.Text())
		}
	})
}

// The model quotes a stretch of lines as it sees them, and keeps, changes, removes
// or adds to each. Every line that it keeps or does not quote must keep all its bytes and its place.
func TestAnEditChangesNoByteOutsideTheLinesThatDiffer(t *testing.T) {
	p := newProject(t, nil)
	asSeen := strings.NewReplacer("“", `"`, "—", "-", "\u00a0", " ", "e\u0301", "é", "\xe9", "\uFFFD")
	word := rapid.SliceOfN(rapid.SampledFrom([]string{"a", " ", "\t", "“", "—", "\u00a0", "e\u0301", "😀", "\xe9."}), 0, 4)
	newLine := regexp.MustCompile(`new[ \t]*\r?\n`) // it may take the blanks and the end of the line that it replaces
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, 10).Draw(t, "lines")
		first := rapid.IntRange(0, count-1).Draw(t, "first")
		last := rapid.IntRange(first, count-1).Draw(t, "last")
		before := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "BOM")
		want := before
		var old, replacement []string
		for i := range count {
			body := fmt.Sprintf("<%d %s>", i, strings.Join(word.Draw(t, "word"), ""))
			line := body + rapid.SampledFrom([]string{"\n", "\r\n", "  \n", "\t\r\n"}).Draw(t, "end")
			before += line
			if i < first || i > last {
				want += line
				continue
			}
			old = append(old, asSeen.Replace(body))
			for _, step := range rapid.SampledFrom([]string{"k", "", "n", "nk", "kn", "nn"}).Draw(t, "keep or new") {
				if step == 'k' {
					want, replacement = want+line, append(replacement, asSeen.Replace(body))
				} else {
					want, replacement = want+"new\n", append(replacement, "new")
				}
			}
		}
		end := rapid.SampledFrom([]string{"", "\n"}).Draw(t, "quoted end")
		newText := strings.Join(replacement, "\n") + end
		if len(replacement) == 0 {
			end, newText = "\n", ""
		}
		unfinished := rapid.SampledFrom([]string{"", "“last” ", "\r"}).Draw(t, "last line")
		before, want = before+unfinished, want+unfinished
		p.save("f", before)
		result := p.call(p.Edit(), oneEdit(strings.Join(old, "\n")+end, newText))
		if got := p.content("f"); newLine.ReplaceAllString(got, "new\n") != want {
			t.Fatalf("got %q, want %q (%s)", got, want, result.Content.Text())
		}
	})
}

func TestAnyEditEitherFailsWholeOrKeepsWhatSurroundsIt(t *testing.T) {
	p := newProject(t, nil)
	text := rapid.StringOfN(rapid.SampledFrom([]rune("ab \r\n“\"\u0301")), 0, 12, -1)
	testenv.Seed()
	rapid.Check(t, func(t *rapid.T) {
		before := text.Draw(t, "content")
		p.save("f", before)
		failed := p.call(p.Edit(), oneEdit(text.Draw(t, "old"), "#")).IsError
		head, tail, replaced := strings.Cut(p.content("f"), "#")
		if failed == replaced || failed && head != before || !strings.HasPrefix(before, head) || !strings.HasSuffix(before[len(head):], tail) {
			t.Fatalf("failed: %v; content %q", failed, p.content("f"))
		}
	})
}

func TestManyEditsAreFoundLikeFew(t *testing.T) {
	var before, want strings.Builder
	var edits []args
	for i := range 500 {
		fmt.Fprintf(&before, "<%d> “q”\r\n", i)
		fmt.Fprintf(&want, "%d\r\n", i)
		edits = append(edits, args{"oldText": fmt.Sprintf("<%d> %s", i, []string{"“q”", `"q" `}[i%2]), "newText": fmt.Sprint(i)})
	}
	p := newProject(t, files{"f": before.String()})
	p.fails(p.Edit(), args{"path": "f", "edits": append(edits, args{"oldText": "00>", "newText": ""})}, "lines 101, 201, 301, 401)")
	if p.ok(p.Edit(), args{"path": "f", "edits": edits}); p.content("f") != want.String() {
		t.Errorf("got %.100q", p.content("f"))
	}
}

func TestConcurrentEditsAllApply(t *testing.T) {
	p := newProject(t, files{"f": "a b c d e f"})
	var group sync.WaitGroup
	for _, letter := range strings.Fields("a b c d e f") {
		other := tools.New(tools.Options{Dir: p.dir}) // it shares only the lock file, as another process would
		group.Go(func() { p.call(other.Edit(), oneEdit(letter, strings.ToUpper(letter))) })
	}
	if group.Wait(); p.content("f") != "A B C D E F" {
		t.Errorf("got %q", p.content("f"))
	}
}
