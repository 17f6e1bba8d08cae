package draw

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/tau/tau/internal/ext/protocol"
	"github.com/tau/tau/internal/tui/keys"
	"github.com/tau/tau/internal/tui/markdown"
	"github.com/tau/tau/internal/tui/term"
	"github.com/tau/tau/internal/tui/theme"
)

// Look is what extensions need in order to draw like the rest of the screen.
type Look struct {
	Theme        *theme.Theme
	Keys         *keys.Bindings
	Capabilities term.Capabilities
	CodeIndent   string
	// KittyKeys, if set, reports whether keys arrive in kitty's protocol.
	KittyKeys func() bool
}

// plainLook is the look where there is no screen.
func plainLook() Look {
	capabilities := term.Detect(os.Getenv)
	dark, _ := theme.Library{}.Get("dark", terminalFor(capabilities.TrueColor)) // It is built in.
	capabilities.Images = ""
	return Look{Theme: dark, Capabilities: capabilities, CodeIndent: "  "}
}

func terminalFor(trueColor bool) theme.Terminal {
	if trueColor {
		return theme.Terminal{Depth: theme.TrueColor}
	}
	return theme.Terminal{Depth: theme.Colors256}
}

// LookObject is what to serve as "look" so that extensions follow current.
func LookObject(current func() Look) protocol.Object {
	return protocol.Object{ // protocol: look
		"get": protocol.Getter(func() lookData {
			look := current()
			return lookData{Describe(look.Theme), look.Keys.Custom(), look.Capabilities, look.CodeIndent}
		}),
		"kittyKeys": protocol.Getter(func() bool { active := current().KittyKeys; return active != nil && active() }),
		"highlight": protocol.Pure(func(p [2]string) []string { return markdown.Highlight(p[0], p[1], current().Theme) }),
		"diff":      protocol.Pure(func(diff string) string { return strings.Join(markdown.Diff(diff, current().Theme), "\n") }),
	}
}

type lookData struct {
	Theme        ThemeData           `json:"theme"`
	Bindings     map[string][]string `json:"bindings"`
	Capabilities term.Capabilities   `json:"capabilities"`
	CodeIndent   string              `json:"codeIndent"`
}

// ThemeData is a theme as JavaScript holds it.
type ThemeData struct {
	Name       string                 `json:"name,omitzero"`
	Path       string                 `json:"path,omitzero"`
	Appearance theme.Appearance       `json:"appearance"`
	TrueColor  bool                   `json:"trueColor"`
	Opening    map[theme.Token]string `json:"opening"`
	Hex        map[theme.Token]string `json:"hex"`
}

// Describe returns t for JavaScript.
func Describe(t *theme.Theme) ThemeData {
	data := ThemeData{t.Name, t.Path, t.Appearance, t.Depth() == theme.TrueColor, map[theme.Token]string{}, map[theme.Token]string{}}
	for _, token := range theme.Tokens() {
		data.Opening[token], data.Hex[token] = t.Opening(token), t.Hex(token)
	}
	return data
}

// ThemeRecipe is what an extension passes to the Theme constructor.
type ThemeRecipe struct {
	Name       string           `json:"name"`
	Appearance theme.Appearance `json:"appearance"`
	TrueColor  bool             `json:"trueColor"`
	// Colors are strings, or numbers of the terminal's palette.
	Colors map[theme.Token]any `json:"colors"`
}

// Make returns the theme for a terminal.
func (r ThemeRecipe) Make(terminal theme.Terminal) (*theme.Theme, error) {
	colors := map[theme.Token]theme.Color{}
	for token, value := range r.Colors {
		if index, ok := value.(float64); ok && index >= 0 && index <= 255 {
			colors[token] = theme.Indexed(uint8(index))
			continue
		}
		color, err := theme.ParseColor(fmt.Sprint(value))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", token, err)
		}
		colors[token] = color
	}
	return theme.New(r.Name, colors, r.Appearance, terminal), nil
}

func makeTheme(_ context.Context, recipe ThemeRecipe) (ThemeData, error) {
	made, err := recipe.Make(terminalFor(recipe.TrueColor))
	if err != nil {
		return ThemeData{}, err
	}
	return Describe(made), nil
}
