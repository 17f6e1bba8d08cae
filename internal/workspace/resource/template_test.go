package resource

import (
	"slices"
	"strings"
	"testing"
)

func argumentCases() map[string][]string {
	return map[string][]string{
		"":                      nil,
		" a\tb\nc ":             {"a", "b", "c"},
		`"a b" 'c d' ""`:        {"a b", "c d", ""},
		`doesn't isn't`:         {"doesn't", "isn't"},
		`"open and 'shut'`:      {`"open`, "and", "shut"},
		`'it's fine' x`:         {"it's fine", "x"},
		`"the \"fast\" path"`:   {`the "fast" path`},
		`"C:\dir\x" a\b`:        {`C:\dir\x`, `a\b`},
		`"a b", next --k="v w"`: {"a b,", "next", `--k="v`, `w"`},
	}
}

func TestSplitArguments(t *testing.T) {
	for text, want := range argumentCases() {
		if got := splitArguments(text); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestSubstitute(t *testing.T) {
	for template, want := range map[string]string{
		"$1|$2|$3|$4|$0|$99999999999999999999":      "a b|$1|c|||",
		"$@|$ARGUMENTS|${@:-x}":                     "a b $1 c|a b $1 c|a b $1 c",
		"${1:-x}|${4:-$1 x}|${4:-}":                 "a b|$1 x|",
		"${@:2}|${@:0:1}|${@:2:9}|${@:9}|${@:1:0}|": "$1 c|a b|$1 c|||",
		"$HOME ${1} ${x:-y} $":                      "$HOME ${1} ${x:-y} $",
	} {
		if got := substitute(template, []string{"a b", "$1", "c"}); got != want {
			t.Errorf("%s: got %q", template, got)
		}
	}
	if got := substitute("${@:-none} ${ARGUMENTS:-at all}", nil); got != "none at all" {
		t.Errorf("got %q", got)
	}
}

func TestExpand(t *testing.T) {
	w := newWorld(t, files{"agent/prompts/fix.md": "---\nargument-hint: [file]\n---\nFix $1.\nThen test."})
	set := Load(w.Options)
	if got := set.Templates[0]; got.Description != "Fix $1." || got.ArgumentHint != "[file]" {
		t.Errorf("got %+v", got)
	}
	for input, want := range map[string]string{"/fix\na.go": "Fix a.go.\nThen test.", "/fixes": "/fixes", "fix": "fix", "/skill:fix": "/skill:fix", "/": "/"} {
		if got, err := set.Expand(input); got != want || err != nil {
			t.Errorf("%q: got %q, %v", input, got, err)
		}
	}
}

func FuzzArgumentsLoseOnlyQuoting(f *testing.F) {
	for text := range argumentCases() {
		f.Add(text)
	}
	essence := func(text string) string {
		return strings.NewReplacer(`"`, "", "'", "", `\`, "").Replace(strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), ""))
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		arguments := splitArguments(text)
		if got := substitute("$@", arguments); essence(got) != essence(text) {
			t.Fatalf("got %q", got)
		}
		substitute(text, arguments) // as a template, it must not panic
	})
}
