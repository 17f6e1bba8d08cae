package command

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"model", "new", "name", "compact", "scoped-models"}
	for typed, want := range map[string]string{
		"mdoel": "model", "MODEL": "model", "models": "model", "naem": "name", "comapct": "compact", "scopedmodel": "scoped-models",
		"tmp": "", "something-else-entirely": "",
	} {
		if got := Nearest(typed, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	if name, arguments, ok := Parse("/name\n two words "); name != "name" || arguments != "two words" || !ok {
		t.Errorf("got %q, %q, %v", name, arguments, ok)
	}
	for _, input := range []string{"plain", "/", "/ spaced", "/usr/bin/env fails", "// a comment", "/* another */"} {
		if _, _, ok := Parse(input); ok {
			t.Errorf("%q was taken for a command", input)
		}
	}
}
