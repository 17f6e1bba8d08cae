package keys

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for data, want := range map[string]string{
		"a": "a", "A": "A", " ": "space", "\r": "enter", "\t": "tab", "\x7f": "backspace", "\x1b": "escape",
		"\x03": "ctrl+c", "\x00": "ctrl+space", "\x1f": "ctrl+-", "\x1d": "ctrl+]", "\x1b\x1d": "ctrl+alt+]",
		"\x1b\r": "alt+enter", "\x1bj": "alt+j", "\x1bb": "alt+left", "\x1bp": "alt+up", "\x1b\x1b[A": "alt+up", "\x1b[Z": "shift+tab",
		"\x1bOA": "up", "\x1b[1;6A": "shift+ctrl+up", "\x1b[5~": "pageUp", "\x1b[3;3~": "alt+delete", "\x1bOP": "f1", "\x1b[24~": "f12",
		"\x1b[27;2;13~": "shift+enter", "\x1b[97;6u": "shift+ctrl+a", "\x1b[99;69u": "ctrl+c", "\x1b[107;9u": "super+k",
		"\x1b[57414u": "enter", "\x1b[57400u": "1", "\x1b[1089::99;5u": "ctrl+c", "\x1b[49:33;2u": "!",
		"": "", "ab": "", "\x1b[<0;1;1M": "", "\x1b[200~a\x1b[201~": "", "\x1b[57441;2u": "",
	} {
		if got := Parse(data); got != want || want != "" && want != "A" && !Matches(data, want) {
			t.Errorf("Parse(%q) = %q, want %q, and a match", data, got, want)
		}
	}
}

func TestAmbiguousInputMatchesEachReading(t *testing.T) {
	for _, c := range []struct {
		data, id string
		want     bool
	}{
		{"\n", "ctrl+j", true}, {"\r", "return", true}, {"\x1bb", "alt+b", true}, {"A", "shift+a", true},
		{"\x1b[112;6u", "ctrl+shift+p", true}, {"\x1b[43;5u", "ctrl++", true},
		{"A", "a", false}, {"\x1b[13;2u", "enter", false}, {"\r", "ctrl+j", false}, {"a", "hyper+a", false}, {"\x1b[9999~", "", false},
	} {
		if Matches(c.data, c.id) != c.want {
			t.Errorf("Matches(%q, %q) is not %v", c.data, c.id, c.want)
		}
	}
}

func TestTextAndEventKinds(t *testing.T) {
	for data, want := range map[string]string{"你": "你", "\x1b[97:65;2u": "A", "\x1b[27;2;32~": " ", "\x1b[97;5u": "", "\x1ba": "", "\t": ""} {
		if got := Text(data); got != want {
			t.Errorf("Text(%q) = %q, want %q", data, got, want)
		}
	}
	if !IsRelease("\x1b[1;1:3A") || !IsRepeat("\x1b[97;1:2u") || IsRelease("\x1b[200~1:3u\x1b[201~") {
		t.Error("releases and repeats are told wrongly")
	}
}

func TestLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keybindings.json")
	var b Bindings
	load := func(content string) error {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		return b.Load(path)
	}
	err := load("\uFEFF{\r\n// mine\r\n\"app.exit\": \"ctrl+q\", \"app.clear\": [],\r\n\"app.exti\": \"a\",\r\n\"app.interrupt\": [\"crtl+x\"],\r\n}")
	for _, want := range []string{"line 4: app.exti: no such action", `line 5: app.interrupt: "crtl+x" is not a key`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v lacks %q", err, want)
		}
	}
	if !b.Matches("\x11", "app.exit") || b.Matches("\x04", "app.exit") || b.Matches("\x03", "app.clear") || !b.Matches("\x1b", "app.interrupt") {
		t.Errorf("bindings are %v", b.Custom())
	}
	if load("{") == nil || !b.Matches("\x11", "app.exit") {
		t.Error("a broken file must be named, and change nothing")
	}
}

func TestEveryDefaultIsAKey(t *testing.T) {
	for _, action := range Actions() {
		for _, id := range action.Defaults {
			if !parseID(id).exists() {
				t.Errorf("%s is bound to %q", action.ID, id)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"\x1b[99999999999999~", "\x1b[;;;:u", "\x1b\x1b\x1bO", "\x1b[27;;~"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		if typed := Text(data); strings.ContainsAny(typed, "\x1b\r\n\x00") {
			t.Fatalf("%q (%s) types %q", data, Parse(data), typed)
		}
	})
}
