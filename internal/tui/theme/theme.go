// Package theme colours the terminal interface. It reads Pi's theme format and
// has three themes of its own: "dark", "light", and "system", which takes its
// colours from the terminal.
package theme

import "strings"

// Appearance is the kind of background that a theme suits.
type Appearance string

// The appearances.
const (
	Dark  Appearance = "dark"
	Light Appearance = "light"
)

// Theme is a set of colours, encoded for one terminal. It never changes.
type Theme struct {
	Name string
	// Path is the theme's file. Built-in themes have none.
	Path       string
	Appearance Appearance

	terminal Terminal
	colors   map[Token]Color
	opening  map[Token]string
}

// New returns a theme of the given colours. Tokens that it lacks take their
// fallback, or else the terminal's default. An empty appearance is worked out.
func New(name string, colors map[Token]Color, appearance Appearance, terminal Terminal) *Theme {
	t := &Theme{
		Name:       name,
		Appearance: appearance,
		terminal:   terminal,
		colors:     make(map[Token]Color, len(roles())),
		opening:    make(map[Token]string, len(roles())),
	}
	for token := range roles() {
		color, ok := colors[token]
		if !ok {
			color = colors[token.fallback()]
		}
		t.colors[token] = color
		t.opening[token] = color.sequence(terminal.Depth, token.IsBackground())
	}
	if t.Appearance == "" {
		t.Appearance = t.detectAppearance()
	}
	return t
}

func (t *Theme) detectAppearance() Appearance {
	if panel := t.colors[UserMessageBg]; panel.isFixed() {
		return appearanceOf(panel.resolve(t.terminal))
	}
	if text := t.colors[Text]; text.isFixed() {
		if appearanceOf(text.resolve(t.terminal)) == Light {
			return Dark
		}
		return Light
	}
	return t.terminal.Appearance()
}

// Depth returns how many colours the theme is encoded for.
func (t *Theme) Depth() Depth { return t.terminal.Depth }

// Opening returns the escape sequence that turns a token's colour on. It is
// empty for the terminal's default colour.
func (t *Theme) Opening(token Token) string { return t.opening[token] }

// Fg returns text in a foreground colour. Colours inside text nest.
func (t *Theme) Fg(token Token, text string) string {
	opening := t.opening[token]
	if opening == faintOn {
		return enclose(opening, text, weightOff)
	}
	return enclose(opening, text, "\x1b[39m")
}

// Bg returns text on a background colour. Colours inside text nest.
func (t *Theme) Bg(token Token, text string) string {
	return enclose(t.opening[token], text, "\x1b[49m")
}

// Style returns [Theme.Fg] or [Theme.Bg], as suits the token, as a function of the text.
func (t *Theme) Style(token Token) func(string) string {
	if token.IsBackground() {
		return func(text string) string { return t.Bg(token, text) }
	}
	return func(text string) string { return t.Fg(token, text) }
}

// Hex returns a token's colour as "#rrggbb". What the terminal did not report is guessed.
func (t *Theme) Hex(token Token) string {
	color := t.colors[token]
	if color.kind == indexed || color.kind == direct {
		return color.resolve(t.terminal).Hex()
	}
	foreground, background := t.terminal.defaults(t.Appearance)
	switch {
	case token.IsBackground():
		return background.Hex()
	case color.kind == faint:
		return foreground.BlendOkLab(background, 0.4).Clamped().Hex()
	}
	return foreground.Hex()
}

const (
	faintOn   = "\x1b[2m"
	weightOff = "\x1b[22m"
)

// Bold returns text in bold.
func Bold(text string) string { return enclose("\x1b[1m", text, weightOff) }

// Italic returns text in italics.
func Italic(text string) string { return enclose("\x1b[3m", text, "\x1b[23m") }

// Underline returns text underlined.
func Underline(text string) string { return enclose("\x1b[4m", text, "\x1b[24m") }

// Inverse returns text with its colours swapped.
func Inverse(text string) string { return enclose("\x1b[7m", text, "\x1b[27m") }

// Strikethrough returns text struck through.
func Strikethrough(text string) string { return enclose("\x1b[9m", text, "\x1b[29m") }

// enclose styles text, and turns the style on again wherever text turns it off.
func enclose(opening, text, closing string) string {
	if opening == "" || text == "" {
		return text
	}
	if strings.Contains(text, "\x1b") {
		for _, off := range [...]string{closing, "\x1b[0m", "\x1b[m"} {
			text = strings.ReplaceAll(text, off, off+opening)
		}
	}
	return opening + text + closing
}
