package draw

import (
	"context"
	"errors"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/tau/tau/internal/tui/theme"
)

type colorRequest struct {
	Value     any  `json:"value"`
	TrueColor bool `json:"trueColor"`
}

type color struct {
	Hex        string `json:"hex"`
	Foreground string `json:"fg"`
	Background string `json:"bg"`
}

// resolveColor gives a colour's value and sequences, as a theme would.
func resolveColor(_ context.Context, r colorRequest) (color, error) {
	recipe := ThemeRecipe{Colors: map[theme.Token]any{theme.Text: r.Value, theme.SelectedBg: r.Value}}
	t, err := recipe.Make(terminalFor(r.TrueColor))
	if err != nil {
		return color{}, err
	}
	return color{t.Hex(theme.Text), t.Opening(theme.Text), t.Opening(theme.SelectedBg)}, nil
}

type mixture struct {
	First  string  `json:"first"`
	Second string  `json:"second"`
	Amount float64 `json:"amount"`
	Space  string  `json:"space"`
}

func mixColors(_ context.Context, m mixture) (string, error) {
	first, firstErr := colorful.Hex(m.First)
	second, secondErr := colorful.Hex(m.Second)
	mixed := first.BlendOkLch(second, m.Amount)
	if m.Space == "srgb" {
		mixed = first.BlendRgb(second, m.Amount)
	}
	return mixed.Clamped().Hex(), errors.Join(firstErr, secondErr)
}

type oklch struct {
	L float64 `json:"l"`
	C float64 `json:"c"`
	H float64 `json:"h"`
}

func toOKLCH(_ context.Context, hex string) (oklch, error) {
	parsed, err := colorful.Hex(hex)
	l, c, h := parsed.OkLch()
	return oklch{l, c, h}, err
}
