package theme

import (
	"errors"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/lucasb-eyer/go-colorful"
)

func hex(t *testing.T, text string) colorful.Color {
	t.Helper()
	c, err := colorful.Hex(text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func save(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "theme.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(string(darkJSON)) }

// The expected values are what Pi 1.10.0 makes of the same text.
func TestColorsMatchPi(t *testing.T) {
	for text, want := range map[string]string{
		"#0af":                  "#00aaff",
		"okhsl(250 60% 55%)":    "#4e88c2",
		"okhsl(20 95% 40%)":     "#ae132f",
		"okhsl(140 30% 85%)":    "#c8dbc4",
		"okhsl(0 0% 50%)":       "#777777",
		"oklch(62% 0.1 200)":    "#1c989e",
		"oklch(0.7 0.35 30deg)": "#ff6551",
	} {
		got, err := ParseColor(text)
		if err != nil || got.rgb.DistanceRgb(hex(t, want)) > 0.012 {
			t.Errorf("%s = %s, %v; want %s", text, got.rgb.Hex(), err, want)
		}
	}
}

func TestDepths(t *testing.T) {
	colors := map[Token]Color{Accent: rgb(hex(t, "#ff0000")), Error: Indexed(1)}
	for depth, want := range map[Depth]string{
		TrueColor: "\x1b[38;2;255;0;0ma\x1b[31mb\x1b[39m\x1b[38;2;255;0;0mc\x1b[39m",
		Colors256: "\x1b[38;5;196ma\x1b[31mb\x1b[39m\x1b[38;5;196mc\x1b[39m",
		Colors16:  "\x1b[31ma\x1b[31mb\x1b[39m\x1b[31mc\x1b[39m",
		NoColor:   "abc",
	} {
		theme := New("test", colors, Dark, Terminal{Depth: depth})
		if got := theme.Fg(Accent, "a"+theme.Fg(Error, "b")+"c"); got != want {
			t.Errorf("depth %d: got %q, want %q", depth, got, want)
		}
	}
}

func TestTextIsReadableOnEveryPanel(t *testing.T) {
	var themes []*Theme
	for _, background := range []string{"#000000", "#1e1e2e", "#002b36", "#fdf6e3", "#ffffff"} {
		terminal := Terminal{Depth: TrueColor, Background: hex(t, background), Foreground: hex(t, "#808080")}
		terminal.Palette[blue] = color.RGBA{B: 0xaa, A: 0xff}
		themes = append(themes, System(terminal))
	}
	for _, name := range []string{"dark", "light"} {
		theme, err := Library{}.Get(name, Terminal{Depth: TrueColor})
		if err != nil {
			t.Fatal(err)
		}
		themes = append(themes, theme)
	}
	for i, theme := range themes {
		for _, text := range []Token{Text, Muted, MdLink, Error, Success, Accent} {
			for _, panel := range []Token{UserMessageBg, CustomMessageBg, ToolPendingBg, ToolSuccessBg, ToolErrorBg} {
				if ratio := contrast(hex(t, theme.Hex(text)), hex(t, theme.Hex(panel))); ratio < readable {
					t.Errorf("theme %d: %s on %s has contrast %.2f", i, text, panel, ratio)
				}
			}
		}
	}
}

func TestSystemThemeOfASilentTerminalUsesItsPalette(t *testing.T) {
	theme := System(Terminal{Depth: TrueColor})
	got := theme.Fg(Error, "e") + theme.Fg(Muted, "m") + theme.Bg(UserMessageBg, "u")
	if want := "\x1b[31me\x1b[39m\x1b[2mm\x1b[22mu"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFilesReadHoweverTheyWereSaved(t *testing.T) {
	clean := edited(`"name": "dark"`, `"name": "mine"`, `"appearance": "dark",`, "", `"thinkingMax": "red",`, "")
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{clean, string(wide), "\ufeff// mine\r\n" + strings.ReplaceAll(clean, "\n", "\r\n")} {
		theme, err := Load(save(t, text), Terminal{Scheme: Light})
		if err != nil {
			t.Fatal(err)
		}
		if theme.Name != "mine" || theme.Appearance != Dark || theme.Hex(ThinkingMax) != "#e5b86e" {
			t.Errorf("got %s, %s, %s", theme.Name, theme.Appearance, theme.Hex(ThinkingMax))
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for want, text := range map[string]string{
		`colors.accent: "vars" has no "tael"`: edited(`"accent": "teal"`, `"accent": "tael"`),
		"circle":                              edited(`"teal": "#62c6c0"`, `"teal": "teal"`),
		`no token "acent"`:                    edited(`"accent"`, `"acent"`),
		"lacks accent":                        edited(`"accent": "teal",`, ""),
		"from 0 to 255":                       edited(`"accent": "teal"`, `"accent": 256`),
		`"#12" is not a colour`:               edited(`"accent": "teal"`, `"accent": "#12"`),
		"cannot be":                           edited(`"name": "dark"`, `"name": "a/b"`),
		"theme.json":                          "{",
	} {
		if _, err := Load(save(t, text), Terminal{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestLibrary(t *testing.T) {
	mine := edited(`"name": "dark"`, `"name": "mine"`)
	library, problems := Scan([]string{save(t, mine), save(t, mine)})
	if len(problems) != 1 || len(library.List()) != 4 {
		t.Errorf("got %v with problems %v", library.List(), problems)
	}
	for colorFgBg, want := range map[string]string{"0;15": "light", "15;default;0": "mine", "": "mine"} {
		theme, err := library.Get("light/mine", Terminal{Scheme: SchemeOf(colorFgBg)})
		if err != nil || theme.Name != want {
			t.Errorf("COLORFGBG=%s: got %v, %v; want %s", colorFgBg, theme, err, want)
		}
	}
	if _, err := library.Get("other", Terminal{}); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkSystem(b *testing.B) {
	for b.Loop() {
		System(Terminal{Depth: TrueColor, Background: color.Black})
	}
}
