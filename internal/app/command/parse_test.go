package command

import "testing"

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
